#include "skin/body/body.h"

#include "base/memory.h"
#include "skin/body/body_edges.h"
#include "skin/body/body_parts.h"
#include "skin/body/godot.h"
#include "skin/body/skinning.h"

static bool explain_no_skin(const Body *body, Error *error)
{
    const Gltf *gltf = body->gltf;
    if (gltf->meshes.count == 0 && gltf->animations.count > 0)
        return error_set(error, "has no skinned mesh, only a skeleton and clips; give a body, and "
                                "take clips from this file with --clip-from");
    if (gltf->skins.count == 0)
        return error_set(error, "has no skin; bind the mesh to a skeleton, and export it with "
                                "skinning on");
    return error_set(error, "has no skinned mesh: no node has both a skin and triangles; export "
                            "the mesh together with its skeleton");
}

static bool skin_at_rest(Body *body, Error *error)
{
    Affine *palette = NEW(Affine, body->binding_count);
    body->rest_cm = NEW(Vec3, body->vertex_count);
    skin_palette(body, body->rest_world, palette);
    skin_vertices(body, palette, body->rest_cm);
    free(palette);
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++) {
        if (!isfinite(vec3_dot(body->rest_cm[vertex], body->rest_cm[vertex]))) {
            error_write(error, "vertex %zu: its rest position is too large to stay finite", vertex);
            return body_error_in(body_primitive_of(body, vertex), error);
        }
    }
    return true;
}

static bool read_body(Body *body, const BodyOptions *options, Error *error)
{
    size_t *skin_start = NEW(size_t, body->gltf->skins.count + 1);
    bool ok =
        body_read_skeleton(body, skin_start, error) && body_read_mesh(body, skin_start, error);
    free(skin_start);
    if (!ok)
        return false;
    if (body->triangle_count == 0 && !options->allow_no_skin)
        return explain_no_skin(body, error);
    if (body->engine == ENGINE_GODOT)
        body->engine_refusal = godot_refusal(body);
    body->edges = distinct_edges(body->triangles, body->triangle_count, body->vertex_count,
                                 &body->edge_count);
    return body_derive_influences(body, options->allow_broken_weights, error) &&
           skin_at_rest(body, error);
}

/* Takes `gltf`, which is NULL if it did not load. */
static Body *body_from(Gltf *gltf, const BodyOptions *options, Error *error)
{
    if (!gltf)
        return NULL;
    BodyOptions chosen = options ? *options : (BodyOptions){0};
    Body *body = NEW(Body, 1);
    *body = (Body){.gltf = gltf, .path = gltf->path, .hash = gltf->hash, .engine = chosen.engine};
    if (read_body(body, &chosen, error))
        return body;
    error_prepend(error, "%s", gltf->path);
    body_free(body);
    return NULL;
}

Body *body_load(const char *path, const BodyOptions *options, Error *error)
{
    GltfOptions reading = {.allow_outside = options && options->allow_outside};
    return body_from(gltf_load(path, &reading, error), options, error);
}

Body *body_load_bytes(const char *name, const void *bytes, size_t count, const BodyOptions *options,
                      Error *error)
{
    return body_from(gltf_load_bytes(name, bytes, count, error), options, error);
}

void body_free(Body *body)
{
    if (!body)
        return;
    for (size_t i = 0; i < body->node_count; i++)
        free(body->nodes[i].name);
    for (size_t i = 0; i < body->primitive_count; i++)
        free(body->primitives[i].slots);
    free(body->nodes);
    free(body->rest_local);
    free(body->rest_world);
    free(body->bindings);
    free(body->primitives);
    free(body->bind_cm);
    free(body->rest_cm);
    free(body->influence_start);
    free(body->influences);
    free(body->weight_faults);
    free(body->triangles);
    free(body->edges);
    free(body->engine_refusal);
    gltf_free(body->gltf);
    free(body);
}

const BodyPrimitive *body_primitive_of(const Body *body, size_t vertex)
{
    size_t low = 0, high = body->primitive_count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (body->primitives[middle].first_vertex <= vertex)
            low = middle;
        else
            high = middle;
    }
    return &body->primitives[low];
}

const WeightSlot *body_slots_of(const Body *body, size_t vertex, size_t *count)
{
    const BodyPrimitive *primitive = body_primitive_of(body, vertex);
    *count = primitive->slots_per_vertex;
    return primitive->slots + (vertex - primitive->first_vertex) * *count;
}

int body_find_node(const Body *body, const char *name)
{
    for (size_t i = 0; i < body->node_count; i++)
        if (text_equal(body->nodes[i].name, name))
            return (int)i;
    return NO_NODE;
}

#include "skin/body/body.h"

#include "base/memory.h"
#include "formats/formats.h"
#include "formats/model/format.h"
#include "skin/body/body_edges.h"
#include "skin/body/influences.h"
#include "skin/body/parts.h"
#include "skin/body/skinning.h"

static bool explain_no_skin(const Model *model, Error *error)
{
    if (model->mesh_count == 0 && model->clip_count > 0)
        return error_set(error, "has no skinned mesh, only a skeleton and clips; give a body, and "
                                "take clips from this file with --clip-from");
    if (model->skin_count == 0)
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
            return primitive_error(body_primitive_of(body, vertex), error);
        }
    }
    return true;
}

static bool pose_at_rest(Body *body, Error *error)
{
    body->rest_local = memory_copy(body->model->local_m, body->node_count, sizeof(Transform));
    body->rest_world = NEW(Affine, body->node_count);
    for (size_t i = 0; i < body->node_count; i++)
        body->rest_local[i].translation = vec3_scale(body->rest_local[i].translation, CM_PER_M);
    skin_world_matrices(body, body->rest_local, body->rest_world);
    for (size_t i = 0; i < body->node_count; i++) {
        const Affine *world = &body->rest_world[body->order[i]];
        if (!isfinite(vec3_length(world->x) + vec3_length(world->y) + vec3_length(world->z) +
                      vec3_length(world->origin)))
            return error_set(error, "nodes[%d]: its transform is too large to stay finite",
                             body->order[i]);
    }
    return true;
}

static void find_bones(Body *body)
{
    body->bone_of = NEW(int, body->node_count);
    for (size_t i = 0; i < body->node_count; i++) {
        int node = body->order[i], parent = body->nodes[node].parent;
        bool is_own = body->nodes[node].is_joint || parent == NO_NODE;
        body->bone_of[node] = is_own ? node : body->bone_of[parent];
    }
}

static bool read_body(Body *body, const BodyOptions *options, Error *error)
{
    const Model *model = body->model;
    Mesh *mesh = &body->mesh;
    find_bones(body);
    if (!pose_at_rest(body, error) || !body_read_parts(body, options->allow_scenery, error))
        return false;
    if (mesh->triangle_count == 0 && !options->allow_no_skin)
        return explain_no_skin(model, error);
    body->primitive_count = mesh->primitive_count;
    body->primitives = mesh->primitives;
    body->vertex_count = mesh->vertex_count;
    body->bind_cm = mesh->positions_cm;
    body->triangle_count = mesh->triangle_count;
    body->triangles = mesh->triangles;
    if (body->engine == ENGINE_GODOT && model->format->godot_refusal)
        body->engine_refusal = model->format->godot_refusal(model, mesh);
    body->edges = distinct_edges(body->triangles, body->triangle_count, body->vertex_count,
                                 &body->edge_count);
    return body_derive_influences(body, options->allow_broken_weights, error) &&
           skin_at_rest(body, error);
}

/* Takes `model`, which is NULL if it did not open. */
static Body *body_from(Model *model, const BodyOptions *options, Error *error)
{
    if (!model)
        return NULL;
    BodyOptions chosen = options ? *options : (BodyOptions){0};
    Body *body = NEW(Body, 1);
    *body = (Body){model,
                   .path = model->path,
                   .hash = model->hash,
                   .engine = chosen.engine,
                   .node_count = model->node_count,
                   .nodes = model->nodes,
                   .order = model->order,
                   .joint_count = model->joint_count};
    if (read_body(body, &chosen, error))
        return body;
    error_prepend(error, "%s", model->path);
    body_free(body);
    return NULL;
}

Body *body_load(const char *path, const BodyOptions *options, Error *error)
{
    return body_from(model_open(path, options && options->allow_outside, error), options, error);
}

Body *body_load_bytes(const char *name, const void *bytes, size_t count, const BodyOptions *options,
                      Error *error)
{
    return body_from(model_open_bytes(name, bytes, count, error), options, error);
}

void body_free(Body *body)
{
    if (!body)
        return;
    free(body->rest_local);
    free(body->rest_world);
    free(body->bone_of);
    free(body->rest_cm);
    free(body->influence_start);
    free(body->influences);
    free(body->weight_faults);
    free(body->edges);
    free(body->engine_refusal);
    free(body->bindings);
    mesh_free(&body->mesh);
    mesh_free(&body->unbound);
    model_free(body->model);
    free(body);
}

const Primitive *body_primitive_of(const Body *body, size_t vertex)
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
    const Primitive *primitive = body_primitive_of(body, vertex);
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

/* Which meshes make a body: the skinned ones that are shown, then the rigid ones that its bones
 * carry. */
#include "skin/body/parts.h"

#include "base/memory.h"
#include "formats/model/limits.h"

/* A flattened one shows nothing. */
static bool shows_unskinned_mesh(const Body *body, size_t node)
{
    const ModelNode *own = &body->nodes[node];
    return own->mesh != NO_MESH && own->skin == NO_SKIN && !own->is_hidden &&
           affine_determinant(&body->rest_world[node]) != 0;
}

/* Weights that a rigid mesh may store move nothing. */
static void bind_rigid_parts(Body *body)
{
    const Model *model = body->model;
    body->bindings = NEW(Binding, model->binding_count + body->mesh.primitive_count);
    for (; body->binding_count < model->binding_count; body->binding_count++)
        body->bindings[body->binding_count] = model->bindings[body->binding_count];
    FOR_EACH (Primitive, part, body->mesh.primitives, body->mesh.primitive_count) {
        if (!part->is_rigid)
            continue;
        if (part == body->mesh.primitives || part[-1].node != part->node)
            body->bindings[body->binding_count++] = (Binding){(int)part->node, affine_identity()};
        part->first_binding = body->binding_count - 1;
        part->binding_count = 1;
        free(part->slots);
        part->slots = NULL;
        part->slots_per_vertex = 0;
        part->packing.weight_step = 0;
    }
}

/* Leaves no level empty. */
static void number_lods(Body *body)
{
    size_t below[MODEL_MAX_LODS + 1] = {0}; /* how many levels in use are fuller than each */
    FOR_EACH (const Primitive, part, body->mesh.primitives, body->mesh.primitive_count)
        below[part->lod + 1] = 1;
    for (size_t lod = 1; lod <= MODEL_MAX_LODS; lod++)
        below[lod] += below[lod - 1];
    FOR_EACH (Primitive, part, body->mesh.primitives, body->mesh.primitive_count)
        part->lod = below[part->lod];
    body->lod_count = below[MODEL_MAX_LODS] ? below[MODEL_MAX_LODS] : 1;
}

/* With no skinned mesh, a few props on a skeleton are a file of clips, and no robot. */
static bool has_body(const Body *body)
{
    enum { FEWEST_PARTS = 5 };
    size_t count = 0;
    for (size_t node = 0; node < body->node_count; node++) {
        const ModelNode *own = &body->nodes[node];
        if (own->mesh != NO_MESH && own->skin != NO_SKIN && !own->is_hidden)
            return true;
        count += shows_unskinned_mesh(body, node) && own->is_in_skeleton;
    }
    return count >= FEWEST_PARTS;
}

static bool read_unbound(Body *body, bool with_scenery, Error *error)
{
    bool *is_unbound = NEW(bool, body->node_count);
    for (size_t node = 0; node < body->node_count; node++) {
        const ModelNode *own = &body->nodes[node];
        is_unbound[node] = shows_unskinned_mesh(body, node) &&
                           (own->has_weights || (with_scenery && !own->is_in_skeleton));
    }
    mesh_free(&body->unbound);
    bool ok = mesh_read_rigid(body->model, is_unbound, &body->unbound, error);
    free(is_unbound);
    return ok;
}

bool body_read_parts(Body *body, bool allow_scenery, Error *error)
{
    bool is_body = has_body(body), is_scenery = allow_scenery && !is_body;
    bool *is_rigid = NEW(bool, body->node_count);
    for (size_t node = 0; node < body->node_count; node++)
        is_rigid[node] = shows_unskinned_mesh(body, node) &&
                         (is_scenery || (is_body && body->nodes[node].is_in_skeleton));
    bool ok = mesh_read_skinned(body->model, is_rigid, &body->mesh, error);
    free(is_rigid);
    if (!ok)
        return false;
    bind_rigid_parts(body);
    number_lods(body);
    /* Scenery that is too large or broken is no reason to refuse the body in it. */
    Error of_scenery;
    return body->mesh.triangle_count == 0 || read_unbound(body, true, &of_scenery) ||
           read_unbound(body, false, error);
}

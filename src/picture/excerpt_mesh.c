/* An excerpt's weights, matrices and morphs in each frame. */
#include "base/memory.h"
#include "base/sets.h"
#include "picture/excerpt.h"
#include "skin/body/skinning.h"

/* A mesh may be bound in any unit, and a page keeps few digits. So each set of bindings that share
 * vertices has its bind space moved to where its first binding rests. */
static Affine *bind_spaces(const Body *body, const Excerpt *excerpt)
{
    Affine *at_rest = NEW(Affine, body->binding_count), *spaces = NEW(Affine, body->binding_count);
    uint32_t *sets = sets_new(body->binding_count);
    FOR_EACH (const uint32_t, vertex, excerpt->vertices, excerpt->vertex_count) {
        InfluenceList list = body_influences(body, *vertex);
        FOR_EACH (const Influence, one, list.items, list.count)
            sets_join(sets, list.items->binding, one->binding);
    }
    skin_palette(body, body->rest_world, at_rest);
    for (uint32_t binding = 0; binding < body->binding_count; binding++) {
        const Affine *first = &at_rest[sets_find(sets, binding)];
        spaces[binding] = isnormal(affine_determinant(first)) ? *first : affine_identity();
    }
    free(sets);
    free(at_rest);
    return spaces;
}

static Affine space_of(const Body *body, const Affine *spaces, uint32_t vertex)
{
    InfluenceList list = body_influences(body, vertex);
    return list.count ? spaces[list.items->binding] : affine_identity();
}

/* Gives the body's binding for each of the mesh's. Number 0 holds vertices with no weights. */
static uint32_t *add_vertices(TurntableMesh *mesh, const Excerpt *excerpt, const Body *body,
                              const Affine *spaces)
{
    uint32_t *own = NEW(uint32_t, body->binding_count), *used = NULL;
    size_t count = 0;
    *APPEND(used, mesh->binding_count) = 0;
    mesh->vertex_count = excerpt->vertex_count;
    mesh->bind_cm = NEW(Vec3, mesh->vertex_count);
    mesh->influence_start = NEW(uint32_t, mesh->vertex_count + 1);
    for (size_t i = 0; i < mesh->vertex_count; i++) {
        InfluenceList list = body_influences(body, excerpt->vertices[i]);
        Affine space = space_of(body, spaces, excerpt->vertices[i]);
        mesh->bind_cm[i] = affine_point(&space, body->bind_cm[excerpt->vertices[i]]);
        FOR_EACH (const Influence, one, list.items, list.count) {
            if (!own[one->binding]) {
                own[one->binding] = (uint32_t)mesh->binding_count;
                *APPEND(used, mesh->binding_count) = one->binding;
            }
            *APPEND(mesh->influences, count) =
                (Influence){own[one->binding], .weight = one->weight};
        }
        if (!list.count)
            *APPEND(mesh->influences, count) = (Influence){.weight = 1};
        mesh->influence_start[i + 1] = (uint32_t)count;
    }
    free(own);
    return used;
}

static TurntableMorph morph_of(const Morph *morph, const Excerpt *excerpt, const Body *body,
                               const Affine *spaces, size_t frame_count)
{
    TurntableMorph own = {.weights = NEW(double, frame_count)};
    size_t count = 0;
    for (uint32_t i = 0; i < excerpt->vertex_count; i++) {
        Affine space = space_of(body, spaces, excerpt->vertices[i]);
        Vec3 offset_cm = affine_vector(&space, morph_offset_cm(morph, excerpt->vertices[i]));
        if (vec3_length(offset_cm) == 0)
            continue;
        *APPEND(own.vertices, own.count) = i;
        *APPEND(own.offsets_cm, count) = offset_cm;
    }
    return own;
}

TurntableMesh excerpt_mesh(const Excerpt *excerpt, const Body *body, const Poser *poser)
{
    TurntableMesh mesh = {
        .triangles = memory_copy(excerpt->triangles, excerpt->triangle_count, sizeof(Triangle)),
        .triangle_count = excerpt->triangle_count};
    Affine *spaces = bind_spaces(body, excerpt), *palette = NEW(Affine, body->binding_count);
    uint32_t *used = add_vertices(&mesh, excerpt, body, spaces);
    MorphWeight *met = NULL; /* for each of the mesh's morphs */
    size_t met_count = 0;
    Posed *posed = posed_new(poser->character);
    mesh.palettes = NEW(Affine, poser->frame_count * mesh.binding_count);
    for (size_t frame = 0; frame < poser->frame_count; frame++) {
        Affine *own = mesh.palettes + frame * mesh.binding_count;
        poser_strike(poser, frame, posed);
        skin_palette(body, posed->world, palette);
        own[0] = affine_identity();
        for (size_t i = 1; i < mesh.binding_count; i++) {
            Affine from_space = affine_inverse(&spaces[used[i]]);
            own[i] = affine_mul(&palette[used[i]], &from_space);
        }
        FOR_EACH (const MorphWeight, it, posed->morphs, posed->morph_count) {
            size_t at = 0;
            while (at < met_count && met[at].morph != it->morph)
                at++;
            if (at == met_count) {
                *APPEND(met, met_count) = *it;
                *APPEND(mesh.morphs, mesh.morph_count) =
                    morph_of(it->morph, excerpt, body, spaces, poser->frame_count);
            }
            mesh.morphs[at].weights[frame] = it->change;
        }
    }
    posed_free(posed);
    free(met);
    free(used);
    free(palette);
    free(spaces);
    return mesh;
}

#include "skin/faults/collapse.h"

#include "base/memory.h"
#include "skin/body/skinning.h"

static double volume_of(const Body *body, const Affine *palette, size_t vertex)
{
    Affine blended = skin_blended_matrix(body, palette, vertex);
    return affine_determinant(&blended);
}

double *collapse_rest_volumes(const Character *character)
{
    const Body *body = character->body;
    Affine *palette = NEW(Affine, body->binding_count);
    skin_palette(body, body->rest_world, palette);
    double *volumes = NEW(double, body->vertex_count);
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++)
        volumes[vertex] = body_is_weighted(body, vertex) ? volume_of(body, palette, vertex) : 0;
    free(palette);
    return volumes;
}

Collapse collapse_measure(const Character *character, const double *rest_volumes,
                          const uint32_t *vertices, size_t count, const Affine *palette)
{
    Collapse collapse = {.least_volume = 1};
    for (size_t i = 0; i < count; i++) {
        uint32_t vertex = vertices ? vertices[i] : (uint32_t)i;
        if (rest_volumes[vertex] == 0)
            continue;
        double kept = volume_of(character->body, palette, vertex) / rest_volumes[vertex];
        collapse.collapsed_count += !(kept >= character->thresholds.collapse_share);
        if (!(kept >= collapse.least_volume) && !isnan(collapse.least_volume)) {
            collapse.least_volume = kept;
            collapse.vertex = vertex;
        }
    }
    return collapse;
}

void collapse_add_vertex(const Character *character, const Collapse *collapse, Text *text)
{
    text_addf(text, "vertex %u keeps %.0f%% of its volume; it follows ", collapse->vertex,
              100 * collapse->least_volume);
    character_add_bones(character, collapse->vertex, text);
}

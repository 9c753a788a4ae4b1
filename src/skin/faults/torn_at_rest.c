/* Every check of a pose measures from the rest, so a file saved in a pose that already tears it
 * would pass them. This holds the rest against the mesh as it was bound. */
#include "base/memory.h"
#include "skin/body/skinning.h"
#include "skin/faults/check.h"
#include "skin/faults/stretch.h"

static const Rule rules[] = {
    {"torn-at-rest", SEVERITY_ERROR, OF_VERTICES, "the file's default pose already tears the skin",
     "cm of growth", "export in the bind pose, and smooth the weights where that file tears",
     .measures_harm = true},
    {0},
};

/* The longest that the vertex's joints make the step, as units and scaled bones do. */
static double carried_cm(const Body *body, const Affine *palette, size_t vertex, Vec3 step_cm)
{
    InfluenceList list = body_influences(body, vertex);
    double most_cm = 0;
    FOR_EACH (const Influence, it, list.items, list.count)
        most_cm = fmax(most_cm, vec3_length(affine_vector(&palette[it->binding], step_cm)));
    return most_cm;
}

static void inspect(const Inspection *inspection, Findings *findings)
{
    const Character *character = inspection->character;
    const Body *body = character->body;
    if (!findings_get(findings, "bind-differs"))
        return;
    Affine *palette = NEW(Affine, body->binding_count);
    skin_palette(body, body->rest_world, palette);
    double *growth_cm = NEW(double, body->vertex_count);
    FOR_EACH (const Edge, edge, body->edges, body->edge_count) {
        uint32_t a = edge->a, b = edge->b;
        if (!character_judges_edge(character, *edge))
            continue;
        Vec3 step_cm = vec3_sub(body->bind_cm[a], body->bind_cm[b]);
        double bound_cm =
            fmax(carried_cm(body, palette, a, step_cm), carried_cm(body, palette, b, step_cm));
        double rest_cm = vec3_distance(body->rest_cm[a], body->rest_cm[b]);
        if (rest_cm > edge_limit_cm(character, *edge, bound_cm)) {
            growth_cm[a] = fmax(growth_cm[a], rest_cm - bound_cm);
            growth_cm[b] = fmax(growth_cm[b], rest_cm - bound_cm);
        }
    }
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++)
        if (growth_cm[vertex] > 0)
            findings_note(findings, rules, vertex, growth_cm[vertex]);
    free(growth_cm);
    free(palette);
}

const SkinCheck torn_at_rest_check = {rules, inspect};

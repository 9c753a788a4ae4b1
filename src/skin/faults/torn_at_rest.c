/* Every check of a pose measures from the rest, so a file saved in a pose that already tears it
 * would pass them. This holds the rest against the mesh as it was bound. */
#include "base/memory.h"
#include "skin/body/skinning.h"
#include "skin/faults/check.h"

static const Rule rules[] = {
    {"torn-at-rest", SEVERITY_ERROR, OF_VERTICES,
     "the file's default pose already tears a hand's skin", "cm of growth",
     "export in the bind pose, and give that file to 'skin repair'", .measures_harm = true},
    {0},
};

/* A hand that rests closed measures small. This is how much longer it is along its bones. */
static double straightening(const Character *character)
{
    const Affine *world = character->body->rest_world;
    double most = 1;
    for (size_t i = 0; i < character->hands.count; i++) {
        const Hand *hand = &character->hands.items[i];
        for (const HandFinger *finger = hand->fingers; finger < hand->fingers + DIGIT_COUNT;
             finger++) {
            Vec3 at_cm = world[hand->joints[0].node].origin;
            double along_cm = 0;
            for (int joint = finger->first; joint < finger->first + finger->count; joint++) {
                Vec3 next_cm = hand->joints[joint].role == ROLE_TIP
                                   ? finger->tip_cm
                                   : world[hand->joints[joint].node].origin;
                along_cm += vec3_distance(at_cm, next_cm);
                at_cm = next_cm;
            }
            along_cm += finger->count ? vec3_distance(at_cm, finger->tip_cm) : 0;
            most = fmax(most, along_cm / hand->length_cm);
        }
    }
    return most;
}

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
    Thresholds thresholds = thresholds_at_size(character->thresholds, straightening(character));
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
        if (rest_cm > tear_limit_cm(&thresholds, bound_cm)) {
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

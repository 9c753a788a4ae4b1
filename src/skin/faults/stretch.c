#include "skin/faults/stretch.h"

#include "skin/faults/worst.h"

bool stretch_of_edge(const Character *character, const Vec3 *posed_cm, Edge edge,
                     EdgeStretch *stretch)
{
    const Body *body = character->body;
    if (!body_is_weighted(body, edge.a) || !body_is_weighted(body, edge.b) ||
        !focus_holds(character->focus, edge.a, edge.b, edge.b))
        return false;
    double rest_cm = vec3_distance(body->rest_cm[edge.a], body->rest_cm[edge.b]);
    double length_cm = vec3_distance(posed_cm[edge.a], posed_cm[edge.b]);
    double limit_cm = tear_limit_cm(&character->thresholds, rest_cm);
    *stretch = (EdgeStretch){edge.a,
                             edge.b,
                             rest_cm,
                             length_cm,
                             limit_cm,
                             .strain = (length_cm - rest_cm) / (limit_cm - rest_cm),
                             .in_hand = character->vertex_is_judged[edge.a] ||
                                        character->vertex_is_judged[edge.b]};
    return true;
}

static bool is_worse(const EdgeStretch *a, const EdgeStretch *b)
{
    return ranks_worse(a->in_hand && edge_is_torn(a), a->strain, b->in_hand && edge_is_torn(b),
                       b->strain);
}

Stretch stretch_measure(const Character *character, const Vec3 *posed_cm)
{
    Stretch stretch = {.max_ratio = 1};
    double least_cm = ROUNDING_CM * character->size;
    for (size_t i = 0; i < character->body->edge_count; i++) {
        EdgeStretch edge;
        if (!stretch_of_edge(character, posed_cm, character->body->edges[i], &edge) ||
            (edge.posed_cm - edge.rest_cm <= least_cm && !edge_is_torn(&edge)))
            continue;
        bool overstretched = !(edge.posed_cm <= character->thresholds.tear_ratio * edge.rest_cm);
        stretch.overstretched_count += overstretched;
        stretch.torn_count += edge_is_torn(&edge);
        stretch.max_growth_cm = worse(stretch.max_growth_cm, edge.posed_cm - edge.rest_cm);
        if (edge.rest_cm > least_cm)
            stretch.max_ratio = worse(stretch.max_ratio, edge.posed_cm / edge.rest_cm);
        if (edge.in_hand) {
            stretch.overstretched_in_hand_count += overstretched;
            stretch.torn_in_hand_count += edge_is_torn(&edge);
            if (edge_is_torn(&edge))
                focus_note_fault(character->focus, edge.a, edge.b, edge.b);
            stretch.max_hand_strain = worse(stretch.max_hand_strain, edge.strain);
        }
        KEEP_IF_WORST(stretch.worst, stretch.worst_count, &edge, is_worse);
    }
    return stretch;
}

void stretch_add_edge(const Character *character, const EdgeStretch *edge, Text *text)
{
    text_addf(text, "edge %u-%u: %.2f cm at rest, %.2f posed, limit %.2f; %u follows ", edge->a,
              edge->b, edge->rest_cm, edge->posed_cm, edge->limit_cm, edge->a);
    character_add_bones(character, edge->a, text);
    text_addf(text, "; %u follows ", edge->b);
    character_add_bones(character, edge->b, text);
}

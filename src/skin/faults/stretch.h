/* How far a pose stretches an edge, against the length at which it is torn. */
#pragma once

#include "skin/character/character.h"

/* Changes of length below this, times the size, are rounding. */
#define ROUNDING_CM 1e-9

typedef struct EdgeStretch {
    uint32_t a, b;
    double rest_cm, posed_cm, limit_cm;
    double strain;  /* growth ÷ (limit − rest): 0 when unmoved, and above 1 when torn */
    bool is_judged; /* an end is judged, so a tear fails rather than warns */
} EdgeStretch;

/* Whether its stretch is judged by ratio. The web of a thumb, or an armpit, lies between bones
 * that part, and stretches many times over although its weights are right. */
static inline bool is_held_to_ratio(const Character *character, uint32_t a, uint32_t b)
{
    const Placement *first = &character->placements[a], *second = &character->placements[b];
    Zone zone = first->zone > second->zone ? first->zone : second->zone;
    return zone == ZONE_ELSEWHERE ||
           (zone == ZONE_HAND &&
            (character->holds_webs || !is_well_placed(first) || !is_well_placed(second)));
}

/* The length that an edge's limits start from. A saved pose that squeezes it must not make it tear
 * sooner, so that is at least its length as it was bound. */
static inline double edge_base_cm(const Character *character, Edge edge, double rest_cm)
{
    const Vec3 *bound_cm = character->bind.vertices_cm;
    return bound_cm == character->body->rest_cm
               ? rest_cm
               : fmax(rest_cm, vec3_distance(bound_cm[edge.a], bound_cm[edge.b]));
}

/* An edge of that length at rest is torn when a pose makes it longer than this. */
static inline double edge_limit_cm(const Character *character, Edge edge, double rest_cm)
{
    const Thresholds *thresholds = &character->thresholds;
    rest_cm = edge_base_cm(character, edge, rest_cm);
    bool in_hand = character->placements[edge.a].zone == ZONE_HAND ||
                   character->placements[edge.b].zone == ZONE_HAND;
    if (is_held_to_ratio(character, edge.a, edge.b)) {
        /* A trunk or a leg that --bones turns is as thick as an arm. */
        bool is_chosen = !in_hand && (character->vertex_is_judged[edge.a] ||
                                      character->vertex_is_judged[edge.b]);
        return tear_limit_cm(thresholds, rest_cm,
                             is_chosen ? thresholds->arm_growth_cm : thresholds->tear_growth_cm);
    }
    /* Skin whose weights are known to be right is given this many times the growth. */
    static const double placed_growth = 1.5;
    if (!in_hand) {
        bool is_placed = is_well_placed(&character->placements[edge.a]) &&
                         is_well_placed(&character->placements[edge.b]);
        return rest_cm + (is_placed ? placed_growth : 1) * thresholds->arm_growth_cm;
    }
    /* At size 1. An edge of a coarse hand spans what several short ones would, such as a whole web
     * or wrist, and may grow as much as they do together. */
    static const double short_cm = 2, most_spanned = 3;
    double spanned = rest_cm / (short_cm * character->size);
    return rest_cm + clamp(spanned, placed_growth, most_spanned) * thresholds->tear_growth_cm;
}

/* Whether any of its edges is held to the ratio, without which it is in no shredded patch. */
static inline bool triangle_can_shred(const Character *character, const Triangle *triangle)
{
    const uint32_t *at = triangle->corners;
    return is_held_to_ratio(character, at[0], at[1]) || is_held_to_ratio(character, at[1], at[2]) ||
           is_held_to_ratio(character, at[2], at[0]);
}

/* False for an edge that takes no part: one out of focus, or with an unweighted end. */
static inline bool stretch_of_edge(const Character *character, const Vec3 *posed_cm, Edge edge,
                                   EdgeStretch *stretch)
{
    const Body *body = character->body;
    if (!body_is_weighted(body, edge.a) || !body_is_weighted(body, edge.b) ||
        !focus_holds(character->focus, edge.a, edge.b, edge.b))
        return false;
    double rest_cm = vec3_distance(body->rest_cm[edge.a], body->rest_cm[edge.b]);
    double length_cm = vec3_distance(posed_cm[edge.a], posed_cm[edge.b]);
    double limit_cm = edge_limit_cm(character, edge, rest_cm);
    *stretch = (EdgeStretch){edge.a,
                             edge.b,
                             rest_cm,
                             length_cm,
                             limit_cm,
                             .strain = (length_cm - rest_cm) / (limit_cm - rest_cm),
                             .is_judged = character_judges_edge(character, edge)};
    return true;
}

/* Spares a root by comparing squares. The slack is far above rounding, so whatever it passes over,
 * the exact length would pass over too. False for NaN. */
static inline bool is_clearly_nearer(Vec3 a_cm, Vec3 b_cm, double length_cm)
{
    Vec3 span = vec3_sub(a_cm, b_cm);
    return vec3_dot(span, span) < length_cm * length_cm * (1 - 1e-12);
}

/* NaN is torn. */
static inline bool edge_is_torn(const EdgeStretch *edge)
{
    return !(edge->strain <= 1);
}

/* Torn edges: how far a pose stretches each edge, against its limit. Unweighted vertices take no
 * part. Linear in the edges. */
#pragma once

#include "skin/character/character.h"

/* Changes of length below this, times the size, are rounding. */
#define ROUNDING_CM 1e-9

typedef struct EdgeStretch {
    uint32_t a, b;
    double rest_cm, posed_cm, limit_cm;
    double strain; /* growth ÷ (limit − rest): 0 when unmoved, and above 1 when torn */
    bool in_hand;  /* an end has hand weight, so a tear fails rather than warns */
} EdgeStretch;

enum { STRETCH_WORST_KEPT = 20 };

typedef struct Stretch {
    size_t torn_count, torn_in_hand_count;
    size_t overstretched_count, overstretched_in_hand_count; /* past the tear ratio, torn or not */
    double max_growth_cm, max_ratio;
    double max_hand_strain;
    /* Edges that grew: torn ones in hands first, then by strain. */
    EdgeStretch worst[STRETCH_WORST_KEPT];
    size_t worst_count;
} Stretch;

/* False for an edge that takes no part. */
bool stretch_of_edge(const Character *character, const Vec3 *posed_cm, Edge edge,
                     EdgeStretch *stretch);
Stretch stretch_measure(const Character *character, const Vec3 *posed_cm);

/* NaN is torn. */
static inline bool edge_is_torn(const EdgeStretch *edge)
{
    return !(edge->strain <= 1);
}

/* Adds one line, with no newline: the edge, its lengths, its limit and the bones of each end. */
void stretch_add_edge(const Character *character, const EdgeStretch *edge, Text *text);

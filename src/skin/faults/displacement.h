/* Flung vertices: how far a pose moves each one. Linear in the vertices. */
#pragma once

#include "skin/character/character.h"

typedef struct VertexTravel {
    uint32_t vertex;
    double distance_cm;
} VertexTravel;

enum { DISPLACEMENT_WORST_KEPT = 10 };

typedef struct Displacement {
    double max_cm;
    size_t flung_count;
    VertexTravel worst[DISPLACEMENT_WORST_KEPT]; /* of those that moved, farthest first */
    size_t worst_count;
} Displacement;

/* Unweighted vertices take no part, and NaN is flung. */
Displacement displacement_measure(const Character *character, const Vec3 *from_cm,
                                  const Vec3 *to_cm);
/* Adds one line, with no newline: the vertex, its travel and its bones. */
void displacement_add_vertex(const Character *character, VertexTravel travel, Text *text);

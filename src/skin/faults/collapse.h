/* Collapse: blending bones that have turned apart shrinks the skin between them, as at a twisted
 * wrist. The volume that a vertex keeps is the determinant of its blended matrix over that at rest.
 * It is only ever a warning. Linear in the influences. */
#pragma once

#include "skin/character/character.h"

typedef struct Collapse {
    size_t collapsed_count; /* NaN is collapsed */
    double least_volume;    /* at most 1; below 0 when turned inside out */
    uint32_t vertex;        /* which keeps least, if that is under 1 */
} Collapse;

/* Each vertex's determinant at rest, as a new array. Where it is 0 the vertex takes no part. */
double *collapse_rest_volumes(const Character *character);

/* Of the `count` listed vertices, or with NULL of the first `count`. */
Collapse collapse_measure(const Character *character, const double *rest_volumes,
                          const uint32_t *vertices, size_t count, const Affine *palette);

/* Adds one line, with no newline: the vertex that keeps least, and its bones. */
void collapse_add_vertex(const Character *character, const Collapse *collapse, Text *text);

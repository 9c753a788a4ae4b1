/* Where a fault begins. Lengths are for a hand of size 1, and scale with the size. */
#pragma once

#include <math.h>

typedef struct Thresholds {
    double tear_floor_cm;  /* no shorter edge is torn, whatever its ratio */
    double tear_ratio;     /* posed over rest length */
    double tear_growth_cm; /* an edge that gains more is torn, whatever its ratio */
    double flung_cm;       /* the farthest that a hand pose may move a vertex */
    double shred_cm2;      /* the area that a patch of stretched triangles may gain */
    double weld_cm;        /* vertices this near are one point of the surface */
    double seam_cm;        /* how far such vertices may part */
    double lever_cm;       /* the farthest that a vertex may lie from a hand joint that moves it */
    double collapse_share; /* of its rest value, below which a blended determinant has collapsed */
    double dead_share;     /* of the other hand's finger surface, below which a hand is dead */
} Thresholds;

static inline Thresholds thresholds_default(void)
{
    return (Thresholds){.tear_floor_cm = 3,
                        .tear_ratio = 5,
                        .tear_growth_cm = 8,
                        .flung_cm = 50,
                        .shred_cm2 = 10,
                        .weld_cm = 0.001,
                        .seam_cm = 0.1,
                        .lever_cm = 30,
                        .collapse_share = 0.125,
                        .dead_share = 0.5};
}

static inline Thresholds thresholds_at_size(Thresholds thresholds, double size)
{
    thresholds.tear_floor_cm *= size;
    thresholds.tear_growth_cm *= size;
    thresholds.flung_cm *= size;
    thresholds.shred_cm2 *= size * size;
    thresholds.weld_cm *= size;
    thresholds.seam_cm *= size;
    thresholds.lever_cm *= size;
    return thresholds;
}

/* An edge that is longer than this when posed is torn. */
static inline double tear_limit_cm(const Thresholds *thresholds, double rest_cm)
{
    return fmin(fmax(thresholds->tear_floor_cm, thresholds->tear_ratio * rest_cm),
                rest_cm + thresholds->tear_growth_cm);
}

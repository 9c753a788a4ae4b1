/* Where a fault begins. Lengths are for a hand of size 1, and scale with the size. */
#pragma once

#include <math.h>

/* Each is a field of Thresholds and a key in the config's `thresholds`: its name, its default, the
 * power of the size by which it scales, and then the rest of its row in the table of settings. */
/* clang-format off */
#define THRESHOLDS(X) \
    X(harm_cm, 5, 1, "How far weights may carry a hand's skin from where it belongs", \
      .looser = LOOSER_HIGHER) \
    X(arm_harm_cm, 12, 1, "The same for any other skin that an arm moves", .looser = LOOSER_HIGHER) \
    X(poke_cm, 0.6, 1, "How far skin may come out of a glove; of a sleeve, 4 times as far", \
      .looser = LOOSER_HIGHER) \
    X(tear_floor_cm, 3, 1, "No shorter edge is torn, whatever its ratio", .looser = LOOSER_HIGHER) \
    X(tear_ratio, 5, 0, "An edge that grows past this many times its rest length is torn", \
      .looser = LOOSER_HIGHER, .above = 1) \
    X(tear_growth_cm, 8, 1, "An edge that gains more is torn, whatever its ratio", \
      .looser = LOOSER_HIGHER) \
    X(arm_growth_cm, 24, 1, "The same in an arm. Well-placed skin may gain half as much again", \
      .looser = LOOSER_HIGHER) \
    X(flung_cm, 50, 1, "The farthest that a hand pose may move a vertex", .looser = LOOSER_HIGHER) \
    X(shred_cm2, 10, 2, "The area that a patch of stretched triangles may gain", \
      .looser = LOOSER_HIGHER) \
    X(weld_cm, 0.001, 1, "Vertices this near are one point of the surface", \
      .looser = LOOSER_LOWER) \
    X(seam_cm, 0.1, 1, "How far welded vertices may part", .looser = LOOSER_HIGHER) \
    X(lever_cm, 30, 1, "The farthest that a vertex may lie from a hand joint that moves it", \
      .looser = LOOSER_HIGHER) \
    X(collapse_share, 0.125, 0, "Skin with less than this share of its rest volume has collapsed", \
      .looser = LOOSER_LOWER) \
    X(pop_cm, 10, 1, "How far a spike, an overshoot or a loop's wrap may throw a hand", \
      .looser = LOOSER_HIGHER) \
    X(jitter_cm, 1.8, 1, "How far a hand may shake from frame to frame", .looser = LOOSER_HIGHER) \
    X(length_share, 0.15, 0, "By how much a clip may change a limb's length throughout", \
      .looser = LOOSER_HIGHER) \
    X(dead_share, 0.5, 0, "A hand with less than this share of the other's finger skin is dead", \
      .looser = LOOSER_LOWER)
/* clang-format on */

#define THRESHOLD_FIELD(name, ...) double name;
#define THRESHOLD_DEFAULT(name, number, ...) .name = (number),
#define THRESHOLD_SCALED(name, number, power, ...) .name = thresholds.name * pow(size, power),

typedef struct Thresholds {
    THRESHOLDS(THRESHOLD_FIELD)
} Thresholds;

static inline Thresholds thresholds_default(void)
{
    return (Thresholds){THRESHOLDS(THRESHOLD_DEFAULT)};
}

static inline Thresholds thresholds_at_size(Thresholds thresholds, double size)
{
    return (Thresholds){THRESHOLDS(THRESHOLD_SCALED)};
}

/* An edge that is longer than this when posed is torn. Inner loops ask, and fmin is a call. */
static inline double tear_limit_cm(const Thresholds *thresholds, double rest_cm, double growth_cm)
{
    double scaled_cm = thresholds->tear_ratio * rest_cm;
    double grown_cm = rest_cm + growth_cm;
    double limit_cm = scaled_cm > thresholds->tear_floor_cm ? scaled_cm : thresholds->tear_floor_cm;
    return grown_cm < limit_cm ? grown_cm : limit_cm;
}

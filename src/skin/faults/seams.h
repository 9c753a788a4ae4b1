/* Seams: boundary vertices that lie together at rest and share no edge. No edge shows it when they
 * part. Finding them is near linear in the body, and measuring linear in the pairs. */
#pragma once

#include "skin/body/weld.h"
#include "skin/character/character.h"

typedef struct SeamPair {
    uint32_t a, b; /* a < b; both have weights */
    bool in_hand;  /* either has hand weight */
    bool touching; /* they belong to two rigid pieces, which merely touch */
    bool alike;    /* they have the same influences, so no pose of this body parts them */
} SeamPair;

/* Of more than this many vertices in one place, each is paired only with one of each weighting, up
 * to this many. Beyond that many weightings, a gap may read as half its width. */
enum { SEAM_MAX_PARTNERS = 32 };

typedef struct Seams {
    SeamPair *pairs;
    size_t count;
    Weld weld; /* of the weighted boundary vertices alone */
} Seams;

void seams_init(Seams *seams, const Character *character);
void seams_free(Seams *seams);

/* Whether its opening is a fault, and not a warning. */
static inline bool seam_can_fail(SeamPair pair)
{
    return pair.in_hand && !pair.touching;
}

typedef struct SeamGap {
    SeamPair pair;
    double gap_cm; /* how much farther apart they are than at rest */
} SeamGap;

enum { SEAM_WORST_KEPT = 10 };

typedef struct SeamGaps {
    size_t open_count, failing_count; /* of pairs; NaN is open */
    double max_gap_cm;
    double max_hand_gap_cm;         /* among those that can fail */
    SeamGap worst[SEAM_WORST_KEPT]; /* of the open ones: failing first, then widest */
    size_t worst_count;
} SeamGaps;

SeamGaps seams_measure(const Character *character, const SeamPair *pairs, size_t count,
                       const Vec3 *posed_cm);

/* Adds one line, with no newline: the pair, its gap and the bones of each. */
void seams_add_gap(const Character *character, const SeamGap *gap, Text *text);

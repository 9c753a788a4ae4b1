/* Seams: boundary vertices that lie together at rest and share no edge. No edge shows it when they
 * part. Finding them is near linear in the body. */
#pragma once

#include "skin/body/weld.h"
#include "skin/character/character.h"

typedef struct SeamPair {
    uint32_t a, b;  /* a < b; both have weights */
    bool is_judged; /* either has weight that a joint moves */
    bool touching;  /* the surface does not run on from one to the other, so no crack would show */
    bool rigid_pieces; /* they touch, and neither one's piece ever bends */
    bool is_rounded;   /* their weights differ only as compression has rounded them */
    bool alike;        /* they have the same influences, so no pose of this body parts them */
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

/* Whether two vertices have the same influences, in any order. */
bool are_weighted_alike(const Body *body, uint32_t a, uint32_t b);

/* Whether its opening is a fault, and not a warning. */
static inline bool seam_can_fail(SeamPair pair)
{
    return pair.is_judged && !pair.touching && !pair.is_rounded;
}

/* How much farther apart they are than at rest. */
static inline double seam_gap_cm(const Body *body, SeamPair pair, const Vec3 *posed_cm)
{
    if (pair.is_rounded)
        return 0;
    return vec3_distance(posed_cm[pair.a], posed_cm[pair.b]) -
           vec3_distance(body->rest_cm[pair.a], body->rest_cm[pair.b]);
}

/* How a clip's morphs shift and stretch the skin in the bind pose, worked out only where it is
 * asked for. Its points are the body's welded vertices. */
#pragma once

#include "skin/faults/inspector.h"
#include "skin/pose/posed.h"

typedef struct MorphedPoint {
    uint32_t vertex; /* the member that the clip moves most */
    bool can_move;
    Vec3 shift_cm;
    double growth;
    size_t shifted, grown; /* the moments for which those two hold */
} MorphedPoint;

typedef struct MorphedSkin {
    const Character *character;
    const Morphing *morphing;
    const Weld *weld;
    const WeldGraph *graph;
    Affine *palette;
    MorphedPoint *points;
    size_t point_count;
    const Posed *posed;
    size_t moment; /* counts from 1 */
} MorphedSkin;

/* Linear in the body and the offsets. */
MorphedSkin *morphed_skin_new(Inspector *inspector, const Morphing *morphing);
void morphed_skin_free(MorphedSkin *skin);
/* Whether the targets, each at its furthest, could take one of the point's edges past the ratio. */
bool morphed_can_stretch(const MorphedSkin *skin, uint32_t point, double ratio);

/* Starts a moment, for what follows, under the morphs of `posed`. */
void morphed_skin_begin(MorphedSkin *skin, const Posed *posed);
Vec3 morphed_shift_cm(MorphedSkin *skin, uint32_t point);
/* The ratio of the point's edge that grows least, and at least 1. */
double morphed_growth(MorphedSkin *skin, uint32_t point);
/* What the edge gains beyond the growth at its ends, if it passes that ratio; or else 0. */
double morphed_gain_cm(MorphedSkin *skin, uint32_t a, uint32_t b, double ratio);

/* Before it is shifted. */
static inline Vec3 morphed_place_cm(const MorphedSkin *skin, uint32_t point)
{
    return skin->character->bind.vertices_cm[skin->points[point].vertex];
}

/* How far their shifts differ, in any direction. */
static inline double morphed_parting_cm(MorphedSkin *skin, uint32_t a, uint32_t b)
{
    return vec3_distance(morphed_shift_cm(skin, a), morphed_shift_cm(skin, b));
}

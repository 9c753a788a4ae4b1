/* A record's bones in each of its poses. */
#pragma once

#include "skin/diff/skin_record.h"

/* From the bind pose. */
typedef struct BoneMotion {
    Quat rotations[RECORD_POSES];
    Affine carries[RECORD_POSES];
    Vec3 origin_cm;
    uint16_t parent; /* that carries it. These form no circle, and end in 0 */
} BoneMotion;

/* The motion that a baseline has for the same skeleton. */
typedef struct MotionGuide {
    const SkinRecord *record;
    const BoneMotion *motion;
    const uint16_t *twins; /* see align_bones */
} MotionGuide;

/* One for each bone, as a new array. `frame` is a similarity that moves the whole record first.
 * With a guide, only its joints turn, as they do there; but the pivots, the constraints and the
 * parents that the file gives are still the record's own. */
BoneMotion *record_motion(const SkinRecord *record, const Affine *frame, const MotionGuide *guide);

/* A bone's carry when every joint has made that share of its turn into the pose. */
Affine record_carry_part_way(const BoneMotion *motion, uint16_t bone, int pose, double share);

/* Where skin with those weights takes a point. */
static inline Vec3 record_carry(const BoneMotion *motion, const RecordWeights *skin, int pose,
                                Vec3 at_cm)
{
    Vec3 sum_cm = {0};
    for (int i = 0; i < RECORD_SLOTS && skin->weights[i]; i++)
        sum_cm = vec3_add_scaled(sum_cm, affine_point(&motion[skin->bones[i]].carries[pose], at_cm),
                                 skin->weights[i] / (double)RECORD_WHOLE_WEIGHT);
    return sum_cm;
}

/* The rotation in a transform, or none if it is flat or not finite. */
Quat rotation_within(const Affine *transform);

/* A record's bones in each of its poses. */
#pragma once

#include "skin/diff/skin_record.h"

/* From the bind pose. */
typedef struct BoneMotion {
    Quat rotations[RECORD_POSES];
    Affine carries[RECORD_POSES];
} BoneMotion;

/* One for each bone, as a new array. `frame` is a similarity that moves the whole record first.
 * With `guides`, a joint takes the rotations of its guide, or follows its parent if that is NULL.
 */
BoneMotion *record_motion(const SkinRecord *record, const Affine *frame,
                          const BoneMotion *const *guides);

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

#include "skin/diff/record_motion.h"

#include "base/memory.h"

Quat rotation_within(const Affine *transform)
{
    if (!isnormal(affine_determinant(transform)))
        return quat_identity();
    Vec3 x = vec3_unit_or(transform->x, vec3(1, 0, 0)), y = orthonormal_to(transform->y, x);
    return quat_from_axes(x, y, vec3_cross(x, y));
}

static Quat stored_turn(const int16_t *stored, Quat frame)
{
    Quat turn = {stored[0], stored[1], stored[2], stored[3]};
    turn = quat_is_usable(turn) ? quat_normalise(turn) : quat_identity();
    return quat_mul(frame, quat_mul(turn, quat_inverse(frame)));
}

BoneMotion *record_motion(const SkinRecord *record, const Affine *frame,
                          const BoneMotion *const *guides)
{
    BoneMotion *motion = NEW(BoneMotion, record->head.bone_count);
    Quat framing = rotation_within(frame);
    for (int pose = 0; pose < RECORD_POSES; pose++) {
        motion->rotations[pose] = quat_identity();
        motion->carries[pose] = affine_identity();
    }
    for (size_t i = 1; i < record->head.bone_count; i++) {
        const RecordBone *bone = &record->bones[i];
        const BoneMotion *parent = &motion[bone->parent];
        Vec3 origin_cm = affine_point(frame, record_origin_cm(bone));
        for (int pose = 0; pose < RECORD_POSES; pose++) {
            Quat rotation =
                guides && bone->key.kind == BONE_JOINT
                    ? (guides[i] ? guides[i] : parent)->rotations[pose]
                    : quat_mul(parent->rotations[pose], stored_turn(bone->turns[pose], framing));
            Vec3 shift_cm = vec3_sub(affine_point(&parent->carries[pose], origin_cm),
                                     quat_rotate(rotation, origin_cm));
            motion[i].rotations[pose] = rotation;
            motion[i].carries[pose] = affine_from_parts(shift_cm, rotation, vec3(1, 1, 1));
        }
    }
    return motion;
}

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

typedef struct Mover {
    const SkinRecord *record;
    const Affine *frame;
    const MotionGuide *guide;
    uint16_t own_twins[RECORD_MOST_BONES]; /* for each of the guide's bones */
    bool is_begun[RECORD_MOST_BONES], is_done[RECORD_MOST_BONES];
    BoneMotion *motion;
} Mover;

/* Names and clips hint at which limb a loose bone follows, so the guide's reading of that holds
 * wherever the file has not changed. */
static uint16_t parent_of(const Mover *mover, uint16_t bone)
{
    const RecordBone *own = &mover->record->bones[bone];
    const MotionGuide *guide = mover->guide;
    if (!guide || !guide->twins[bone])
        return own->parent;
    const RecordBone *twin = &guide->record->bones[guide->twins[bone]];
    bool hangs_alike = mover->own_twins[twin->file_parent] == own->file_parent &&
                       guide->twins[own->file_parent] == twin->file_parent;
    return hangs_alike && (!twin->parent || mover->own_twins[twin->parent])
               ? mover->own_twins[twin->parent]
               : own->parent;
}

/* Whether the guide has the bone below that parent too, with or without other bones between. */
static bool stays_under(const Mover *mover, uint16_t bone, uint16_t parent)
{
    const MotionGuide *guide = mover->guide;
    uint16_t above = guide->twins[bone];
    while (above && above != guide->twins[parent])
        above = guide->record->bones[above].parent;
    return above == guide->twins[parent];
}

/* A joint's whole rotation is kept where it can be, so that a twist bone may come or go. */
static Quat rotation_of(const Mover *mover, uint16_t bone, uint16_t parent, int pose)
{
    const RecordBone *own = &mover->record->bones[bone];
    const MotionGuide *guide = mover->guide;
    const RecordBone *twin = guide ? &guide->record->bones[guide->twins[bone]] : NULL;
    Quat of_parent = mover->motion[parent].rotations[pose];
    if (twin && twin->key.kind == BONE_JOINT)
        return stays_under(mover, bone, parent)
                   ? guide->motion[guide->twins[bone]].rotations[pose]
                   : quat_mul(of_parent, stored_turn(twin->turns[pose], quat_identity()));
    return guide && own->key.kind != BONE_DRIVEN
               ? of_parent
               : quat_mul(of_parent, stored_turn(own->turns[pose], rotation_within(mover->frame)));
}

/* Parents from two readings may form a circle, in which the first bone then counts as still. */
static const BoneMotion *move_bone(Mover *mover, uint16_t bone)
{
    BoneMotion *own = &mover->motion[bone];
    if (mover->is_begun[bone])
        return own;
    mover->is_begun[bone] = true;
    for (int pose = 0; pose < RECORD_POSES; pose++) {
        own->rotations[pose] = quat_identity();
        own->carries[pose] = affine_identity();
    }
    uint16_t above = parent_of(mover, bone);
    const BoneMotion *parent = move_bone(mover, above);
    Vec3 origin_cm = affine_point(mover->frame, record_origin_cm(&mover->record->bones[bone]));
    for (int pose = 0; pose < RECORD_POSES; pose++) {
        Quat rotation = rotation_of(mover, bone, above, pose);
        Vec3 shift_cm = vec3_sub(affine_point(&parent->carries[pose], origin_cm),
                                 quat_rotate(rotation, origin_cm));
        own->rotations[pose] = rotation;
        own->carries[pose] = affine_from_parts(shift_cm, rotation, vec3(1, 1, 1));
    }
    own->origin_cm = origin_cm;
    own->parent = mover->is_done[above] ? above : 0;
    mover->is_done[bone] = true;
    return own;
}

BoneMotion *record_motion(const SkinRecord *record, const Affine *frame, const MotionGuide *guide)
{
    uint16_t count = (uint16_t)record->head.bone_count;
    Mover mover = {record, frame, guide, .motion = NEW(BoneMotion, count)};
    for (uint16_t bone = 1; guide && bone < count; bone++)
        if (guide->twins[bone])
            mover.own_twins[guide->twins[bone]] = bone;
    for (uint16_t bone = 0; bone < count; bone++)
        move_bone(&mover, bone);
    return mover.motion;
}

Affine record_carry_part_way(const BoneMotion *motion, uint16_t bone, int pose, double share)
{
    Affine carry = affine_identity();
    for (const BoneMotion *own = &motion[bone]; own != motion; own = &motion[own->parent]) {
        Quat whole =
            quat_mul(quat_inverse(motion[own->parent].rotations[pose]), own->rotations[pose]);
        Quat turn = quat_slerp(quat_identity(), whole, share);
        Vec3 shift_cm = vec3_sub(own->origin_cm, quat_rotate(turn, own->origin_cm));
        Affine about_origin = affine_from_parts(shift_cm, turn, vec3(1, 1, 1));
        carry = affine_mul(&about_origin, &carry);
    }
    return carry;
}

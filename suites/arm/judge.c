#include "suites/arm/judge.h"

#include <string.h>

#include "base/inline.h"

/* Turns the pair of axes so that `from` moves toward `to`. */
static void turn_axes(Vec3 *from, Vec3 *to, double angle_deg)
{
    if (angle_deg == 0)
        return;
    double c = cos(radians(angle_deg)), s = sin(radians(angle_deg));
    Vec3 turned = vec3_add_scaled(vec3_scale(*from, c), *to, s);
    *to = vec3_add_scaled(vec3_scale(*to, c), *from, -s);
    *from = turned;
}

/* Rodrigues' formula. */
Affine judge_turn(Vec3 unit_axis, double angle_deg)
{
    double c = cos(radians(angle_deg)), s = sin(radians(angle_deg));
    Affine turn = affine_identity();
    Vec3 *columns[] = {&turn.x, &turn.y, &turn.z};
    for (int i = 0; i < 3; i++) {
        Vec3 v = *columns[i];
        Vec3 swung = vec3_add_scaled(vec3_scale(v, c), vec3_cross(unit_axis, v), s);
        *columns[i] = vec3_add_scaled(swung, unit_axis, vec3_dot(unit_axis, v) * (1 - c));
    }
    return turn;
}

Affine judge_rotation(Quat q)
{
    double k = 2 / (q.x * q.x + q.y * q.y + q.z * q.z + q.w * q.w);
    double xx = k * q.x * q.x, yy = k * q.y * q.y, zz = k * q.z * q.z;
    double xy = k * q.x * q.y, xz = k * q.x * q.z, yz = k * q.y * q.z;
    double xw = k * q.x * q.w, yw = k * q.y * q.w, zw = k * q.z * q.w;
    return (Affine){{1 - yy - zz, xy + zw, xz - yw},
                    {xy - zw, 1 - xx - zz, yz + xw},
                    {xz + yw, yz - xw, 1 - xx - yy}};
}

double judge_turn_between_deg(const Affine *a, const Affine *b)
{
    Vec3 sine =
        vec3_add(vec3_add(vec3_cross(a->x, b->x), vec3_cross(a->y, b->y)), vec3_cross(a->z, b->z));
    double cosine = vec3_dot(a->x, b->x) + vec3_dot(a->y, b->y) + vec3_dot(a->z, b->z) - 1;
    return degrees(atan2(vec3_length(sine), cosine));
}

Vec3 judge_mirror_point(ArmSide side, Vec3 point)
{
    return vec3(point.x, side == ARM_LEFT ? -point.y : point.y, point.z);
}

/* The frame's own Y flips as well, so that it stays a rotation. */
Affine judge_mirror(ArmSide side, const Affine *frame)
{
    return (Affine){judge_mirror_point(side, frame->x),
                    vec3_scale(judge_mirror_point(side, frame->y), side == ARM_LEFT ? -1 : 1),
                    judge_mirror_point(side, frame->z), judge_mirror_point(side, frame->origin)};
}

INLINE_CALLEES Affine judge_shoulder(const ArmPose *pose)
{
    Affine frame = affine_identity();
    turn_axes(&frame.x, &frame.y, pose->shoulder_yaw_deg);
    turn_axes(&frame.x, &frame.z, pose->shoulder_pitch_deg);
    turn_axes(&frame.z, &frame.y, pose->shoulder_roll_deg);
    return frame;
}

INLINE_CALLEES Affine judge_hand_on_upper_arm(const ArmRig *rig, const ArmPose *pose)
{
    Affine frame = affine_identity();
    turn_axes(&frame.x, &frame.z, pose->elbow_flex_deg);
    frame.origin = vec3_add_scaled(vec3(arm_upper_cm(rig), 0, 0), frame.x, arm_lower_cm(rig));
    turn_axes(&frame.z, &frame.y, pose->wrist_roll_deg);
    turn_axes(&frame.z, &frame.x, pose->wrist_flex_deg);
    return frame;
}

INLINE_CALLEES JudgedArm judge_right_arm(const ArmRig *rig, const ArmPose *pose)
{
    Affine upper = judge_shoulder(pose), local = judge_hand_on_upper_arm(rig, pose);
    upper.origin = pose->shoulder_shift_cm;
    return (JudgedArm){affine_point(&upper, vec3(arm_upper_cm(rig), 0, 0)),
                       affine_mul(&upper, &local)};
}

INLINE_CALLEES JudgedArm judge_arm(const ArmRig *rig, const ArmPose *pose)
{
    JudgedArm right = judge_right_arm(rig, pose);
    return (JudgedArm){judge_mirror_point(rig->side, right.elbow_cm),
                       judge_mirror(rig->side, &right.hand)};
}

void judge_bones(const ArmRig *rig, const Quat rotations[ARM_BONE_COUNT], Vec3 shift_cm,
                 Affine bones[ARM_BONE_COUNT])
{
    const Vec3 offsets_cm[ARM_BONE_COUNT] = {judge_mirror_point(rig->side, shift_cm),
                                             {arm_upper_cm(rig), 0, 0},
                                             {arm_lower_cm(rig), 0, 0}};
    for (int bone = 0; bone < ARM_BONE_COUNT; bone++) {
        Affine local = judge_rotation(rotations[bone]);
        local.origin = offsets_cm[bone];
        bones[bone] = bone ? affine_mul(&bones[bone - 1], &local) : local;
    }
}

double judge_twist_between_deg(const Affine *a, const Affine *b)
{
    return degrees(atan2(vec3_dot(a->z, b->y) - vec3_dot(a->y, b->z),
                         vec3_dot(a->y, b->y) + vec3_dot(a->z, b->z)));
}

/* What a part's own joint adds to its offset and rest rotation. */
static Affine joint_motion(const ArmRig *rig, const ArmPose *pose, int part)
{
    Affine motion = affine_identity();
    double elbow_max_deg = rig->limits.elbow_flex_deg.max;
    switch (part) {
    case ARM_ROOT:
        motion.origin = pose->shoulder_shift_cm;
        return motion;
    case ARM_UPPER_ARM:
        return judge_shoulder(pose);
    case ARM_FOREARM:
        return judge_turn(vec3(0, 1, 0), -pose->elbow_flex_deg);
    case ARM_WRIST:
        return judge_turn(vec3(1, 0, 0), -pose->wrist_roll_deg);
    case ARM_HAND:
        return judge_turn(vec3(0, 1, 0), pose->wrist_flex_deg);
    case ARM_ROD:
        if (elbow_max_deg > 0)
            motion.origin.x = -rig->rod_stroke_cm * pose->elbow_flex_deg / elbow_max_deg;
        return motion;
    default:
        return judge_turn(rig->parts[part].axis,
                          rig->parts[part].curl_deg *
                              pose->finger_curl[(part - ARM_FIRST_PHALANX) / ARM_PHALANX_COUNT]);
    }
}

INLINE_CALLEES void judge_parts(const ArmRig *rig, const ArmPose *pose,
                                Affine parts[ARM_PART_COUNT])
{
    for (int id = 0; id < ARM_PART_COUNT; id++) {
        const ArmPart *part = &rig->parts[id];
        Affine rest = judge_rotation(part->rest);
        rest.origin = part->offset_cm;
        Affine motion = joint_motion(rig, pose, id);
        Affine local = affine_mul(&rest, &motion);
        parts[id] = part->parent < 0 ? local : affine_mul(&parts[part->parent], &local);
    }
}

Affine judge_box(const Affine *part, ArmBox box)
{
    Vec3 half = box.half_cm;
    return affine_mul(part,
                      &(Affine){{half.x, 0, 0}, {0, half.y, 0}, {0, 0, half.z}, box.centre_cm});
}

Vec3 judge_swing_deg(const ArmPose *pose)
{
    Vec3 arm = judge_shoulder(pose).x;
    Vec3 axis = vec3_unit_or(vec3(0, -arm.z, arm.y), vec3(0, 0, 1));
    return vec3_scale(axis, degrees(atan2(hypot(arm.y, arm.z), arm.x)));
}

double judge_roll_deg(const ArmPose *pose)
{
    Affine upper = judge_shoulder(pose);
    return degrees(atan2(upper.z.y - upper.y.z, upper.y.y + upper.z.z));
}

double judge_outside(double value, ArmRange range)
{
    return worse(range.min - value, value - range.max);
}

double judge_arm_excess_deg(const ArmRig *rig, const ArmPose *pose)
{
    const ArmLimits *limits = &rig->limits;
    Affine upper = judge_shoulder(pose);
    if (!vec3_is_finite(upper.y))
        return NAN;
    double excess = degrees(vec3_angle_rad(upper.x, vec3(1, 0, 0))) - limits->shoulder_cone_deg;
    excess = worse(excess, judge_outside(pose->elbow_flex_deg, limits->elbow_flex_deg));
    excess = worse(excess, judge_outside(pose->wrist_roll_deg, limits->wrist_roll_deg));
    return worse(excess, judge_outside(pose->wrist_flex_deg, limits->wrist_flex_deg));
}

double judge_full_curl_deg(const ArmRig *rig, int finger)
{
    double sum = 0;
    for (int phalanx = 0; phalanx < ARM_PHALANX_COUNT; phalanx++)
        sum += fabs(rig->parts[arm_phalanx(finger, phalanx)].curl_deg);
    return sum;
}

double judge_excess_deg(const ArmRig *rig, const ArmPose *pose)
{
    if (!vec3_is_finite(pose->shoulder_shift_cm))
        return NAN;
    double excess = worse(0, judge_arm_excess_deg(rig, pose));
    for (int finger = 0; finger < ARM_FINGER_COUNT; finger++)
        excess = worse(excess, judge_outside(pose->finger_curl[finger], (ArmRange){0, 1}) *
                                   judge_full_curl_deg(rig, finger));
    return excess;
}

double judge_pose_gap_deg(const ArmRig *rig, const ArmPose *a, const ArmPose *b)
{
    Affine upper_a = judge_shoulder(a), upper_b = judge_shoulder(b);
    double gap = judge_turn_between_deg(&upper_a, &upper_b);
    gap = worse(gap, fabs(a->elbow_flex_deg - b->elbow_flex_deg));
    gap = worse(gap, fabs(wrap_deg(a->wrist_roll_deg - b->wrist_roll_deg)));
    gap = worse(gap, fabs(wrap_deg(a->wrist_flex_deg - b->wrist_flex_deg)));
    for (int finger = 0; finger < ARM_FINGER_COUNT; finger++)
        gap = worse(gap, fabs(a->finger_curl[finger] - b->finger_curl[finger]) *
                             judge_full_curl_deg(rig, finger));
    double shift_cm = vec3_distance(a->shoulder_shift_cm, b->shoulder_shift_cm);
    return worse(gap, degrees(shift_cm / arm_upper_cm(rig)));
}

static Affine bone_on_parent(const ArmRig *rig, const Posture *posture, int bone)
{
    const ArmPose *pose = &posture->pose;
    if (posture->is_by_rotations)
        return judge_rotation(posture->rotations[bone]);
    Affine turn =
        bone == ARM_BONE_UPPER ? judge_shoulder(pose)
        : bone == ARM_BONE_FOREARM
            ? joint_motion(rig, pose, ARM_FOREARM)
            : judge_hand_on_upper_arm(rig, &(ArmPose){.wrist_roll_deg = pose->wrist_roll_deg,
                                                      .wrist_flex_deg = pose->wrist_flex_deg});
    return judge_mirror(rig->side, &turn);
}

double judge_posture_gap_deg(const ArmRig *rig, const Posture *a, const Posture *b)
{
    if (!a->is_by_rotations && !b->is_by_rotations)
        return judge_pose_gap_deg(rig, &a->pose, &b->pose);
    double gap = 0;
    for (int bone = 0; bone < ARM_BONE_COUNT; bone++) {
        Affine of_a = bone_on_parent(rig, a, bone), of_b = bone_on_parent(rig, b, bone);
        gap = worse(gap, judge_turn_between_deg(&of_a, &of_b));
    }
    return gap;
}

double judge_step_deg(const ArmRig *rig, const ArmPose *a, const ArmPose *b)
{
    ArmPose still = *b;
    double step = 0;
    for (int finger = 0; finger < ARM_FINGER_COUNT; finger++) {
        double curl = fabs(a->finger_curl[finger] - b->finger_curl[finger]);
        for (int i = 0; i < ARM_PHALANX_COUNT; i++)
            step = worse(step, curl * fabs(rig->parts[arm_phalanx(finger, i)].curl_deg));
        still.finger_curl[finger] = a->finger_curl[finger];
    }
    return worse(step, judge_pose_gap_deg(rig, a, &still));
}

Vec3 judge_within(const Affine *frame, Vec3 point)
{
    Vec3 v = vec3_sub(point, frame->origin);
    return vec3(vec3_dot(v, frame->x), vec3_dot(v, frame->y), vec3_dot(v, frame->z));
}

double judge_box_distance_cm(const Affine *box, Vec3 point_cm)
{
    Vec3 outside = vec3_sub(point_cm, box->origin);
    const Vec3 halves[] = {box->x, box->y, box->z};
    for (int i = 0; i < 3; i++) {
        double square = vec3_dot(halves[i], halves[i]);
        if (square != 0)
            outside = vec3_add_scaled(outside, halves[i],
                                      -clamp(vec3_dot(outside, halves[i]) / square, -1, 1));
    }
    return vec3_length(outside);
}

bool judge_same_bits(const void *a, const void *b, size_t size)
{
    return memcmp(a, b, size) == 0;
}

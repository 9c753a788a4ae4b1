/* Forward kinematics by plain matrices, and generators, sharing no code with the solver. */
#pragma once

#include "arm/reach.h"
#include "base/affine.h"
#include "base/random.h"

static inline Affine judge_turn(Affine frame, int axis, double angle_deg)
{
    double c = cos(radians(angle_deg)), s = sin(radians(angle_deg));
    const Affine turns[] = {{{1, 0, 0}, {0, c, s}, {0, -s, c}},
                            {{c, 0, -s}, {0, 1, 0}, {s, 0, c}},
                            {{c, s, 0}, {-s, c, 0}, {0, 0, 1}}};
    return affine_mul(&frame, &turns[axis]);
}

static inline bool is_within(ArmRange range, double value, double slack)
{
    return value >= range.min - slack && value <= range.max + slack;
}

/* Finite, and within every limit but for rounding. */
static inline bool is_legal(const ArmRig *rig, const ArmPose *pose)
{
    const ArmLimits *limits = &rig->limits;
    for (int i = 0; i < ARM_FINGER_COUNT; i++)
        if (!is_within((ArmRange){0, 1}, pose->finger_curl[i], 0))
            return false;
    Affine upper = judge_turn(judge_turn(affine_identity(), 2, pose->shoulder_yaw_deg), 1,
                              -pose->shoulder_pitch_deg);
    return isfinite(pose->shoulder_roll_deg) && vec3_is_finite(pose->shoulder_shift_cm) &&
           degrees(vec3_angle_rad(upper.x, vec3(1, 0, 0))) <=
               limits->shoulder_cone_deg + ARM_LIMIT_SLACK_DEG &&
           is_within(limits->elbow_flex_deg, pose->elbow_flex_deg, ARM_LIMIT_SLACK_DEG) &&
           is_within(limits->wrist_roll_deg, pose->wrist_roll_deg, ARM_LIMIT_SLACK_DEG) &&
           is_within(limits->wrist_flex_deg, pose->wrist_flex_deg, ARM_LIMIT_SLACK_DEG);
}

/* The hand's axes, with the origin at the effector. */
static inline Affine judge_hand(const ArmRig *rig, const ArmPose *pose, ArmEffector effector)
{
    double mirror = rig->side == ARM_LEFT ? -1 : 1;
    Affine frame = judge_turn(affine_identity(), 2, mirror * pose->shoulder_yaw_deg);
    frame = judge_turn(frame, 1, -pose->shoulder_pitch_deg);
    frame = judge_turn(frame, 0, -mirror * pose->shoulder_roll_deg);
    frame.origin = vec3_scale(frame.x, arm_upper_cm(rig));
    frame = judge_turn(frame, 1, -pose->elbow_flex_deg);
    frame.origin = vec3_add_scaled(frame.origin, frame.x, arm_lower_cm(rig));
    frame = judge_turn(frame, 0, -mirror * pose->wrist_roll_deg);
    frame = judge_turn(frame, 1, pose->wrist_flex_deg);
    Vec3 e = rig->effector_cm[effector];
    frame.origin = affine_point(&frame, vec3(e.x, mirror * e.y, e.z));
    return frame;
}

static inline Quat judge_rotation(const Affine *frame)
{
    return quat_from_axes(frame->x, frame->y, frame->z);
}

/* With `edges`, mostly on or beside a limit or a singular angle. */
static inline double draw_angle(Random *random, ArmRange range, bool edges)
{
    double angle = random_between(random, range.min, range.max);
    if (!edges)
        return angle;
    double special[] = {range.min, range.max, range.min, range.max, 0, 90, -90, angle, angle};
    angle = special[random_below(random, 9)];
    if (random_below(random, 3) == 0)
        angle += random_between(random, -1, 1) * pow(10, random_between(random, -13, 0));
    return clamp(angle, range.min, range.max);
}

static inline ArmPose draw_pose(Random *random, const ArmRig *rig, bool edges)
{
    const ArmLimits *limits = &rig->limits;
    ArmRange turn = {-180, 180};
    ArmPose pose = {.elbow_flex_deg = draw_angle(random, limits->elbow_flex_deg, edges),
                    .wrist_roll_deg = 0};
    pose.wrist_roll_deg = draw_angle(random, limits->wrist_roll_deg, edges);
    pose.wrist_flex_deg = draw_angle(random, limits->wrist_flex_deg, edges);
    /* Here the forearm is square to the shoulder-pivot line, and the flex can become free. */
    if (edges && arm_lower_cm(rig) < arm_upper_cm(rig) && random_below(random, 16) == 0)
        pose.elbow_flex_deg = clamp(degrees(acos(-arm_lower_cm(rig) / arm_upper_cm(rig))),
                                    limits->elbow_flex_deg.min, limits->elbow_flex_deg.max);
    Affine upper = judge_turn(affine_identity(), 0, draw_angle(random, turn, edges));
    upper =
        judge_turn(upper, 1, draw_angle(random, (ArmRange){0, limits->shoulder_cone_deg}, edges));
    upper = judge_turn(upper, 0, draw_angle(random, turn, edges));
    arm_set_shoulder_rotation(&pose, judge_rotation(&upper));
    return pose;
}

static inline Vec3 draw_vector(Random *random, double size)
{
    double x = random_between(random, -size, size), y = random_between(random, -size, size);
    return vec3(x, y, random_between(random, -size, size));
}

static inline Quat draw_rotation(Random *random)
{
    return quat_from_rotation_vector(draw_vector(random, 2.5));
}

static inline ArmRange draw_range(Random *random, double low, double high)
{
    if (random_below(random, 5) == 0)
        return (ArmRange){low, high};
    double min = random_between(random, low, lerp(low, high, 0.55));
    return (ArmRange){min, random_between(random, fmax(min, lerp(low, high, 0.45)), high)};
}

/* Any lengths, limits and side, with effectors off the hand's axis. */
static inline ArmRig draw_rig(Random *random, const ArmRig *model)
{
    Vec3 size = draw_vector(random, 1);
    ArmRig rig = arm_rig_resized(
        model, (ArmMeasurements){30 + 15 * size.x, 30 + 15 * size.y, 18 + 10 * size.z});
    rig.side = (ArmSide)random_below(random, 2);
    rig.limits.shoulder_cone_deg = fmin(180, random_between(random, 20, 220));
    rig.limits.elbow_flex_deg = draw_range(random, 0, 180);
    if (random_below(random, 2))
        rig.limits.elbow_flex_deg.min = 0;
    rig.limits.wrist_roll_deg = draw_range(random, -180, 180);
    rig.limits.wrist_flex_deg = draw_range(random, -180, 180);
    for (int i = ARM_PALM; i < ARM_EFFECTOR_COUNT; i++)
        if (random_below(random, 3))
            rig.effector_cm[i] = vec3_add(rig.effector_cm[i], draw_vector(random, 4));
    return rig;
}

#include "arm/natural.h"

static const Vec3 ahead = {1, 0, 0};

Vec3 natural_bend(ArmSide side, Vec3 hand_cm)
{
    const double outward_rad = radians(15);
    Vec3 bend = arm_mirror_point(side, vec3(0, sin(outward_rad), -cos(outward_rad)));
    return quat_rotate(quat_between(ahead, vec3_unit_or(hand_cm, ahead)), bend);
}

/* Half-way along and an upper arm aside, so it serves as a direction and as a magnet. */
Vec3 natural_pole_cm(const ArmRig *rig, Vec3 hand_cm, Vec3 bend)
{
    double along_cm = fmin(vec3_length(hand_cm), arm_length_cm(rig)) / 2;
    return vec3_add_scaled(vec3_scale(vec3_unit_or(hand_cm, ahead), along_cm), bend,
                           arm_upper_cm(rig));
}

Vec3 natural_pole_for(const ArmRig *rig, const ReachRequest *request)
{
    if (vec3_length(request->pole_cm) > 0)
        return request->pole_cm;
    Vec3 shoulder_cm = arm_mirror_point(rig->side, request->shoulder_shift_cm);
    Vec3 hand_cm = vec3_sub(request->target_cm, shoulder_cm);
    return vec3_add(shoulder_cm, natural_pole_cm(rig, hand_cm, natural_bend(rig->side, hand_cm)));
}

Posture natural_posture(const ArmRig *rig, Vec3 hand_cm, Vec3 bend)
{
    double upper = arm_upper_cm(rig), lower = arm_lower_cm(rig);
    double span = clamp(vec3_length(hand_cm), fabs(upper - lower), upper + lower);
    double along = span > 0 ? (span + (upper - lower) * (upper + lower) / span) / 2 : 0;
    Vec3 axis = vec3_unit_or(hand_cm, ahead);
    Vec3 elbow_cm = vec3_add_scaled(vec3_scale(axis, along), bend,
                                    sqrt(fmax(0, upper * upper - along * along)));
    return posture_of_points(rig, elbow_cm, vec3_scale(axis, span), bend);
}

Posture natural_start(const ArmRig *rig)
{
    Vec3 hand_cm = vec3(arm_lower_cm(rig), 0, -arm_upper_cm(rig));
    Posture start = natural_posture(rig, hand_cm, natural_bend(rig->side, hand_cm));
    ArmPose legal = arm_pose_clamped(rig, &start.pose);
    return posture_of_pose(rig, &legal);
}

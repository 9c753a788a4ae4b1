#include "arm/pose.h"

#include "arm/shoulder.h"

double arm_rod_slide_cm(const ArmRig *rig, const ArmPose *pose)
{
    double most_deg = rig->limits.elbow_flex_deg.max;
    return most_deg > 0 ? 0.0 - rig->rod_stroke_cm * clamp(pose->elbow_flex_deg / most_deg, 0, 1)
                        : 0;
}

bool arm_pose_is_finite(const ArmPose *pose)
{
    return fields_are_finite(arm_pose_fields, pose);
}

/* An angle that only rounding has carried past a limit keeps its bits. */
static double clamped(ArmRange range, double angle_deg)
{
    bool within = angle_deg >= range.min - ARM_LIMIT_SLACK_DEG &&
                  angle_deg <= range.max + ARM_LIMIT_SLACK_DEG;
    return within ? angle_deg : clamp(angle_deg, range.min, range.max);
}

ArmPose arm_pose_clamped(const ArmRig *rig, const ArmPose *pose)
{
    const ArmLimits *limits = &rig->limits;
    ArmPose legal = *pose;
    double swing_deg = arm_shoulder_swing_deg(pose);
    if (swing_deg > limits->shoulder_cone_deg + ARM_LIMIT_SLACK_DEG) {
        ShoulderSwing swing = shoulder_swing(pose);
        swing.swing_rad = vec3_scale(swing.swing_rad, limits->shoulder_cone_deg / swing_deg);
        shoulder_set_swing(&legal, swing);
    }
    legal.elbow_flex_deg = clamped(limits->elbow_flex_deg, pose->elbow_flex_deg);
    legal.wrist_roll_deg = clamped(limits->wrist_roll_deg, pose->wrist_roll_deg);
    legal.wrist_flex_deg = clamped(limits->wrist_flex_deg, pose->wrist_flex_deg);
    for (int i = 0; i < ARM_FINGER_COUNT; i++)
        legal.finger_curl[i] = clamp(pose->finger_curl[i], 0, 1);
    return legal;
}

const Field arm_pose_fields[] = {
    {FIELD_OF(ArmPose, shoulder_yaw_deg), JSON_REQUIRED},
    {FIELD_OF(ArmPose, shoulder_pitch_deg), JSON_REQUIRED},
    {FIELD_OF(ArmPose, shoulder_roll_deg), JSON_REQUIRED},
    {FIELD_OF(ArmPose, elbow_flex_deg), JSON_REQUIRED},
    {FIELD_OF(ArmPose, wrist_roll_deg), JSON_REQUIRED},
    {FIELD_OF(ArmPose, wrist_flex_deg), JSON_REQUIRED},
    {"rod_slide_cm", .kind = FIELD_ROD},
    {FIELD_OF(ArmPose, finger_curl)},
    {FIELD_OF(ArmPose, shoulder_shift_cm), .omits_zero = true},
    {0},
};

cJSON *arm_pose_to_json(const ArmRig *rig, const ArmPose *pose)
{
    cJSON *json = cJSON_CreateObject();
    fields_add(json, arm_pose_fields, pose);
    cJSON_ReplaceItemInObject(json, "rod_slide_cm",
                              cJSON_CreateNumber(arm_rod_slide_cm(rig, pose)));
    return json;
}

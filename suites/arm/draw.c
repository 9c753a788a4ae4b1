#include "suites/arm/draw.h"

#include <float.h>

#include "arm/natural.h"
#include "base/memory.h"

typedef struct Bearing {
    double yaw_deg, pitch_deg;
} Bearing;

static Vec3 bearing_direction(Bearing bearing)
{
    ArmPose pose = {.shoulder_yaw_deg = bearing.yaw_deg, .shoulder_pitch_deg = bearing.pitch_deg};
    return judge_shoulder(&pose).x;
}

/* What falls outside the cone goes onto its edge, which is worth the extra cases. */
static Bearing draw_bearing(Trial *trial, const char *yaw, const char *pitch, double cone_deg)
{
    bool narrow = cone_deg < 90;
    double yaw_deg = narrow ? cone_deg : 180;
    Bearing bearing;
    bearing.yaw_deg = trial_draw(trial, yaw, -yaw_deg, yaw_deg);
    bearing.pitch_deg =
        narrow ? trial_draw(trial, pitch, -cone_deg, cone_deg) : trial_draw_latitude(trial, pitch);
    /* The swing is no more than the sum of its two legs. */
    if (cone_deg >= 180 || fabs(bearing.yaw_deg) + fabs(bearing.pitch_deg) < cone_deg)
        return bearing;
    Vec3 v = bearing_direction(bearing);
    if (degrees(vec3_angle_rad(v, vec3(1, 0, 0))) <= cone_deg)
        return bearing;
    v = vec3_scale(vec3_unit_or(vec3(0, v.y, v.z), vec3(0, 1, 0)), sin(radians(cone_deg)));
    v.x = cos(radians(cone_deg));
    bearing = (Bearing){degrees(atan2(v.y, v.x)), degrees(atan2(v.z, hypot(v.x, v.y)))};
    trial_explain(trial, "held to the %g deg cone: %s %.9g, %s %.9g", cone_deg, yaw,
                  bearing.yaw_deg, pitch, bearing.pitch_deg);
    return bearing;
}

double draw_within(Trial *trial, const char *name, ArmRange range)
{
    return trial_draw(trial, name, range.min, range.max);
}

ArmPose draw_legal_arm(Trial *trial, const ArmRig *rig)
{
    const ArmLimits *limits = &rig->limits;
    Bearing bearing =
        draw_bearing(trial, "shoulder_yaw_deg", "shoulder_pitch_deg", limits->shoulder_cone_deg);
    ArmPose pose = {.shoulder_yaw_deg = bearing.yaw_deg, .shoulder_pitch_deg = bearing.pitch_deg};
    pose.shoulder_roll_deg = trial_draw(trial, "shoulder_roll_deg", -180, 180);
    pose.elbow_flex_deg = draw_within(trial, "elbow_flex_deg", limits->elbow_flex_deg);
    pose.wrist_roll_deg = draw_within(trial, "wrist_roll_deg", limits->wrist_roll_deg);
    pose.wrist_flex_deg = draw_within(trial, "wrist_flex_deg", limits->wrist_flex_deg);
    return pose;
}

static Vec3 draw_in_cube(Trial *trial, const char *const names[3], double half_width)
{
    double xyz[3];
    for (int i = 0; i < 3; i++)
        xyz[i] = trial_draw(trial, names[i], -half_width, half_width);
    return vec3_from(xyz);
}

ArmPose draw_legal_pose(Trial *trial, const ArmRig *rig, const char *scope)
{
    static const char *const curls[ARM_FINGER_COUNT] = {"thumb_curl", "index_curl", "middle_curl",
                                                        "ring_curl", "little_curl"};
    static const char *const shifts[] = {"shift_x_cm", "shift_y_cm", "shift_z_cm"};
    trial_scope(trial, scope);
    ArmPose pose = draw_legal_arm(trial, rig);
    for (int finger = 0; finger < ARM_FINGER_COUNT; finger++)
        pose.finger_curl[finger] = trial_draw(trial, curls[finger], 0, 1);
    pose.shoulder_shift_cm = draw_in_cube(trial, shifts, arm_upper_cm(rig) / 3);
    trial_scope(trial, NULL);
    return pose;
}

Vec3 draw_direction(Trial *trial, double cone_deg)
{
    return bearing_direction(draw_bearing(trial, "target_yaw_deg", "target_pitch_deg", cone_deg));
}

Quat draw_orientation(Trial *trial)
{
    Bearing bearing = draw_bearing(trial, "hand_yaw_deg", "hand_pitch_deg", 180);
    ArmPose turn = {bearing.yaw_deg, bearing.pitch_deg, trial_draw(trial, "twist_deg", -180, 180)};
    Affine frame = judge_shoulder(&turn);
    return quat_from_axes(frame.x, frame.y, frame.z);
}

ArmEffector draw_effector(Trial *trial, const ArmFixture *arm)
{
    return arm
        ->effectors[trial_choose(trial, "effector", arm->effector_names, arm->effector_count)];
}

ArmPoseName draw_pose_name(Trial *trial, const char *label)
{
    return (ArmPoseName)trial_choose(trial, label, arm_pose_names, ARM_POSE_NAME_COUNT);
}

ArmPoseName fixed_pose_name(Trial *trial, int count)
{
    return (ArmPoseName)trial_fixed_case(trial, "pose", arm_pose_names, count);
}

Vec3 draw_point(Trial *trial, double half_width_cm)
{
    static const char *const names[] = {"target_x_cm", "target_y_cm", "target_z_cm"};
    return draw_in_cube(trial, names, half_width_cm);
}

ReachRequest position_request(ArmEffector effector, Vec3 target_cm)
{
    return (ReachRequest){effector, target_cm, .orientation = quat_identity()};
}

ReachRequest request_at(const ArmRig *rig, const ArmPose *pose, ArmEffector effector, bool oriented)
{
    Affine hand = judge_arm(rig, pose).hand;
    return (ReachRequest){
        .effector = effector,
        .target_cm = judge_effector_cm(rig, &hand, effector),
        .has_orientation = oriented,
        .orientation = oriented ? quat_from_axes(hand.x, hand.y, hand.z) : quat_identity(),
    };
}

ReachRequest request_for(const ArmFixture *arm, const ArmPose *pose, ArmEffector effector,
                         bool oriented)
{
    const ArmRig *rig = &arm->rig;
    ReachRequest request = request_at(rig, pose, effector, oriented);
    if (!(arm->abilities & SUBJECT_POLE))
        return request;
    Affine upper = judge_shoulder(pose);
    Vec3 pivot_cm = affine_point(&upper, judge_hand_on_upper_arm(rig, pose).origin);
    Vec3 bend = vec3_unit_or(vec3_cross(upper.y, pivot_cm), upper.x);
    request.pole_cm = judge_mirror_point(
        rig->side, vec3_add(pose->shoulder_shift_cm, natural_pole_cm(rig, pivot_cm, bend)));
    return request;
}

ReachRequest draw_oriented_request(Trial *trial, const ArmFixture *arm)
{
    ArmPose pose = draw_legal_arm(trial, &arm->rig);
    return request_for(arm, &pose, draw_effector(trial, arm), true);
}

static Vec3 draw_singular_direction(Trial *trial)
{
    static const char *const names[] = {"forward", "up", "down", "right", "left", "back", "any"};
    static const Vec3 axes[] = {{1, 0, 0}, {0, 0, 1},  {0, 0, -1},
                                {0, 1, 0}, {0, -1, 0}, {-1, 0, 0}};
    size_t choice = (size_t)trial_choose(trial, "direction", names, COUNT_OF(names));
    return choice < COUNT_OF(axes) ? axes[choice] : draw_direction(trial, 180);
}

ReachRequest draw_singular_position(Trial *trial, const ArmFixture *arm)
{
    static const char *const names[] = {"zero",         "full reach",    "fully folded", "tiny",
                                        "bones differ", "hand's length", "any"};
    const ArmRig *rig = &arm->rig;
    ArmEffector effector = draw_effector(trial, arm);
    const EffectorRange *range = &arm->ranges[effector];
    double distances_cm[] = {0,
                             range->far_cm,
                             range->near_cm,
                             1e-12,
                             fabs(arm_upper_cm(rig) - arm_lower_cm(rig)),
                             vec3_length(rig->effector_cm[effector])};
    size_t choice = (size_t)trial_choose(trial, "distance", names, COUNT_OF(names));
    double distance_cm =
        choice < COUNT_OF(distances_cm)
            ? distances_cm[choice] * (1 + trial_draw_int(trial, "ulps", -4, 4) * DBL_EPSILON)
            : trial_draw(trial, "distance_cm", 0, 1.25 * range->far_cm);
    return position_request(effector, vec3_scale(draw_singular_direction(trial), distance_cm));
}

ReachRequest draw_any_request(Trial *trial, const ArmFixture *arm)
{
    enum { ANYWHERE, FROM_POSE, SINGULAR };
    static const char *const targets[] = {"anywhere", "from a pose", "singular"};
    enum { NONE, NATURAL, ARBITRARY };
    static const char *const orientations[] = {"none", "natural", "arbitrary"};

    int target = trial_choose(trial, "target", targets, COUNT_OF(targets));
    ReachRequest request = {.orientation = quat_identity()};
    if (target == ANYWHERE) {
        request.effector = draw_effector(trial, arm);
        request.target_cm = draw_point(trial, arm->ranges[request.effector].far_cm);
    } else {
        request = target == FROM_POSE ? draw_oriented_request(trial, arm)
                                      : draw_singular_position(trial, arm);
    }
    int orientation = NONE;
    if (arm->abilities & SUBJECT_ORIENTATION)
        orientation = trial_choose(trial, "orientation", orientations, COUNT_OF(orientations));
    request.has_orientation = orientation != NONE;
    if (orientation == ARBITRARY)
        request.orientation = draw_orientation(trial);
    return request;
}

#include "suites/skin/reach_targets.h"

#include "arm/natural.h"
#include "base/memory.h"
#include "skin/faults/wringing.h"

/* From across the chest to a little behind the shoulder, and out to where the arm is straight. */
static const ArmRange yaw_deg = {-60, 110}, pitch_deg = {-80, 80};
static const double most_bend_deg = 145, most_reach = 1.05;
/* An easy wrist, which leaves room for a solver whose elbow is not where the natural one is. */
static const double wrist_roll_deg = 45, wrist_flex_deg = 30;
static const double elbow_out_deg = 45;
/* A person lifts the collarbone to go further, which a solver of two bones cannot. From a T-pose,
 * a shoulder's skin is wrung shut at 166. */
static const double most_shoulder_twist_deg = 150;
/* Of a joint's limits on this body. The rest is for a solver whose elbow lies a little
 * otherwise. */
static const double most_strain = 0.85;
/* In arm lengths from the shoulder: the chest and the face end this far ahead, and begin this far
 * inward. */
static const double trunk_front = 0.2, trunk_side = 0.1;

static double least_reach(const ArmRig *rig)
{
    double upper = arm_upper_cm(rig), lower = arm_lower_cm(rig), bend = radians(most_bend_deg);
    return hypot(upper + lower * cos(bend), lower * sin(bend)) / arm_length_cm(rig);
}

/* Or behind it. */
static bool is_in_trunk(const ArmRig *rig, Vec3 at_cm)
{
    Vec3 at = vec3_scale(arm_mirror_point(rig->side, at_cm), 1 / arm_length_cm(rig));
    return at.x < trunk_front && at.y < -trunk_side;
}

/* From an arm held out to the side, whose elbow bends forward. */
static double shoulder_twist_deg(const ArmRig *rig, const Posture *posture)
{
    const Affine t_pose = {{0, 1, 0}, {0, 0, 1}, {1, 0, 0}};
    Affine upper =
        judge_rotation(arm_mirror_rotation(rig->side, posture->rotations[ARM_BONE_UPPER]));
    return fabs(judge_twist_between_deg(&t_pose, &upper));
}

/* The most of its default limit that a joint of the body's arm takes. */
static double strain_on_body(const SkinFixture *skin, const Hand *hand, int index,
                             const ArmRig *rig, const Posture *posture)
{
    Character usual = *skin->character;
    usual.joint_limits = joint_limits_default();
    usual.thresholds.collapse_share = thresholds_default().collapse_share;
    Limbs limbs = *inspector_limbs(skin->inspector);
    limbs.character = &usual;
    reach_pose_arms(&usual, hand->side, rig, posture, false, skin->random);
    sweep_update_joints(skin->sweep, &usual, skin->random);
    const Limb *limb = &limbs.items[hand - usual.hands.items];
    const Joint *joint = &usual.joints[index];
    int partner = inspector_twist_partners(skin->inspector)[index];
    return fmax(joint_excess(&limbs, limb, joint, skin->random->local, BY_SOLVER, 0).share,
                wringing_excess(&limbs, joint, partner, skin->random, BY_SOLVER).share);
}

static Vec3 wrist_cm(const ArmRig *rig, const ReachTarget *target)
{
    return arm_mirror_point(rig->side, vec3_scale(target->wrist, arm_length_cm(rig)));
}

/* A sound solver points the elbow along the pole that it is sent, or swings it from there to spare
 * the wrist its roll; or else it points it down, or down and out. It swings about the line to the
 * wrist, or to the effector if the hand's rotation is left to it. */
static void try_natural_arms(const SkinFixture *skin, const Hand *hand, ReachTarget *target)
{
    const ArmRig *rig = &skin->reacher->arm->rig;
    ReachRequest request = reach_target_request(skin->reacher->arm, target);
    Vec3 hand_cm = wrist_cm(rig, target), pole = natural_bend(rig->side, hand_cm);
    Vec3 axis = vec3_unit_or(request.has_orientation ? hand_cm : request.target_cm, vec3(1, 0, 0));
    Vec3 aside = orthonormal_to(pole, axis);
    Quat hand_turn = arm_mirror_rotation(rig->side, target->hand);
    double down_rad = atan2(-vec3_cross(axis, aside).z, -aside.z);
    double swivels_rad[] = {0, 2 * atan2(hand_turn.x, hand_turn.w), down_rad,
                            down_rad +
                                radians(rig->side == ARM_LEFT ? -elbow_out_deg : elbow_out_deg)};
    FOR_EACH (const double, swivel_rad, swivels_rad, COUNT_OF(swivels_rad)) {
        Quat swivel = quat_about(axis, *swivel_rad);
        Posture posture =
            natural_posture(rig, quat_rotate(swivel, hand_cm), quat_rotate(swivel, pole));
        target->spares_shoulder =
            target->spares_shoulder || is_in_trunk(rig, posture.elbow_cm) ||
            shoulder_twist_deg(rig, &posture) > most_shoulder_twist_deg ||
            strain_on_body(skin, hand, hand->arm.shoulder, rig, &posture) > most_strain;
        if (!request.has_orientation || hand->lacks_wrist || target->spares_wrist)
            continue;
        Quat *own = posture.rotations;
        own[ARM_BONE_HAND] =
            quat_mul(quat_inverse(quat_mul(own[ARM_BONE_UPPER], own[ARM_BONE_FOREARM])),
                     request.orientation);
        int wrist = (int)(hand->joints - skin->character->joints);
        target->spares_wrist = strain_on_body(skin, hand, wrist, rig, &posture) > most_strain;
    }
}

bool reach_target_draw(Trial *trial, const SkinFixture *skin, const Hand *hand, ReachTarget *target)
{
    const ArmFixture *arm = skin->reacher->arm;
    double yaw = radians(trial_draw(trial, "outward_deg", yaw_deg.min, yaw_deg.max));
    double pitch = radians(trial_draw(trial, "up_deg", pitch_deg.min, pitch_deg.max));
    double reach = trial_draw(trial, "reach", least_reach(&arm->rig), most_reach);
    *target = (ReachTarget){
        vec3_scale(vec3(cos(pitch) * cos(yaw), cos(pitch) * sin(yaw), sin(pitch)), reach),
        quat_identity()};
    if (arm->abilities & SUBJECT_ORIENTATION) {
        double roll = radians(trial_draw(trial, "wrist_roll_deg", -wrist_roll_deg, wrist_roll_deg));
        double flex = radians(trial_draw(trial, "wrist_flex_deg", -wrist_flex_deg, wrist_flex_deg));
        target->hand = quat_mul(quat_about(vec3(1, 0, 0), -roll), quat_about(vec3(0, 1, 0), flex));
    }
    if (is_in_trunk(&arm->rig, wrist_cm(&arm->rig, target))) {
        trial_discard(trial);
        return false;
    }
    try_natural_arms(skin, hand, target);
    return true;
}

ReachRequest reach_target_request(const ArmFixture *arm, const ReachTarget *target)
{
    const ArmRig *rig = &arm->rig;
    Vec3 hand_cm = wrist_cm(rig, target);
    Vec3 bend = natural_bend(rig->side, hand_cm);
    Posture natural = natural_posture(rig, hand_cm, bend);
    Quat forearm = quat_mul(natural.rotations[ARM_BONE_UPPER], natural.rotations[ARM_BONE_FOREARM]);
    Quat orientation = quat_mul(forearm, arm_mirror_rotation(rig->side, target->hand));
    Affine hand = affine_from_parts(hand_cm, orientation, vec3(1, 1, 1));
    ArmEffector effector = arm->effectors[0];
    return (ReachRequest){effector, judge_effector_cm(rig, &hand, effector),
                          (arm->abilities & SUBJECT_ORIENTATION) != 0, orientation,
                          .pole_cm = natural_pole_cm(rig, hand_cm, bend)};
}

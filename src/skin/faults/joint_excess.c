/* Angles count from a straight limb in an A-pose. That is worked out and may be wrong, so a joint
 * is past a limit only if it is also that far from its rest. */
#include "skin/faults/joint_excess.h"

#include "base/memory.h"
#include "skin/pose/arm_drive.h"

/* A thumb's axes are less sure than a finger's, and it does bend further back and aside. */
static const double thumb_allowance[AXIS_COUNT] = {1.15, 1.35, 1.35};
/* A finger's joints together may bend back this many times as far as one. */
static const double whole_finger_allowance = 1.5;
/* Many rigs do not roll the upper arm, or roll it too far, so that a sound elbow bends any way from
 * there. It bends backwards if the cosine to straight back is over the first of these as the upper
 * arm sees it, and over the second as the trunk does. */
static const double back_of_arm = 0.7, back_of_trunk = 0.5;
/* If the first share of a shoulder's swing is backwards, the second counts as that. */
static const double behind_share = 0.5, round_share = 0.8;

static void angles_from_neutral(const Skeleton *skeleton, const Joint *joint,
                                const Transform *local, double angles_deg[AXIS_COUNT])
{
    const double to_neutral_deg[AXIS_COUNT] = {-joint->rest_flex_deg, -joint->rest_spread_deg};
    Quat neutral = joint_rotation(skeleton, joint, to_neutral_deg);
    Quat turn = quat_mul(quat_inverse(neutral), local[joint->node].rotation);
    joint_angles(skeleton, joint, quat_mul(skeleton->rest[joint->node].rotation, turn), angles_deg);
}

static double nearer_zero(double a, double b)
{
    return a * b > 0 ? (fabs(a) < fabs(b) ? a : b) : 0;
}

static void sure_angles(const Skeleton *skeleton, const Joint *joint, const Transform *local,
                        double angles_deg[AXIS_COUNT])
{
    double from_rest_deg[AXIS_COUNT];
    joint_angles(skeleton, joint, local[joint->node].rotation, from_rest_deg);
    angles_from_neutral(skeleton, joint, local, angles_deg);
    for (JointAxis axis = 0; axis < AXIS_COUNT; axis++)
        angles_deg[axis] = nearer_zero(angles_deg[axis], from_rest_deg[axis]);
}

/* Which way an elbow bends comes from the hand's shape. Without two digits to show that, it is a
 * guess, unless the body stands as glTF has it: facing +Z, with its left toward +X. */
static bool knows_forward(const Character *character, const Hand *hand)
{
    Vec3 out_cm =
        vec3_sub(hand->joints[0].origin_cm, character->joints[hand->arm.shoulder].origin_cm);
    return hand->finger_count >= 2 ||
           (fabs(out_cm.x) > fabs(out_cm.z) &&
            (hand->shows_side || (out_cm.x > 0) == (hand_shaped_side(hand) == HAND_LEFT)));
}

static bool elbow_bends_back(const Character *character, const Hand *hand, const Joint *elbow,
                             const Transform *local)
{
    if (!knows_forward(character, hand))
        return false;
    double own_deg[AXIS_COUNT], shoulder_deg[AXIS_COUNT];
    angles_from_neutral(&character->skeleton, elbow, local, own_deg);
    angles_from_neutral(&character->skeleton, &character->joints[hand->arm.shoulder], local,
                        shoulder_deg);
    Vec3 swing_deg = vec3_add_scaled(vec3_scale(elbow->axes[AXIS_FLEX], own_deg[AXIS_FLEX]),
                                     elbow->axes[AXIS_SPREAD], own_deg[AXIS_SPREAD]);
    Quat roll = quat_about(elbow->axes[AXIS_TWIST], radians(shoulder_deg[AXIS_TWIST]));
    double bend_deg = vec3_length(swing_deg);
    return -own_deg[AXIS_FLEX] > back_of_arm * bend_deg &&
           -vec3_dot(quat_rotate(roll, swing_deg), elbow->axes[AXIS_FLEX]) >
               back_of_trunk * bend_deg;
}

/* An arm that swings on round behind the back is partly turned by spread, as these angles go. */
static double shoulder_flex_deg(const Skeleton *skeleton, const Joint *shoulder,
                                const Transform *local, double sure_deg)
{
    double angles_deg[AXIS_COUNT];
    angles_from_neutral(skeleton, shoulder, local, angles_deg);
    double swing_deg = hypot(angles_deg[AXIS_FLEX], angles_deg[AXIS_SPREAD]);
    return -sure_deg > behind_share * swing_deg ? fmin(sure_deg, -round_share * swing_deg)
                                                : sure_deg;
}

/* A joint is judged against the bone before it, which must be there to see. */
static bool is_judged(const Limbs *limbs, const Limb *limb, const Joint *joint)
{
    const Character *character = limbs->character;
    if (limbs->reach_cm[joint - character->joints] == 0)
        return false;
    if (joint->role == ROLE_COLLARBONE || joint->role == ROLE_SHOULDER)
        return limb->has_trunk;
    if (joint->role == ROLE_ELBOW)
        return limb->hand->arm.shoulder != NO_JOINT;
    if (joint->role == ROLE_WRIST)
        return limb->hand->arm.elbow != NO_JOINT;
    return joint->digit == DIGIT_NONE || character->has_fingers[limb - limbs->items];
}

static double limit_deg(const Character *character, const Joint *joint, JointAxis axis,
                        double angle_deg)
{
    AngleRange range = character->joint_limits.of[joint->role][axis];
    double most_deg = angle_deg < 0 ? -range.low_deg : range.high_deg;
    if (joint->role == ROLE_PHALANX && joint->digit == DIGIT_THUMB)
        most_deg *= thumb_allowance[axis];
    /* No turn is wider, so that is no limit; and 0 must allow for rounding. */
    return most_deg >= 180 ? INFINITY : fmax(most_deg, 1);
}

static const char *way_of(const Joint *joint, JointAxis axis, double angle_deg)
{
    bool swings = joint->role == ROLE_COLLARBONE || joint->role == ROLE_SHOULDER;
    if (axis == AXIS_TWIST)
        return "twists";
    if (axis == AXIS_SPREAD)
        return !swings ? "bends sideways" : angle_deg < 0 ? "swings down" : "swings up";
    if (swings)
        return angle_deg < 0 ? "swings backwards" : "swings forwards";
    return angle_deg < 0 ? "bends backwards" : "bends forwards";
}

/* The harm is the way back to the joint's everyday range. */
static Excess excess_about(const Limbs *limbs, const Joint *joint, JointAxis axis, double angle_deg,
                           double most_deg)
{
    AngleRange usual = joint_roles[joint->role].ranges[axis];
    double lever_cm = limbs->reach_cm[joint - limbs->character->joints];
    if (axis == AXIS_TWIST)
        lever_cm = fmin(lever_cm, limbs->character->hand_cm) / 2;
    double beyond_deg = fabs(angle_deg - clamp(angle_deg, usual.low_deg, usual.high_deg));
    return (Excess){fabs(angle_deg) / most_deg, fabs(angle_deg), most_deg,
                    way_of(joint, axis, angle_deg), chord_of_deg(beyond_deg) * lever_cm};
}

/* For a knuckle that bends back: with the joints beyond it. */
static Excess excess_of_finger(const Limbs *limbs, const Hand *hand, const Joint *knuckle,
                               const Transform *local)
{
    const Character *character = limbs->character;
    const HandFinger *finger = &hand->fingers[knuckle->digit];
    double back_deg = 0;
    for (const Joint *joint = knuckle; joint < hand->joints + finger->first + finger->count;
         joint++) {
        if (joint->role != ROLE_PHALANX || limbs->reach_cm[joint - character->joints] == 0)
            continue;
        double angles_deg[AXIS_COUNT];
        sure_angles(&character->skeleton, joint, local, angles_deg);
        back_deg += fmin(angles_deg[AXIS_FLEX], 0);
    }
    Excess excess =
        excess_about(limbs, knuckle, AXIS_FLEX, back_deg,
                     whole_finger_allowance * limit_deg(character, knuckle, AXIS_FLEX, -1));
    excess.way = "and the joints beyond it bend backwards";
    return excess;
}

/* A solver has rolled the upper arm itself, so that alone tells which way is back. */
static Excess excess_of_hinge(const Limbs *limbs, const Hand *hand, const Joint *elbow,
                              const Transform *local)
{
    Vec3 forearm = arm_drive_forearm(limbs->character, hand, local);
    double flex_deg = degrees(vec3_angle_rad(vec3(1, 0, 0), forearm));
    if (-forearm.z > back_of_arm * hypot(forearm.y, forearm.z))
        flex_deg = -flex_deg;
    return excess_about(limbs, elbow, AXIS_FLEX, flex_deg,
                        limit_deg(limbs->character, elbow, AXIS_FLEX, flex_deg));
}

static bool is_knuckle(const Joint *joint)
{
    return joint->role == ROLE_PHALANX && joint->phalanx == 0 && joint->digit != DIGIT_THUMB;
}

/* Most joints are nowhere near a limit, which one set of angles shows. */
static bool may_reach(const Character *character, const Joint *joint, const Transform *local,
                      double least)
{
    double angles_deg[AXIS_COUNT];
    joint_angles(&character->skeleton, joint, local[joint->node].rotation, angles_deg);
    for (JointAxis axis = 0; axis < AXIS_COUNT; axis++)
        if (fabs(angles_deg[axis]) >= least * limit_deg(character, joint, axis, angles_deg[axis]))
            return true;
    return (is_knuckle(joint) || joint->role == ROLE_SHOULDER) && angles_deg[AXIS_FLEX] < 0;
}

Excess joint_excess(const Limbs *limbs, const Limb *limb, const Joint *joint,
                    const Transform *local, Poser poser, double least)
{
    const Character *character = limbs->character;
    Excess worst = {0};
    if (poser == BY_SOLVER && joint->role == ROLE_ELBOW && is_judged(limbs, limb, joint))
        return excess_of_hinge(limbs, limb->hand, joint, local);
    if (!is_judged(limbs, limb, joint) || !may_reach(character, joint, local, least) ||
        !node_is_shown(character, local, joint->node))
        return worst;
    double angles_deg[AXIS_COUNT];
    sure_angles(&character->skeleton, joint, local, angles_deg);
    if (joint->role == ROLE_ELBOW && angles_deg[AXIS_FLEX] < 0 &&
        !elbow_bends_back(character, limb->hand, joint, local))
        angles_deg[AXIS_FLEX] = 0;
    /* Nobody sees how a ball of a hand is twisted. */
    if (joint->role == ROLE_WRIST && limb->hand->finger_count < 2)
        angles_deg[AXIS_TWIST] = 0;
    if (joint->role == ROLE_SHOULDER)
        angles_deg[AXIS_FLEX] =
            shoulder_flex_deg(&character->skeleton, joint, local, angles_deg[AXIS_FLEX]);
    if (is_knuckle(joint) && angles_deg[AXIS_FLEX] < 0)
        worst = excess_of_finger(limbs, limb->hand, joint, local);
    for (JointAxis axis = 0; axis < AXIS_COUNT; axis++) {
        double most_deg = limit_deg(character, joint, axis, angles_deg[axis]);
        if (fabs(angles_deg[axis]) > worst.share * most_deg || worst.share == 0)
            worst = excess_about(limbs, joint, axis, angles_deg[axis], most_deg);
    }
    return worst;
}

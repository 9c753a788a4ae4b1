/* Reaching with an orientation, which gives way to the position when both cannot be had. */
#include "base/memory.h"
#include "suites/arm/ask.h"
#include "suites/arm/draw.h"
#include "suites/arm/miss.h"

/* The scopes of a case's tries at a request that meets its premise. */
static const char *const redraws[] = {NULL, "second", "third", "fourth", "fifth", "sixth"};

static void reaches_legal_poses(Trial *trial, const ArmFixture *arm)
{
    ask_miss_beyond(trial, arm, draw_oriented_request(trial, arm), 0);
}

static void reaches_legal_directions(Trial *trial, const ArmFixture *arm)
{
    Reached reached = ask_reach(trial, arm, draw_oriented_request(trial, arm));
    trial_measure(trial, reached.direction_miss_deg);
}

static void reaches_legal_twists(Trial *trial, const ArmFixture *arm)
{
    Reached reached = ask_reach(trial, arm, draw_oriented_request(trial, arm));
    trial_measure(trial, reached.twist_miss_deg);
}

/* Fingers forward, with the pivot in a box that is 30 by 50 by 50 cm for bones of 59.2 cm. */
static ReachRequest draw_in_box(Trial *trial, const ArmFixture *arm)
{
    static const char *const twists[] = {"palm down", "thumb up", "palm up", "thumb down"};
    const ArmRig *rig = &arm->rig;
    double scale = arm_length_cm(rig) / 59.2;
    ArmEffector effector = draw_effector(trial, arm);
    Affine hand =
        judge_turn(vec3(1, 0, 0), -90.0 * trial_choose(trial, "twist", twists, COUNT_OF(twists)));
    hand.origin.x = trial_draw(trial, "pivot_x_cm", 20 * scale, 50 * scale);
    hand.origin.y = trial_draw(trial, "pivot_y_cm", -25 * scale, 25 * scale);
    hand.origin.z = trial_draw(trial, "pivot_z_cm", -25 * scale, 25 * scale);
    Vec3 target = judge_mirror_point(rig->side, affine_point(&hand, rig->effector_cm[effector]));
    hand = judge_mirror(rig->side, &hand);
    return (ReachRequest){effector, target, true, quat_from_axes(hand.x, hand.y, hand.z)};
}

static void reaches_box(Trial *trial, const ArmFixture *arm)
{
    /* The wrist has no sideways bend, so much of the box has no such pose: draw again. */
    for (size_t i = 0; i < COUNT_OF(redraws); i++) {
        trial_scope(trial, redraws[i]);
        ReachRequest request = draw_in_box(trial, arm);
        if (!range_allows(&arm->rig, &request))
            continue;
        Reached reached = ask_reach(trial, arm, request);
        trial_measure(trial, miss_of_hand_cm(arm, &request, &reached));
        return;
    }
    trial_discard(trial);
}

/* The box's poses may need another elbow than the usual pole gives. */
static const char *lacks_free_elbow(const ArmFixture *arm)
{
    bool wrist_binds = (arm->abilities & SUBJECT_LIMITS) || !(arm->abilities & SUBJECT_ROTATIONS);
    return (arm->abilities & SUBJECT_POLE) && wrist_binds ? "the subject's elbow follows a pole"
                                                          : NULL;
}

static void position_comes_first(Trial *trial, const ArmFixture *arm)
{
    static const char *const targets[] = {"from a pose", "anywhere"};
    bool anywhere = trial_variant(trial, "target", targets, COUNT_OF(targets), false);
    ReachRequest request = {.has_orientation = true};
    if (anywhere) {
        request.effector = draw_effector(trial, arm);
        request.target_cm = draw_point(trial, arm->ranges[request.effector].far_cm);
    } else {
        request = draw_oriented_request(trial, arm);
    }
    request.orientation = draw_orientation(trial);
    ask_miss_beyond(trial, arm, request, anywhere ? miss_known_cm(arm, &request) : 0);
}

/* A legal pose's request, with the orientation turned by `turn_deg`. */
static ReachRequest draw_turned_request(Trial *trial, const ArmFixture *arm, double most_deg,
                                        double *turn_deg)
{
    ReachRequest request = draw_oriented_request(trial, arm);
    *turn_deg = trial_draw(trial, "turn_deg", 0, most_deg);
    Vec3 axis = quat_rotate(draw_orientation(trial), vec3(1, 0, 0));
    request.orientation = quat_mul(quat_about(axis, radians(*turn_deg)), request.orientation);
    return request;
}

/* The drawn pose is on the target too, so the answer must be turned no further than it is. */
static void orientation_comes_nearest(Trial *trial, const ArmFixture *arm)
{
    double turn_deg;
    ReachRequest request = draw_turned_request(trial, arm, 60, &turn_deg);
    Reached reached = ask_reach(trial, arm, request);
    trial_explain(trial,
                  "the hand is turned %.9g deg from what was asked; the drawn pose is on the "
                  "target and turned %.9g deg",
                  reached.turn_miss_deg, turn_deg);
    trial_measure(trial, worse(0, reached.turn_miss_deg - turn_deg));
}

/* Where the wrist would have to bend sideways, neither a limit nor a length is to blame for the
 * miss, and either answer is honest. */
static void turn_is_limited(Trial *trial, const ArmFixture *arm)
{
    /* Only a slight turn is often missed in twist alone, or by just over the stated accuracy. */
    static const char *const turns[] = {"wide", "slight"};
    bool slight = trial_choose(trial, "turn", turns, COUNT_OF(turns));
    for (size_t i = 0; i < COUNT_OF(redraws); i++) {
        trial_scope(trial, redraws[i]);
        double turn_deg;
        ReachRequest request = draw_turned_request(trial, arm, slight ? 2 : 60, &turn_deg);
        if (range_needs_sideways_wrist(&arm->rig, &request))
            continue;
        Reached reached = ask_reach(trial, arm, request);
        double miss_deg = worse(reached.direction_miss_deg, reached.twist_miss_deg);
        double stated_deg = arm->abilities & SUBJECT_STRICT
                                ? REACH_TOLERANCE_DEG
                                : fmax(REACH_TOLERANCE_DEG, arm->accuracy_deg);
        trial_measure(trial, reached.answer.limited ? 0 : worse(0, miss_deg - stated_deg));
        return;
    }
    trial_discard(trial);
}

/* A solver that shares the hand's twist with the forearm may then go either way round. */
static bool is_half_turned(const ArmFixture *arm, const Posture *posture)
{
    const Quat *own = posture->rotations;
    Quat hinged = posture_of_pose(&arm->rig, &posture->pose).rotations[ARM_BONE_FOREARM];
    Affine forearm = judge_rotation(hinged);
    Affine hand = judge_rotation(quat_mul(own[ARM_BONE_FOREARM], own[ARM_BONE_HAND]));
    return posture->is_by_rotations && !(arm->abilities & SUBJECT_STRICT) &&
           judge_turn_between_deg(&forearm, &hand) > 180 - ARM_FLOAT_DEG;
}

static void ignores_quaternion_sign(Trial *trial, const ArmFixture *arm)
{
    static const char *const kinds[] = {"the pose's", "arbitrary"};
    ReachRequest request = draw_oriented_request(trial, arm);
    if (trial_choose(trial, "orientation", kinds, COUNT_OF(kinds)))
        request.orientation = draw_orientation(trial);
    ReachRequest negated = request;
    negated.orientation = quat_scale(request.orientation, -1);
    Reached a = ask_reach(trial, arm, request), b = ask_reach(trial, arm, negated);
    Posture of_a = reached_posture(arm, &a), of_b = reached_posture(arm, &b);
    if (is_half_turned(arm, &of_a) && is_half_turned(arm, &of_b))
        trial_discard(trial);
    else
        trial_measure(trial, judge_posture_gap_deg(&arm->rig, &of_a, &of_b));
}

static void ignores_quaternion_length(Trial *trial, const ArmFixture *arm)
{
    ReachRequest request = draw_oriented_request(trial, arm);
    request.orientation =
        quat_scale(request.orientation, trial_draw(trial, "quaternion_length", 0.25, 4));
    Reached reached = ask_reach(trial, arm, request);
    trial_measure(trial, miss_of_hand_cm(arm, &request, &reached));
}

const ArmProperty arm_reach_orientation_properties[] = {
    {{"arm.reach.legal_poses",
      "Asked for the position and orientation of a legal pose, the solver hits the position.", "cm",
      ARM_EXACT_CM, ARM_COVERING_CASES},
     reaches_legal_poses,
     SUBJECT_ORIENTATION,
     .accuracies = 1},
    {{"arm.reach.direction", "Asked for what a legal pose reaches, the hand points the same way.",
      "deg", ARM_EXACT_DEG},
     reaches_legal_directions,
     SUBJECT_ORIENTATION,
     .accuracies = 1},
    {{"arm.reach.twist", "Asked for what a legal pose reaches, the hand has the same twist.", "deg",
      ARM_EXACT_DEG},
     reaches_legal_twists,
     SUBJECT_ORIENTATION,
     .accuracies = 1},
    {{"arm.reach.box",
      "In a box before the shoulder, fingers point forward at four twists wherever the limits "
      "allow.",
      "cm", ARM_EXACT_CM},
     reaches_box,
     SUBJECT_ORIENTATION,
     .accuracies = 1,
     .lack = lacks_free_elbow},
    {{"arm.reach.position_first",
      "However impossible the orientation, no legal pose comes nearer to the position.", "cm",
      ARM_EXACT_CM},
     position_comes_first,
     SUBJECT_ORIENTATION | SUBJECT_STRICT},
    {{"arm.reach.nearest_orientation",
      "No legal pose on the target is nearer to the orientation asked for.", "deg",
      REACH_TOLERANCE_DEG},
     orientation_comes_nearest,
     SUBJECT_ORIENTATION | SUBJECT_STRICT},
    {{"arm.reach.turn_is_limited",
      "An answer whose direction or twist is out by more than the stated 0.1 degrees is reported "
      "as limited.",
      "deg", ARM_EXACT_DEG},
     turn_is_limited,
     SUBJECT_ORIENTATION | SUBJECT_LIMITED},
    {{"arm.reach.quaternion_sign", "The orientations q and -q get one answer.", "deg",
      ARM_EXACT_DEG},
     ignores_quaternion_sign,
     SUBJECT_ORIENTATION,
     .accuracies = 1},
    {{"arm.reach.quaternion_length",
      "An orientation is reached whatever the length of its quaternion.", "cm", ARM_EXACT_CM},
     ignores_quaternion_length,
     SUBJECT_ORIENTATION | SUBJECT_STRICT},
    {{0}},
};

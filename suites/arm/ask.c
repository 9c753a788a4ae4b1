#include "suites/arm/ask.h"

#include <assert.h>
#include <setjmp.h>
#include <string.h>

#include "arm/natural.h"
#include "base/memory.h"
#include "suites/arm/evidence.h"

/* A worker runs one case at a time. */
static jmp_buf case_end;

void run_property(Trial *trial, const ArmFixture *arm, const ArmProperty *definition)
{
    if (setjmp(case_end) == 0)
        definition->check(trial, arm);
}

void end_case(void)
{
    longjmp(case_end, 1);
}

const char *lacks_frames(const ArmFixture *arm)
{
    return arm->abilities & SUBJECT_FRAMES ? NULL : "two points do not show the roll of a bone";
}

bool try_ask(Trial *trial, const ArmFixture *arm, const Operation *operation, const void *request,
             void *answer)
{
    assert(arm->abilities & operation->ability); /* or the property's `needs` leave it out */
    Error error;
    if (subject_ask(arm->subject, operation, request, answer, &error))
        return true;
    trial_fault(trial, "the subject gave no answer: %s", error.message);
    return false;
}

void ask(Trial *trial, const ArmFixture *arm, const Operation *operation, const void *request,
         void *answer)
{
    if (!try_ask(trial, arm, operation, request, answer))
        end_case();
}

void explain_stderr_log(Trial *trial, const Subject *subject)
{
    if (!trial_explaining(trial) || !trial_failed(trial) || !subject->driver->stderr_log)
        return;
    const char *line = subject->driver->stderr_log(subject);
    if (*line)
        trial_explain(trial, "on stderr:");
    for (int length; *line; line += length + 1) {
        length = (int)strcspn(line, "\n");
        trial_explain(trial, "| %.*s", length, line);
    }
}

void explain_pose(Trial *trial, const char *label, const ArmPose *pose)
{
    if (!trial_explaining(trial))
        return;
    trial_explain(trial,
                  "%s: shoulder yaw %.9g, pitch %.9g, roll %.9g; elbow %.9g; wrist roll %.9g, "
                  "flex %.9g deg",
                  label, pose->shoulder_yaw_deg, pose->shoulder_pitch_deg, pose->shoulder_roll_deg,
                  pose->elbow_flex_deg, pose->wrist_roll_deg, pose->wrist_flex_deg);
    const double *curl = pose->finger_curl;
    double rest = vec3_length(pose->shoulder_shift_cm);
    for (int finger = 0; finger < ARM_FINGER_COUNT; finger++)
        rest += fabs(curl[finger]);
    if (rest != 0)
        trial_explain(trial, "  with curls %.6g %.6g %.6g %.6g %.6g and shift " POINT " cm",
                      curl[0], curl[1], curl[2], curl[3], curl[4], XYZ(pose->shoulder_shift_cm));
}

static void explain_rotations(Trial *trial, const char *label, const Quat rotations[ARM_BONE_COUNT])
{
    Text said = {0};
    for (int bone = 0; bone < ARM_BONE_COUNT; bone++)
        text_addf(&said, ", %s (%.6g, %.6g, %.6g, %.6g)", arm_bone_names[bone],
                  XYZ(rotations[bone]), rotations[bone].w);
    trial_explain(trial, "%s:%s", label, said.data + 1);
    text_free(&said);
}

static void explain_request(Trial *trial, const ArmFixture *arm, const ReachRequest *request)
{
    trial_explain(trial, "request: %s to " POINT " cm, %.9g cm from the shoulder",
                  arm_effector_names[request->effector], XYZ(request->target_cm),
                  vec3_length(request->target_cm));
    Axes axes = arm->subject->terms.axes;
    Vec3 sent = axes_send_point(axes, request->target_cm);
    if (axes != AXES_UNREAL)
        trial_explain(trial, "  sent as " POINT " in the axes of %s", XYZ(sent), axes_names[axes]);
    Vec3 pole_cm = natural_pole_for(&arm->rig, request);
    Posture start = request->start ? *request->start : natural_start(&arm->rig);
    if (arm->abilities & SUBJECT_POLE)
        trial_explain(trial, "  with its pole at " POINT " cm", XYZ(pole_cm));
    if (arm->abilities & SUBJECT_START)
        trial_explain(trial, "  starting with the elbow at " POINT " and the hand at " POINT " cm",
                      XYZ(start.elbow_cm), XYZ(start.hand_cm));
    if (!request->has_orientation)
        return;
    Quat q = request->orientation;
    Vec3 direction = judge_rotation(q).x;
    trial_explain(trial, "  with orientation (%.9g, %.9g, %.9g, %.9g), pointing along " POINT, q.x,
                  q.y, q.z, q.w, XYZ(direction));
}

/* Two bones that are wrong by the same well-known factor point to the adapter, not the solver. */
static void explain_units(Trial *trial, const ArmRig *rig, const ReachAnswer *answer)
{
    static const struct {
        const char *name;
        double cm;
    } units[] = {{"metres", 100}, {"millimetres", 0.1}, {"inches", 2.54}};
    double upper = vec3_length(answer->elbow_cm);
    double lower = vec3_distance(answer->elbow_cm, answer->hand_cm);
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (fabs(upper * units[i].cm / arm_upper_cm(rig) - 1) < 0.2 &&
            fabs(lower * units[i].cm / arm_lower_cm(rig) - 1) < 0.2)
            trial_explain(trial,
                          "  its bones are %.3g and %.3g long, as if in %s; targets and answers "
                          "are in centimetres, unless it declares `axes`",
                          upper, lower, units[i].name);
}

static void explain_answer(Trial *trial, const ArmFixture *arm, const ReachRequest *request,
                           const Reached *reached)
{
    const ReachAnswer *answer = &reached->answer;
    if (arm->abilities & SUBJECT_JOINTS) {
        explain_pose(trial, "answer", &answer->pose);
    } else if (arm->abilities & SUBJECT_ROTATIONS) {
        explain_rotations(trial, "answer", answer->rotations);
        trial_explain(trial, "  which put the elbow at " POINT " cm", XYZ(reached->arm.elbow_cm));
    } else {
        trial_explain(trial, "answer: elbow at " POINT ", hand at " POINT " cm",
                      XYZ(answer->elbow_cm), XYZ(answer->hand_cm));
        explain_units(trial, &arm->rig, answer);
    }
    Text said = {0};
    if (arm->abilities & SUBJECT_REACHABLE)
        text_addf(&said, ", %s", answer->reachable ? "reachable" : "unreachable");
    if (arm->abilities & SUBJECT_LIMITED)
        text_addf(&said, ", %s", answer->limited ? "limited" : "not limited");
    if (arm->abilities & SUBJECT_ERROR)
        text_addf(&said, ", error %.9g cm", answer->error_cm);
    if (request->has_orientation && (arm->abilities & SUBJECT_ANGLE_ERRORS))
        text_addf(&said, ", direction error %.9g deg, twist error %.9g deg",
                  answer->hand_dir_error_deg, answer->twist_error_deg);
    if (said.length)
        trial_explain(trial, "  reported as%s", said.data + 1);
    text_free(&said);
    trial_explain(trial, "measured: %s at " POINT " cm, a miss of %.9g cm",
                  arm_effector_names[request->effector], XYZ(reached->effector_cm),
                  reached->miss_cm);
    if (request->has_orientation)
        trial_explain(trial, "  and of %.9g deg in direction and %.9g deg in twist",
                      reached->direction_miss_deg, reached->twist_miss_deg);
}

static void judge_orientation(const ReachRequest *request, Reached *reached)
{
    Affine asked = judge_rotation(request->orientation);
    const Affine *hand = &reached->arm.hand;
    reached->direction_miss_deg = degrees(vec3_angle_rad(asked.x, hand->x));
    reached->twist_miss_deg = fabs(judge_twist_between_deg(&asked, hand));
    reached->turn_miss_deg = judge_turn_between_deg(&asked, hand);
}

void expect_unit_rotations(Trial *trial, const Quat rotations[ARM_BONE_COUNT])
{
    for (int bone = 0; bone < ARM_BONE_COUNT; bone++) {
        double length = sqrt(quat_dot(rotations[bone], rotations[bone]));
        if (!(fabs(length - 1) > 0.01))
            continue;
        evidence_caption(trial, "as an engine draws it: the %s's quaternion has length %.2g",
                         arm_bone_names[bone], length);
        trial_fail(trial, "the rotation of the %s has length %.4g; normalise it",
                   arm_bone_names[bone], length);
    }
}

Reached ask_reach_quietly(Trial *trial, const ArmFixture *arm, ReachRequest request)
{
    const ArmRig *rig = &arm->rig;
    Reached reached = {0};
    trial_locate(trial, XYZ(request.target_cm));
    ask(trial, arm, &reach_operation, &request, &reached.answer);
    if (arm->abilities & SUBJECT_JOINTS) {
        /* A subject that moved its shoulder could reach anything. */
        if (vec3_distance(reached.answer.pose.shoulder_shift_cm, request.shoulder_shift_cm) >
            arm->tolerance_cm)
            trial_fail(trial, "the subject shifted the shoulder");
        reached.arm = judge_arm(rig, &reached.answer.pose);
        reached.effector_cm = judge_effector_cm(rig, &reached.arm.hand, request.effector);
    } else if (arm->abilities & SUBJECT_ROTATIONS) {
        Affine bones[ARM_BONE_COUNT];
        reached.answer.pose.shoulder_shift_cm = request.shoulder_shift_cm;
        judge_bones(rig, reached.answer.rotations, request.shoulder_shift_cm, bones);
        reached.arm = (JudgedArm){bones[ARM_BONE_FOREARM].origin, bones[ARM_BONE_HAND]};
        reached.effector_cm = judge_effector_cm(rig, &reached.arm.hand, request.effector);
    } else {
        reached.arm.elbow_cm = reached.answer.elbow_cm;
        reached.effector_cm = reached.arm.hand.origin = reached.answer.hand_cm;
    }
    reached.miss_cm = vec3_distance(reached.effector_cm, request.target_cm);
    if (request.has_orientation)
        judge_orientation(&request, &reached);
    return reached;
}

bool try_reach(Trial *trial, const ArmFixture *arm, ReachRequest request, Reached *reached)
{
    if (setjmp(case_end))
        return false;
    *reached = ask_reach_quietly(trial, arm, request);
    return true;
}

Reached ask_reach(Trial *trial, const ArmFixture *arm, ReachRequest request)
{
    if (trial_explaining(trial))
        explain_request(trial, arm, &request);
    Reached reached = ask_reach_quietly(trial, arm, request);
    if (trial_explaining(trial))
        explain_answer(trial, arm, &request, &reached);
    evidence_note_reach(trial, arm, &request, &reached);
    return reached;
}

void explain_reach(Trial *trial, const ArmFixture *arm, const ReachRequest *request,
                   const Reached *reached)
{
    if (!trial_explaining(trial))
        return;
    explain_request(trial, arm, request);
    explain_answer(trial, arm, request, reached);
    evidence_note_reach(trial, arm, request, reached);
}

Posture reached_posture(const ArmFixture *arm, const Reached *reached)
{
    const ArmRig *rig = &arm->rig;
    const ReachAnswer *answer = &reached->answer;
    if (arm->abilities & SUBJECT_JOINTS)
        return posture_of_pose(rig, &answer->pose);
    if (arm->abilities & SUBJECT_ROTATIONS)
        return posture_of_rotations(rig, answer->rotations, &answer->pose);
    return posture_of_points(rig, answer->elbow_cm, answer->hand_cm,
                             natural_bend(rig->side, answer->hand_cm));
}

void reached_bones(const ArmFixture *arm, const Reached *reached, Affine bones[ARM_BONE_COUNT])
{
    Posture posture = reached_posture(arm, reached);
    judge_bones(&arm->rig, posture.rotations, posture.pose.shoulder_shift_cm, bones);
}

/* An effector off the forearm's line gets a little further if the wrist bends to line it up. */
static double wrist_gain_cm(const ArmRig *rig, ArmEffector effector)
{
    double full_cm =
        arm_upper_cm(rig) + arm_lower_cm(rig) + vec3_length(rig->effector_cm[effector]);
    return range_free_miss_cm(rig, effector, vec3(full_cm, 0, 0));
}

/* At worst it stops where it begins to soften. A hand that is told how to turn adds no reach. */
double ask_shortfall_cm(const ArmFixture *arm, const ReachRequest *request)
{
    if (arm->abilities & SUBJECT_STRICT)
        return 0;
    const ArmRig *rig = &arm->rig;
    Vec3 offset_cm = judge_mirror_point(rig->side, rig->effector_cm[request->effector]);
    Vec3 goal_cm =
        vec3_sub(request->target_cm, judge_mirror_point(rig->side, request->shoulder_shift_cm));
    double full_cm = arm_upper_cm(rig) + arm_lower_cm(rig), stiff_cm = 0;
    if (request->has_orientation) {
        Affine hand = judge_rotation(request->orientation);
        goal_cm = vec3_sub(goal_cm, affine_vector(&hand, offset_cm));
    } else {
        double gain_cm = wrist_gain_cm(rig, request->effector);
        double past_cm = vec3_length(goal_cm) - arm->ranges[request->effector].far_cm;
        stiff_cm = clamp(past_cm + gain_cm, 0, gain_cm);
        full_cm += vec3_length(offset_cm);
    }
    return fmax(stiff_cm, fmin(vec3_length(goal_cm), full_cm) - arm->soft_from * full_cm);
}

/* An iterative solver stops when the miss is within its accuracy, as single precision has it. */
static double less_rounding_cm(const ArmFixture *arm, double miss_cm)
{
    bool is_rounding = !(arm->abilities & SUBJECT_STRICT) && miss_cm > arm->accuracy_cm &&
                       miss_cm <= arm->accuracy_cm + fmin(ARM_FLOAT_CM, arm->accuracy_cm);
    return is_rounding ? arm->accuracy_cm : worse(0, miss_cm);
}

/* The nearest that the limits let the effector come to the shoulder, on a straight wrist too. */
static double folded_within_limits_cm(const ArmFixture *arm, ArmEffector effector)
{
    ArmPose folded = {.elbow_flex_deg = arm->rig.limits.elbow_flex_deg.max};
    return fmax(arm->ranges[effector].near_cm,
                vec3_length(range_on_upper_arm(&arm->rig, &folded, effector)));
}

/* Finding the very nearest pose is a habit of the built-in core. Any solver must hit what it can
 * and point at what is too far, but may clamp in its own way where a limit or a fold stops it. */
static double allowed_if_not_strict_cm(const ArmFixture *arm, const ReachRequest *request,
                                       double least_cm)
{
    const double clamping_factor = 3;
    const ArmRig *rig = &arm->rig;
    const EffectorRange *range = &arm->ranges[request->effector];
    bool limited = arm->abilities & SUBJECT_LIMITS;
    double distance_cm = vec3_length(request->target_cm);
    double folded_cm = limited ? folded_within_limits_cm(arm, request->effector)
                               : range_free_miss_cm(rig, request->effector, vec3(0, 0, 0));
    if (distance_cm < folded_cm + REACH_TOLERANCE_CM)
        return INFINITY;
    /* The usual pole may ask for an elbow that the limits forbid. */
    if (limited && (arm->abilities & SUBJECT_POLE) && vec3_length(request->pole_cm) == 0 &&
        !range_allows_any_elbow(rig, request->target_cm))
        return INFINITY;
    bool is_blocked = limited && least_cm > fmax(0, distance_cm - range->far_cm) + ARM_FLOAT_CM;
    return (is_blocked ? clamping_factor : 1) * least_cm + ask_shortfall_cm(arm, request);
}

void ask_miss_beyond(Trial *trial, const ArmFixture *arm, ReachRequest request, double allowed_cm)
{
    Reached reached = ask_reach(trial, arm, request);
    bool limited = arm->abilities & SUBJECT_LIMITS;
    if (!limited)
        allowed_cm =
            fmin(allowed_cm, range_free_miss_cm(&arm->rig, request.effector, request.target_cm));
    trial_explain(trial, "%s comes within %.9g cm",
                  limited ? "a legal pose" : "an arm without limits", allowed_cm);
    if (!(arm->abilities & SUBJECT_STRICT))
        allowed_cm = allowed_if_not_strict_cm(arm, &request, allowed_cm);
    trial_measure(trial, less_rounding_cm(arm, reached.miss_cm - allowed_cm));
    /* A larger miss is no habit. */
    if (trial_explaining(trial) && trial_failed(trial) && !(arm->abilities & SUBJECT_STRICT) &&
        reached.miss_cm - allowed_cm < 0.05 * (arm_upper_cm(&arm->rig) + arm_lower_cm(&arm->rig)))
        trial_explain(trial, "if it is iterative, declare its `accuracy`; if it holds back from "
                             "full reach, `soft_from`");
}

double ask_known_miss_cm(const ArmFixture *arm, const ReachRequest *request)
{
    const ArmRig *rig = &arm->rig;
    ArmEffector effector = request->effector;
    if (effector == ARM_PIVOT)
        return range_pivot_miss_cm(rig, request->target_cm);
    Vec3 local =
        range_at_distance(rig, &arm->ranges[effector], effector, vec3_length(request->target_cm));
    return range_miss_cm(rig, local, request->target_cm);
}

double ask_hand_miss_cm(const ArmFixture *arm, const ReachRequest *request, const Reached *reached)
{
    double lever_cm = vec3_length(arm->rig.effector_cm[ARM_FINGERTIP]);
    return worse(less_rounding_cm(arm, reached->miss_cm - ask_shortfall_cm(arm, request)),
                 lever_cm * radians(reached->turn_miss_deg - arm->accuracy_deg));
}

double ask_stated_cm(const ArmFixture *arm)
{
    return arm->abilities & SUBJECT_STRICT ? REACH_TOLERANCE_CM
                                           : fmax(REACH_TOLERANCE_CM, arm->accuracy_cm);
}

bool ask_is_on_edge(const ArmFixture *arm, ArmEffector effector, double distance_cm)
{
    const EffectorRange *range = &arm->ranges[effector];
    ArmRange inner = {range->near_cm + arm->tolerance_cm, range->far_cm - arm->tolerance_cm};
    return judge_outside(distance_cm, inner) > 0;
}

static Affine judged_frame(const ArmFrame *frame, Vec3 scale)
{
    Affine turn = judge_rotation(frame->rotation);
    return (Affine){vec3_scale(turn.x, scale.x), vec3_scale(turn.y, scale.y),
                    vec3_scale(turn.z, scale.z), frame->origin_cm};
}

Placed ask_forward(Trial *trial, const ArmFixture *arm, ArmSide side, ArmPose pose)
{
    explain_pose(trial, side == ARM_LEFT ? "left arm" : "right arm", &pose);
    evidence_note_pose(trial, side, &pose);
    ArmPlacement placement = {0};
    ask(trial, arm, &forward_operation, &(ForwardRequest){side, pose}, &placement);
    Placed placed;
    for (int part = 0; part < ARM_PART_COUNT; part++) {
        const ArmPlacedBox *box = &placement.boxes[part];
        placed.parts[part] = judged_frame(&placement.parts[part], vec3(1, 1, 1));
        placed.boxes[part] = judged_frame(&box->frame, box->half_cm);
    }
    placed.boxes[ARM_ROOT] = (Affine){.origin = placed.parts[ARM_ROOT].origin};
    for (int finger = 0; finger < ARM_FINGER_COUNT; finger++)
        placed.tip_cm[finger] = placement.tip_cm[finger];
    return placed;
}

static void explain_blend(Trial *trial, const BlendRequest *request)
{
    double time_s = 0, retarget_s = 0;
    for (int step = 0; step < request->step_count; step++) {
        time_s += request->steps_s[step];
        if (step < request->retarget_after)
            retarget_s = time_s;
    }
    trial_explain(trial, "request: a blend of %.9g s, after %.9g s in %d step%s",
                  request->duration_s, time_s, request->step_count,
                  request->step_count == 1 ? "" : "s");
    if (request->retargets)
        trial_explain(trial, "  retargeted at %.9g s, to take %.9g s more", retarget_s,
                      request->retarget_duration_s);
}

static ArmPose ask_pose(Trial *trial, const ArmFixture *arm, const Operation *operation,
                        const void *request, const char *label)
{
    ArmPose pose = {0};
    ask(trial, arm, operation, request, &pose);
    explain_pose(trial, label, &pose);
    evidence_note_pose(trial, arm->rig.side, &pose);
    return pose;
}

Posture ask_blend_quietly(Trial *trial, const ArmFixture *arm, const BlendRequest *request)
{
    Posture posture = {0};
    ask(trial, arm, &blend_operation, request, &posture);
    if (posture.is_by_rotations)
        expect_unit_rotations(trial, posture.rotations);
    return posture;
}

void explain_blended(Trial *trial, const ArmFixture *arm, const char *label, const Posture *posture)
{
    if (posture->is_by_rotations && trial_explaining(trial))
        explain_rotations(trial, label, posture->rotations);
    else
        explain_pose(trial, label, &posture->pose);
    evidence_note_posture(trial, arm->rig.side, posture);
}

Posture ask_blend(Trial *trial, const ArmFixture *arm, const BlendRequest *request)
{
    if (trial_explaining(trial))
        explain_blend(trial, request);
    Posture posture = ask_blend_quietly(trial, arm, request);
    explain_blended(trial, arm, "answer", &posture);
    return posture;
}

ArmPose ask_recipe(Trial *trial, const ArmFixture *arm, const ArmRecipe *recipe)
{
    trial_explain(trial, "recipe: pivot at " POINT " cm, elbow out %.9g deg", XYZ(recipe->pivot_cm),
                  recipe->elbow_out_deg);
    return ask_pose(trial, arm, &recipe_operation, recipe, "answer");
}

ArmPose ask_named_pose(Trial *trial, const ArmFixture *arm, ArmPoseName name)
{
    return ask_pose(trial, arm, &named_pose_operation, &name, arm_pose_names[name]);
}

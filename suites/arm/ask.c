#include "suites/arm/ask.h"

#include <assert.h>
#include <setjmp.h>
#include <string.h>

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

static void explain_request(Trial *trial, const ReachRequest *request)
{
    trial_explain(trial, "request: %s to " POINT " cm, %.9g cm from the shoulder",
                  arm_effector_names[request->effector], XYZ(request->target_cm),
                  vec3_length(request->target_cm));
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
                          "are in centimetres",
                          upper, lower, units[i].name);
}

static void explain_answer(Trial *trial, const ArmFixture *arm, const ReachRequest *request,
                           const Reached *reached)
{
    const ReachAnswer *answer = &reached->answer;
    if (arm->abilities & SUBJECT_JOINTS) {
        explain_pose(trial, "answer", &answer->pose);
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

/* The twist is what is left about X once the directions are brought together the shortest way. */
static void judge_orientation(const ReachRequest *request, Reached *reached)
{
    Affine asked = judge_rotation(request->orientation);
    const Affine *hand = &reached->arm.hand;
    double sine = vec3_dot(asked.z, hand->y) - vec3_dot(asked.y, hand->z);
    double cosine = vec3_dot(asked.y, hand->y) + vec3_dot(asked.z, hand->z);
    reached->direction_miss_deg = degrees(vec3_angle_rad(asked.x, hand->x));
    reached->twist_miss_deg = fabs(degrees(atan2(sine, cosine)));
    reached->turn_miss_deg = judge_turn_between_deg(&asked, hand);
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
    } else {
        reached.arm.elbow_cm = reached.answer.elbow_cm;
        reached.effector_cm = reached.arm.hand.origin = reached.answer.hand_cm;
    }
    reached.miss_cm = vec3_distance(reached.effector_cm, request.target_cm);
    if (request.has_orientation)
        judge_orientation(&request, &reached);
    return reached;
}

Reached ask_reach(Trial *trial, const ArmFixture *arm, ReachRequest request)
{
    if (trial_explaining(trial))
        explain_request(trial, &request);
    Reached reached = ask_reach_quietly(trial, arm, request);
    if (trial_explaining(trial))
        explain_answer(trial, arm, &request, &reached);
    evidence_note_reach(trial, arm, &request, &reached);
    return reached;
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
    trial_measure(trial, worse(0, reached.miss_cm - allowed_cm));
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

double ask_hand_miss_cm(const ArmFixture *arm, const Reached *reached)
{
    double lever_cm = vec3_length(arm->rig.effector_cm[ARM_FINGERTIP]);
    return worse(reached->miss_cm, lever_cm * radians(reached->turn_miss_deg - arm->tolerance_deg));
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

ArmPose ask_blend(Trial *trial, const ArmFixture *arm, const BlendRequest *request)
{
    if (trial_explaining(trial))
        explain_blend(trial, request);
    return ask_pose(trial, arm, &blend_operation, request, "answer");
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

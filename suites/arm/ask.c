#include "suites/arm/ask.h"

#include <assert.h>
#include <setjmp.h>

#include "arm/natural.h"
#include "suites/arm/evidence.h"
#include "suites/arm/explain.h"
#include "suites/arm/film.h"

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

JudgedArm answered_arm(const ArmRig *rig, unsigned abilities, const ReachAnswer *answer)
{
    if (abilities & SUBJECT_JOINTS)
        return judge_arm(rig, &answer->pose);
    if (!(abilities & SUBJECT_ROTATIONS))
        return (JudgedArm){answer->elbow_cm, {.origin = answer->hand_cm}};
    Affine bones[ARM_BONE_COUNT];
    judge_bones(rig, answer->rotations, answer->pose.shoulder_shift_cm, bones);
    return (JudgedArm){bones[ARM_BONE_FOREARM].origin, bones[ARM_BONE_HAND]};
}

Reached reached_of(const ArmFixture *arm, const ReachRequest *request, const ReachAnswer *answer)
{
    const ArmRig *rig = &arm->rig;
    Reached reached = {*answer};
    if ((arm->abilities & SUBJECT_FRAMES) == SUBJECT_ROTATIONS)
        reached.answer.pose.shoulder_shift_cm = request->shoulder_shift_cm;
    reached.arm = answered_arm(rig, arm->abilities, &reached.answer);
    reached.effector_cm = arm->abilities & SUBJECT_FRAMES
                              ? judge_effector_cm(rig, &reached.arm.hand, request->effector)
                              : reached.answer.hand_cm;
    reached.miss_cm = vec3_distance(reached.effector_cm, request->target_cm);
    if (request->has_orientation)
        judge_orientation(request, &reached);
    return reached;
}

Reached ask_reach_quietly(Trial *trial, const ArmFixture *arm, ReachRequest request)
{
    ReachAnswer answer = {0};
    trial_locate(trial, XYZ(request.target_cm));
    ask(trial, arm, &reach_operation, &request, &answer);
    /* A subject that moved its shoulder could reach anything. */
    if ((arm->abilities & SUBJECT_JOINTS) &&
        vec3_distance(answer.pose.shoulder_shift_cm, request.shoulder_shift_cm) > arm->tolerance_cm)
        trial_fail(trial, "the subject shifted the shoulder");
    return reached_of(arm, &request, &answer);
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

Posture ask_blend(Trial *trial, const ArmFixture *arm, const BlendRequest *request)
{
    if (trial_explaining(trial))
        explain_blend(trial, request);
    film_blend(trial, request, NAN);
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

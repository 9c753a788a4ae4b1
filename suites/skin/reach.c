#include "suites/skin/reach.h"

#include "arm/natural.h"
#include "base/memory.h"
#include "skin/faults/wringing.h"
#include "skin/pose/arm_drive.h"
#include "suites/arm/ask.h"
#include "suites/arm/evidence.h"
#include "suites/arm/explain.h"
#include "suites/skin/judge.h"
#include "suites/skin/reach_targets.h"

/* Of the arm's length. An answer that suits other bones by this much more was made for them. */
static const double plain_misfit = 0.02;

typedef struct Exchange {
    const ArmFixture *arm;
    const ReachTarget *target;
    ReachRequest request;
    Reached reached;
    Posture posture;
} Exchange;

const Hand *reach_hand(const Character *character, HandSide side)
{
    FOR_EACH (const Hand, hand, character->hands.items, character->hands.count)
        if (hand_has_whole_arm(hand) && (!side || hand->side == side))
            return hand;
    return NULL;
}

static const Hand *draw_hand(Trial *trial, const Character *character)
{
    static const char *const labels[] = {"right", "left"};
    const Hand *right = reach_hand(character, HAND_RIGHT), *left = reach_hand(character, HAND_LEFT);
    if (right && left)
        return trial_choose(trial, "arm", labels, 2) ? left : right;
    trial_choose(trial, "arm", labels + (left != NULL), 1);
    return reach_hand(character, HAND_SIDE_UNKNOWN);
}

static bool is_finite(const Posture *posture)
{
    double sum = 0;
    FOR_EACH (const Quat, rotation, posture->rotations, ARM_BONE_COUNT)
        sum += quat_dot(*rotation, *rotation);
    return isfinite(sum) && vec3_is_finite(posture->hand_cm);
}

/* Gives false if the case has failed for want of a pose. */
static bool ask_for(Trial *trial, const ArmFixture *arm, const ReachTarget *target, Exchange *it)
{
    *it = (Exchange){arm, target, reach_target_request(arm, target)};
    if (!try_reach(trial, arm, it->request, &it->reached))
        return false;
    it->posture = reached_posture(arm, &it->reached);
    if (!is_finite(&it->posture) || !isfinite(it->reached.miss_cm))
        trial_fail(trial, "the subject's answer is not finite");
    return !trial_failed(trial);
}

/* How much further than it must the answer misses, were it that rig's. */
static double misfit_cm(const ArmRig *rig, const Exchange *it)
{
    Affine bones[ARM_BONE_COUNT];
    const ReachRequest *request = &it->request;
    judge_bones(rig, it->posture.rotations, request->shoulder_shift_cm, bones);
    Vec3 effector_cm = judge_effector_cm(rig, &bones[ARM_BONE_HAND], request->effector);
    return vec3_distance(effector_cm, request->target_cm) -
           range_free_miss_cm(rig, request->effector, request->target_cm);
}

/* A solver may have the run's lengths built in, and not say so. It would fold up for every target
 * of a small body, so it is asked again at its own scale. */
static bool ask_solver(Trial *trial, const Reacher *reacher, const ReachTarget *target,
                       Exchange *it)
{
    const ArmRig *offered = &reacher->arm->rig;
    if (!ask_for(trial, reacher->arm, target, it))
        return false;
    double slack_cm = plain_misfit * arm_length_cm(offered);
    return !reacher->usual ||
           misfit_cm(&reacher->usual->rig, it) + slack_cm > misfit_cm(offered, it) ||
           ask_for(trial, reacher->usual, target, it);
}

void reach_pose_arms(const Character *character, HandSide side, const ArmRig *rig,
                     const Posture *posture, bool spares_shoulder, Posed *posed)
{
    const Quat *own = posture->rotations;
    Quat forearm = quat_mul(own[ARM_BONE_UPPER], own[ARM_BONE_FOREARM]);
    BoneTurns turns = {arm_mirror_rotation(rig->side, own[ARM_BONE_UPPER]),
                       arm_mirror_rotation(rig->side, forearm),
                       arm_mirror_rotation(rig->side, quat_mul(forearm, own[ARM_BONE_HAND]))};
    posed_reset(posed, character);
    FOR_EACH (const Hand, hand, character->hands.items, character->hands.count) {
        if (!hand_has_whole_arm(hand) || hand->side != side)
            continue;
        arm_drive_apply(character, hand, &turns, posed->local);
        int shoulder = character->joints[hand->arm.shoulder].node;
        if (spares_shoulder)
            posed->local[shoulder] = character->skeleton.rest[shoulder];
    }
}

/* The limits on stretch are meant for the elbow's range, so the skin is folded no further. The
 * joints are judged on the whole fold. */
static double spared_fold_deg(const Check *check, const Hand *hand, const Posture *posture)
{
    const SkinFixture *skin = check->fixture;
    const CheckRow *row = check->definition;
    const Joint *elbow = &skin->character->joints[hand->arm.elbow];
    double most_deg = joint_rest_deg(elbow, AXIS_FLEX) + elbow->ranges[AXIS_FLEX].high_deg;
    bool judges_skin = row->skin != sweep_update_joints;
    return judges_skin ? fmax(0, posture->pose.elbow_flex_deg - most_deg) : 0;
}

static void pose_for_check(const Check *check, const Hand *hand, const Exchange *it,
                           Posture posture, Posed *posed)
{
    const SkinFixture *skin = check->fixture;
    const Vec3 along = {1, 0, 0};
    Quat *forearm = &posture.rotations[ARM_BONE_FOREARM];
    Vec3 back = vec3_cross(quat_rotate(quat_normalise(*forearm), along), along);
    double spared_rad = radians(spared_fold_deg(check, hand, &posture));
    *forearm = quat_mul(quat_about(vec3_unit_or(back, vec3(0, 1, 0)), spared_rad), *forearm);
    if (it->target->spares_wrist)
        posture.rotations[ARM_BONE_HAND] = quat_identity();
    reach_pose_arms(skin->character, hand->side, &it->arm->rig, &posture,
                    it->target->spares_shoulder, posed);
}

/* It lies from the body's wrist as it does from the solver's, whose bones may be others. */
static Vec3 target_on_body(const Character *character, const Hand *hand, const Exchange *it,
                           const Posed *posed)
{
    const ArmRig *rig = &it->arm->rig;
    int node = hand->joints[0].node;
    Affine space = arm_drive_space(character, hand);
    Affine to_node = affine_inverse(&character->body->rest_world[node]);
    Vec3 wrist_cm =
        affine_point(&posed->world[node], affine_point(&to_node, hand->joints[0].origin_cm));
    Vec3 beyond_cm =
        arm_mirror_point(rig->side, vec3_sub(it->request.target_cm, it->posture.hand_cm));
    double scale = (vec3_length(arm_drive_upper_cm(character, hand)) +
                    vec3_length(arm_drive_lower_cm(character, hand))) /
                   arm_length_cm(rig);
    return vec3_add_scaled(wrist_cm, affine_vector(&space, beyond_cm), scale);
}

/* Poses the natural arm too, which tells whether the solver or the skin is to blame. */
static Reaching describe(const Check *check, const Hand *hand, const Exchange *it,
                         const Posed *posed)
{
    const SkinFixture *skin = check->fixture;
    const Character *character = skin->character;
    Reaching reach = {hand, .target_cm = target_on_body(character, hand, it, posed), skin->named};
    Vec3 asked_cm = it->request.target_cm;
    text_put(reach.target, sizeof reach.target, "(%.1f, %.1f, %.1f) cm", XYZ(asked_cm));
    const ArmRig *rig = &it->arm->rig;
    Vec3 hand_cm = it->posture.hand_cm;
    Posture natural = natural_posture(rig, hand_cm, natural_bend(rig->side, hand_cm));
    pose_for_check(check, hand, it, natural, skin->named);
    posed_update(skin->named, character);
    Findings findings =
        skin_inspect(check->definition,
                     (Inspection){skin->inspector, IN_REACH, skin->named, .measure_only = true});
    reach.natural_passes = !findings.failed;
    findings_free(&findings);
    return reach;
}

static void explain_exchange(const Check *check, Trial *trial, const Hand *hand, const Exchange *it)
{
    const ArmRig *rig = &it->arm->rig;
    trial_explain(trial, "the solver's %s arm, of %.4g + %.4g cm, moves the body's %s one%s",
                  arm_side_names[rig->side], arm_upper_cm(rig), arm_lower_cm(rig),
                  hand_side_name(hand->side),
                  (rig->side == ARM_LEFT) == (hand->side == HAND_LEFT) ? "" : " as in a mirror");
    if (it->target->spares_shoulder)
        trial_explain(trial, "  but not its shoulder, which even a natural arm strains there");
    if (it->target->spares_wrist)
        trial_explain(trial, "  but not its wrist, which even a natural arm strains there");
    double spared_deg = spared_fold_deg(check, hand, &it->posture);
    if (spared_deg > 0)
        trial_explain(trial, "  with %.0f deg less fold, at the end of the elbow's range",
                      spared_deg);
    explain_reach(trial, it->arm, &it->request, &it->reached);
}

static void judge_reach(const Check *check, Trial *trial, const Hand *hand, const Exchange *it)
{
    const SkinFixture *skin = check->fixture;
    const CheckRow *row = check->definition;
    Posed *posed = skin->random;
    pose_for_check(check, hand, it, it->posture, posed);
    (row->skin ? row->skin : sweep_skin)(skin->sweep, skin->character, posed);
    Reaching reach;
    bool is_told = trial_explaining(trial) || skin->symptoms;
    if (is_told)
        reach = describe(check, hand, it, posed);
    judge_case(trial, skin, row,
               (Inspection){NULL, IN_REACH, posed, .moment.reach = is_told ? &reach : NULL});
}

void run_reach(const Check *check, Trial *trial)
{
    const SkinFixture *skin = check->fixture;
    const Hand *hand = draw_hand(trial, skin->character);
    ReachTarget target;
    Exchange it;
    if (!reach_target_draw(trial, skin, hand, &target))
        return;
    if (ask_solver(trial, skin->reacher, &target, &it)) {
        judge_reach(check, trial, hand, &it);
        explain_exchange(check, trial, hand, &it);
    } else {
        trial_explain(trial, "request: %s to " POINT " cm", arm_effector_names[it.request.effector],
                      XYZ(it.request.target_cm));
    }
    explain_stderr_log(trial, it.arm->subject);
    evidence_attach(trial, it.arm);
}

/* The first look at a large body must not count against the solver's timeout. */
static void prepare_solver(const Check *check)
{
    const SkinFixture *skin = check->fixture;
    Subject *subject = skin->reacher->arm->subject;
    inspector_limbs(skin->inspector);
    inspector_twist_partners(skin->inspector);
    subject->driver->prepare(subject);
}

void fit_to_reacher(const SkinFixture *skin, Check *check)
{
    const Reacher *reacher = skin->reacher;
    check->skip = reacher->skip;
    if (check->skip)
        return;
    check->cannot_tell = skin->inspector->cannot_tell;
    check->prepare = prepare_solver;
    check->resident = reacher->own;
    check->timeout_s = reacher->timeout_s;
    check->crash_fails = reacher->is_library;
}

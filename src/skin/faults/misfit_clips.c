/* Clips that do not fit the body, or their own name. Linear in the frames. */
#include "base/memory.h"
#include "skin/faults/bone_faults.h"
#include "skin/faults/loop_name.h"

enum { FOREIGN_LENGTHS, OPEN_LOOP };

static const Rule rules[] = {
    {"foreign-lengths", SEVERITY_ERROR, OF_BONES, "a clip has another skeleton's bone lengths",
     "cm", "retarget the clip, or delete its translation tracks below the hips",
     .cause = CAUSE_CLIP, .measures_harm = true},
    {"open-loop", SEVERITY_ERROR, OF_BONES, "a clip named as a loop jumps when it starts again",
     "cm", "end it in its first pose, or rename it", .cause = CAUSE_CLIP, .measures_harm = true},
    {0},
};

/* Of the harm allowed on a hand: a smaller change in a chain's length is not seen. */
static const double least_harm_share = 0.6;
/* A loop often leaves out its last key, which would repeat the first. So it may jump as far as it
 * moves in this time at either end. */
static const double wrap_s = 1.0 / 15;

static double bone_length_cm(const Character *character, int node, Vec3 translation)
{
    return vec3_length(
        affine_vector(&character->body->rest_world[character->skeleton.parent[node]], translation));
}

static double own_length_cm(const Character *character, int node)
{
    return bone_length_cm(character, node, character->skeleton.rest[node].translation);
}

/* The default pose may be a frame of the very clip, so the bind pose has a say. */
static double change_cm(const Character *character, int node, const Transform *local)
{
    const Affine *bound = character->bind.world;
    double now_cm = bone_length_cm(character, node, local[node].translation);
    double bound_cm =
        vec3_distance(bound[node].origin, bound[character->skeleton.parent[node]].origin);
    return fmin(fabs(now_cm - own_length_cm(character, node)), fabs(now_cm - bound_cm));
}

/* For each node, the least that the clip changes its distance from its parent: a stretch that comes
 * and goes is animation. A new array. */
static double *least_changes_cm(const Limbs *limbs, Playhead *head)
{
    const Character *character = limbs->character;
    const Motion *motion = head->playback.motion;
    double *least_cm = NEW(double, character->skeleton.count), total_cm = INFINITY;
    for (size_t frame = 0; frame < motion->frame_count &&
                           total_cm > least_harm_share * character->thresholds.harm_cm / 4;
         frame++) {
        playhead_seek(head, motion->frames_s[frame]);
        total_cm = 0;
        FOR_EACH (const Limb, limb, limbs->items, limbs->count) {
            FOR_EACH (const int, node, limb->nodes + 1, limb->node_count - 1) {
                double cm = change_cm(character, *node, head->posed->local);
                total_cm += least_cm[*node] = frame == 0 ? cm : fmin(cm, least_cm[*node]);
            }
        }
    }
    return least_cm;
}

/* The bones from `top` out to `end`. */
static void judge_chain(BoneFaults *faults, const double *changes_cm, int top, int end,
                        double time_s)
{
    const Character *character = faults->inspection->character;
    const int *parent = character->skeleton.parent;
    double length_cm = 0, changed_cm = 0;
    for (int node = end; node != top; node = parent[node]) {
        length_cm += own_length_cm(character, node);
        changed_cm += focus_holds_node(character->focus, (uint32_t)node) ? changes_cm[node] : 0;
    }
    double limit_cm = fmax(character->thresholds.length_share * length_cm,
                           least_harm_share * character->thresholds.harm_cm);
    double most_cm = 0;
    for (int node = end; node != top; node = parent[node])
        most_cm = fmax(most_cm, changes_cm[node]);
    for (int node = end; node != top; node = parent[node]) {
        if (!(changes_cm[node] > most_cm / 20) ||
            !bone_faults_measure(faults, node, changed_cm / limit_cm))
            continue;
        BoneFault fault = {&rules[FOREIGN_LENGTHS], node, changed_cm * changes_cm[node] / most_cm,
                           time_s};
        text_put(fault.words, sizeof fault.words,
                 "is held %.3g cm from its place, in a limb whose length is %.0f%% off",
                 changes_cm[node], 100 * changed_cm / length_cm);
        bone_faults_add(faults, &fault);
    }
}

/* First-person rigs slide a shoulder on purpose, so there an arm counts from it. */
static void judge_lengths(BoneFaults *faults, const Limb *limb, const double *changes_cm,
                          double time_s)
{
    const Character *character = faults->inspection->character;
    int shoulder = limb->hand->arm.shoulder, wrist = limb->hand->joints[0].node;
    int top = shoulder == NO_JOINT ? limb->nodes[0] : character->joints[shoulder].node;
    if (!skeleton_is_under(&character->skeleton, wrist, top))
        top = limb->nodes[0];
    if (limb->has_trunk)
        judge_chain(faults, changes_cm, limb->nodes[0], wrist, time_s);
    judge_chain(faults, changes_cm, top, wrist, time_s);
    FOR_EACH (const int, tip, limb->carriers + MARK_TIPS, DIGIT_COUNT) {
        if (*tip == NO_NODE || !skeleton_is_under(&character->skeleton, *tip, wrist))
            continue;
        judge_chain(faults, changes_cm, top, *tip, time_s);
        judge_chain(faults, changes_cm, wrist, *tip, time_s);
    }
}

static void judge_wrap(BoneFaults *faults, const Limbs *limbs, const Limb *limb, Playhead *head)
{
    enum { FIRST, SECOND, LAST_BUT_ONE, LAST, TIMES };
    const Clip *clip = &head->playback.motion->clip;
    /* A clip of a few frames would count its whole travel as one step. */
    double step_s = fmin(wrap_s, (clip->end_s - clip->start_s) / 4);
    const double times_s[TIMES] = {clip->start_s, clip->start_s + step_s, clip->end_s - step_s,
                                   clip->end_s};
    Landmarks at[TIMES];
    for (int time = 0; time < TIMES; time++) {
        playhead_seek(head, times_s[time]);
        if (!node_is_shown(limbs->character, head->posed->local, limb->trunk))
            return;
        at[time] = limb_landmarks(limbs, limb, head->posed->local);
    }
    BoneFault fault = {&rules[OPEN_LOOP], .time_s = clip->end_s};
    double share = 0;
    for (Landmark mark = 0; mark < MARK_COUNT; mark++) {
        double jump_cm = vec3_distance(at[LAST].cm[mark], at[FIRST].cm[mark]);
        double step_cm = fmax(vec3_distance(at[FIRST].cm[mark], at[SECOND].cm[mark]),
                              vec3_distance(at[LAST_BUT_ONE].cm[mark], at[LAST].cm[mark]));
        share = fmax(share, (jump_cm - step_cm) * landmark_weight(mark) /
                                limbs->character->thresholds.pop_cm);
        fault.harm_cm = fmax(fault.harm_cm, jump_cm);
    }
    text_put(fault.words, sizeof fault.words,
             "makes the skin jump %.3g cm when the loop starts again", fault.harm_cm);
    bone_faults_blame(faults, limb, head, (Detour){clip->start_s, clip->end_s, clip->start_s},
                      share, fault);
}

static void inspect_clip(const Inspection *inspection, Findings *findings)
{
    const Limbs *limbs = inspector_limbs(inspection->inspector);
    const Clip *clip = &inspection->playback->motion->clip;
    Playhead *head = playhead_new(inspection->playback, inspection->character);
    BoneFaults faults = {inspection};
    double *changes_cm = least_changes_cm(limbs, head);
    FOR_EACH (const Limb, limb, limbs->items, limbs->count) {
        judge_lengths(&faults, limb, changes_cm, (clip->start_s + clip->end_s) / 2);
        if (clip_is_named_as_loop(clip->name))
            judge_wrap(&faults, limbs, limb, head);
    }
    bone_faults_finish(&faults, findings);
    free(changes_cm);
    playhead_free(head);
}

const SkinCheck misfit_clips_check = {
    rules,
    NULL,
    "motion",
    SHARE_UNIT,
    limit_of_shares,
    {[IN_CLIP] = {"skin.clip_fit",
                  "Every clip keeps the body's bone lengths, and every loop closes."}},
    inspect_clip,
};

/* A pose or a clip that puts a finger through the palm or through another finger, and a clip that
 * puts a hand in the trunk. It reads the joints alone, so a moment takes constant time. */
#include "base/memory.h"
#include "skin/character/trunk_solid.h"
#include "skin/faults/check.h"
#include "skin/faults/finger_passes.h"
#include "skin/faults/held.h"

#define DEEP "cm deep"

enum { THROUGH_PALM, THROUGH_FINGER, SUNK_FINGER, HAND_IN_TRUNK };

static const Rule rules[] = {
    {"finger-through-palm", SEVERITY_ERROR, OF_BONES,
     "a finger goes through the palm, and out of the back of the hand", DEEP,
     "bend the finger less", .cause = CAUSE_POSE, .measures_harm = true},
    {"finger-through-finger", SEVERITY_ERROR, OF_BONES, "two fingers pass through each other", DEEP,
     "spread the fingers, or lift one over the other", .cause = CAUSE_POSE, .measures_harm = true},
    {"sunk-finger", SEVERITY_WARNING, OF_BONES,
     "a finger goes nearly through the palm or another finger", DEEP,
     "if it shows, turn the finger less", .cause = CAUSE_POSE, .measures_harm = true},
    {"hand-in-trunk", SEVERITY_WARNING, OF_BONES, "a hand goes deep into the trunk", DEEP,
     "if it shows, swing the arm wider", .cause = CAUSE_CLIP, .measures_harm = true,
     .is_of_hand = true},
    {0},
};

/* Of the way through. */
static const double sunk_share = 0.85;
/* Three frames in: a finger that brushes past for less is not seen. */
static const double hold_s = 0.1;
/* At size 1, how deep the middle of a palm may go. A hand that is this deep is out of sight. */
static const double trunk_cm = 5;

static void *make_solids(Inspector *inspector)
{
    return hand_solids_of(inspector->character);
}

static const HandSolid *solids_of(Inspector *inspector)
{
    static const CacheDef def = {make_solids, free};
    return inspector_cached(inspector, &def);
}

/* For each hand, what holds before any pose: that is how the body was made. */
static void *make_given(Inspector *inspector)
{
    const Character *character = inspector->character;
    Passes *given = NEW(Passes, character->hands.count);
    for (size_t hand = 0; hand < character->hands.count; hand++) {
        const HandSolid *solid = &solids_of(inspector)[hand];
        Passes at_rest = finger_passes(solid, character->body->rest_world);
        given[hand] = finger_passes(solid, character->bind.world);
        for (Digit digit = DIGIT_THUMB; digit < DIGIT_COUNT; digit++)
            for (Digit other = digit; other < DIGIT_COUNT; other++)
                if (at_rest.of[digit][other].share > given[hand].of[digit][other].share)
                    given[hand].of[digit][other] = at_rest.of[digit][other];
    }
    return given;
}

/* Leaves out what is not the pose's doing, or not asked about. */
static Passes judged_passes(const Inspection *inspection, size_t hand, const Posed *posed)
{
    static const CacheDef given_def = {make_given, free};
    const Passes *given = inspector_cached(inspection->inspector, &given_def);
    Passes passes = {0};
    if (inspection->pose && inspection->pose->is_built_in)
        return passes;
    passes = finger_passes(&solids_of(inspection->inspector)[hand], posed->world);
    for (Digit digit = DIGIT_THUMB; digit < DIGIT_COUNT; digit++) {
        for (Digit other = digit; other < DIGIT_COUNT; other++) {
            Pass *pass = &passes.of[digit][other];
            if (given[hand].of[digit][other].share > sunk_share ||
                !focus_holds_node(inspection->character->focus, (uint32_t)pass->node))
                pass->share = 0;
        }
    }
    return passes;
}

/* The joints nearer to the knuckle are what put that bone there. */
static void involve_finger(const Character *character, uint32_t node, const Rule *rule,
                           Findings *findings)
{
    for (const Joint *joint = character_joint_at(character, (int)node);
         joint->role == ROLE_PHALANX && joint->parent != NO_JOINT;
         joint = &character->joints[joint->parent])
        findings_involve(findings, rule, (size_t)joint->node);
}

static void note_pass(const Inspection *inspection, Pass pass, bool is_in_palm, Findings *findings)
{
    findings->measure = fmax(findings->measure, pass.share);
    bool is_through = pass.share > fmin(1, inspection->limit);
    if (!is_through && !(pass.share > sunk_share))
        return;
    const Rule *rule = &rules[!is_through  ? SUNK_FINGER
                              : is_in_palm ? THROUGH_PALM
                                           : THROUGH_FINGER];
    Edge bones = {(uint32_t)pass.node, (uint32_t)(is_in_palm ? pass.node : pass.other)};
    findings_note_pair(findings, rule, bones, pass.depth_cm);
    involve_finger(inspection->character, bones.a, rule, findings);
    involve_finger(inspection->character, bones.b, rule, findings);
}

static void inspect(const Inspection *inspection, Findings *findings)
{
    for (size_t hand = 0; hand < inspection->character->hands.count; hand++) {
        Passes passes = judged_passes(inspection, hand, inspection->posed);
        for (Digit digit = DIGIT_THUMB; digit < DIGIT_COUNT; digit++)
            for (Digit other = digit; other < DIGIT_COUNT; other++)
                note_pass(inspection, passes.of[digit][other], digit == other, findings);
    }
}

static void *make_trunks(Inspector *inspector)
{
    Trunks *trunks = NEW(Trunks, 1);
    *trunks = trunks_of(inspector->character);
    return trunks;
}

static void free_trunks(void *trunks)
{
    trunks_free(trunks);
    free(trunks);
}

static double palm_depth_cm(const Inspection *inspection, size_t hand, const Affine *world)
{
    static const CacheDef def = {make_trunks, free_trunks};
    const Trunks *trunks = inspector_cached(inspection->inspector, &def);
    const HandSolid *solid = &solids_of(inspection->inspector)[hand];
    Vec3 middle_cm = affine_point(&world[solid->hand->joints[0].node], solid->middle_cm);
    return trunks->of_hand[hand] ? trunk_depth_cm(trunks->of_hand[hand], world, middle_cm) : 0;
}

/* A hand's measures: one for each two digits, and then its depth in the trunk. */
enum { IN_TRUNK = DIGIT_COUNT * DIGIT_COUNT, HAND_MEASURES };

static void read_hands(const void *context, const Posed *posed, double *shares)
{
    const Inspection *inspection = context;
    const Character *character = inspection->character;
    for (size_t hand = 0; hand < character->hands.count; hand++, shares += HAND_MEASURES) {
        Passes passes = judged_passes(inspection, hand, posed);
        for (int i = 0; i < IN_TRUNK; i++)
            shares[i] = passes.of[i / DIGIT_COUNT][i % DIGIT_COUNT].share;
        shares[IN_TRUNK] =
            palm_depth_cm(inspection, hand, posed->world) / (trunk_cm * character->size);
    }
}

static void note_held(const Inspection *inspection, size_t hand, int measure, double share,
                      const Posed *posed, Findings *findings)
{
    const Character *character = inspection->character;
    if (measure != IN_TRUNK) {
        int digit = measure / DIGIT_COUNT, other = measure % DIGIT_COUNT;
        Pass pass = judged_passes(inspection, hand, posed).of[digit][other];
        pass.share = share;
        note_pass(inspection, pass, digit == other, findings);
    } else if (share > 1 && palm_depth_cm(inspection, hand, character->bind.world) == 0) {
        findings_note(findings, &rules[HAND_IN_TRUNK],
                      (size_t)character->hands.items[hand].joints[0].node,
                      palm_depth_cm(inspection, hand, posed->world));
    }
}

static void inspect_clip(const Inspection *inspection, Findings *findings)
{
    Gauge gauge = {read_hands, inspection, inspection->character->hands.count * HAND_MEASURES,
                   .hold_s = hold_s};
    Playhead *head = playhead_new(inspection->playback, inspection->character);
    Held *worst = held_worst(head, &gauge);
    for (size_t i = 0; i < gauge.count; i++) {
        if (worst[i].share == 0)
            continue;
        findings->now_s = worst[i].time_s;
        note_held(inspection, i / HAND_MEASURES, (int)(i % HAND_MEASURES), worst[i].share,
                  held_pose(head, worst[i].time_s), findings);
    }
    free(worst);
    playhead_free(head);
}

const SkinCheck self_intersection_check = {
    rules,
    inspect,
    "motion",
    SHARE_UNIT,
    limit_of_shares,
    .claims =
        {[IN_NAMED_POSE] = {"skin.named_solid",
                            "No named pose puts a finger through the palm or another finger."},
         [IN_CLIP] = {"skin.clip_solid",
                      "No clip holds a finger through the palm or another finger; a hand "
                      "deep in the trunk gets a warning."}},
    .inspect_clip = inspect_clip,
    .spares_built_in_poses = true,
};

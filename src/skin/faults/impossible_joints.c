/* Joints that a pose or a clip turns as no joint turns, or twists until their skin is wrung shut.
 * Real clips do both for a frame or two, so in a clip it has to last. Linear in the moments. */
#include "base/memory.h"
#include "skin/faults/bone_faults.h"
#include "skin/faults/wringing.h"

#define HARM "cm from where the skin belongs"

enum { BENT, WRUNG, KINDS, BRIEF = KINDS };

static const Rule rules[] = {
    {"impossible-joint", SEVERITY_ERROR, OF_BONES, "a joint turns as no joint can", HARM,
     "turn it back, or widen `joint_limits` if it is meant; a pose file's rotations are x, y, z, w",
     .cause = CAUSE_POSE, .measures_harm = true},
    {"wrung-skin", SEVERITY_ERROR, OF_BONES, "a twist wrings the skin shut", HARM,
     "twist it less, or share the twist with the bone before it or a twist bone",
     .cause = CAUSE_POSE, .measures_harm = true},
    {"strained-joint", SEVERITY_WARNING, OF_BONES, "a joint passes its limit for a moment", HARM,
     "if it shows, turn it back in those keys", .cause = CAUSE_POSE, .measures_harm = true},
    {0},
};

/* A joint that is twice as far as its limit is seen sooner. */
static const double lasting_s = 0.25, gross_lasting_s = 0.05;
/* An engine holds a clip's last pose, so one that is this far past a limit there lasts. */
static const double ending_share = 1.15;

/* A stretch of time in which a joint is past a limit. */
typedef struct Spell {
    bool is_on;
    double since_s, peak_s;
    Excess peak;
} Spell;

typedef struct Watch {
    BoneFaults faults;
    const Limbs *limbs;
    const int *partners;
    Spell (*spells)[KINDS]; /* for each joint */
    double start_s;
} Watch;

/* `end_s` is NaN if the pose or the clip ends first. */
static void end_spell(Watch *watch, const Joint *joint, int kind, double end_s, double last_s)
{
    Spell *spell = &watch->spells[joint - watch->limbs->character->joints][kind];
    if (!spell->is_on)
        return;
    spell->is_on = false;
    const Excess *peak = &spell->peak;
    bool is_gross = kind == BENT && peak->share > 2 * watch->faults.inspection->limit;
    bool is_held = isnan(end_s) && (spell->since_s == watch->start_s ||
                                    peak->share > ending_share * watch->faults.inspection->limit);
    bool lasts =
        is_held || fmax(end_s, last_s) - spell->since_s > (is_gross ? gross_lasting_s : lasting_s);
    bone_faults_measure(&watch->faults, joint->node,
                        lasts ? peak->share : watch->faults.inspection->limit);
    BoneFault fault = {&rules[lasts ? kind : BRIEF], joint->node, peak->harm_cm, spell->peak_s};
    text_put(fault.words, sizeof fault.words, "%s by %.0f°, %s %.0f°", peak->way, peak->angle_deg,
             kind == BENT ? "against a limit of" : "and its skin is wrung shut from",
             peak->limit_deg);
    bone_faults_add(&watch->faults, &fault);
}

static void see_excess(Watch *watch, const Joint *joint, int kind, Excess excess, double time_s)
{
    Spell *spell = &watch->spells[joint - watch->limbs->character->joints][kind];
    if (excess.share <= watch->faults.inspection->limit) {
        bone_faults_measure(&watch->faults, joint->node, excess.share);
        end_spell(watch, joint, kind, time_s, time_s);
    } else if (!spell->is_on) {
        *spell = (Spell){true, time_s, time_s, excess};
    } else if (excess.share > spell->peak.share) {
        spell->peak = excess;
        spell->peak_s = time_s;
    }
}

static void see_joint(Watch *watch, const Limb *limb, const Joint *joint, const Posed *posed,
                      double time_s)
{
    const Limbs *limbs = watch->limbs;
    if (!focus_holds_node(limbs->character->focus, (uint32_t)joint->node))
        return;
    double least = fmin(watch->faults.measure, watch->faults.inspection->limit);
    int partner = watch->partners[joint - limbs->character->joints];
    Poser poser = watch->faults.inspection->occasion == IN_REACH ? BY_SOLVER : BY_ANIMATOR;
    see_excess(watch, joint, BENT, joint_excess(limbs, limb, joint, posed->local, poser, least),
               time_s);
    if (partner != NO_NODE)
        see_excess(watch, joint, WRUNG, wringing_excess(limbs, joint, partner, posed, poser),
                   time_s);
}

static void see_pose(Watch *watch, const Posed *posed, double time_s)
{
    const Character *character = watch->limbs->character;
    FOR_EACH (const Limb, limb, watch->limbs->items, watch->limbs->count) {
        FOR_EACH (const int, node, limb->nodes, limb->node_count) {
            const Joint *joint = character_joint_at(character, *node);
            if (joint)
                see_joint(watch, limb, joint, posed, time_s);
        }
    }
}

static Watch watch_begin(const Inspection *inspection, double start_s)
{
    return (Watch){{inspection},
                   inspector_limbs(inspection->inspector),
                   inspector_twist_partners(inspection->inspector),
                   (Spell(*)[KINDS])NEW(Spell, KINDS * inspection->character->joint_count),
                   start_s};
}

static void watch_end(Watch *watch, double last_s, Findings *findings)
{
    const Character *character = watch->limbs->character;
    FOR_EACH (const Joint, joint, character->joints, character->joint_count)
        for (int kind = 0; kind < KINDS; kind++)
            end_spell(watch, joint, kind, NAN, last_s);
    bone_faults_finish(&watch->faults, findings);
    free(watch->spells);
}

static void inspect(const Inspection *inspection, Findings *findings)
{
    Watch watch = watch_begin(inspection, 0);
    see_pose(&watch, inspection->posed, 0);
    watch_end(&watch, 0, findings);
}

static void inspect_clip(const Inspection *inspection, Findings *findings)
{
    Playhead *head = playhead_new(inspection->playback, inspection->character);
    Watch watch = watch_begin(inspection, inspection->playback->motion->frames_s[0]);
    double last_s = watch.start_s;
    while (playhead_next(head)) {
        posed_update_joints(head->posed, inspection->character);
        see_pose(&watch, head->posed, last_s = head->time_s);
    }
    watch_end(&watch, last_s, findings);
    playhead_free(head);
}

const SkinCheck impossible_joints_check = {
    rules,
    inspect,
    "motion",
    SHARE_UNIT,
    limit_of_shares,
    {[IN_NAMED_POSE] = {"skin.named_joints",
                        "No pose file turns a joint past its limit or wrings its skin shut."},
     [IN_REACH] = {"skin.reach_joints",
                   "No reach of the solver turns a joint past its limit or wrings its skin shut.",
                   5000},
     [IN_CLIP] = {"skin.clip_joints",
                  "No clip holds a joint past its limit, or its skin wrung shut."}},
    inspect_clip,
    .spares_built_in_poses = true,
};

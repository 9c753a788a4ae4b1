/* Morph targets that throw a spike, or part a seam, at the weights that a clip reaches. Linear in
 * the frames times the arms' skin that those targets could stretch. */
#include "base/memory.h"
#include "skin/body/skinning.h"
#include "skin/faults/check.h"
#include "skin/faults/morph_blame.h"
#include "skin/faults/spike_search.h"

/* At size 1. Correctives and knuckles move skin by less. */
static const double spike_cm = 3;
/* A corrective shape may be jagged as it is bound, and smooth in the pose that it is made for. A
 * spike keeps this share of its stretch. */
static const double least_kept_share = 1.0 / 3;
/* Splines of several targets may be worst together where none of them peaks. */
enum { STEPS_IN_SPLINE = 8 };
/* Weights that come round again, to within a step, are not searched again. */
enum { WEIGHT_STEPS = 64, MARK_SLOTS = 4096 };
/* After so many moments with a spike, more would tell nothing new. */
enum { MOST_FAILING = 100 };

enum { SPIKE, SPIKE_IN_PROP, RIP, LEFT_OUT };

static const Rule rules[] = {
    {"morph-spike", SEVERITY_ERROR, OF_VERTICES,
     "a morph target throws a spike out of an arm or a hand", "cm",
     "put those vertices back in the morph target, or keep the clip from driving it so far",
     .cause = CAUSE_MESH, .measures_harm = true, .is_of_motion = true},
    {"prop-spike", SEVERITY_WARNING, OF_VERTICES,
     "a morph target throws a spike out of something that a hand holds", "cm",
     "unless that is meant, put those vertices back in the morph target", .cause = CAUSE_MESH,
     .measures_harm = true, .is_of_motion = true},
    {"morph-rip", SEVERITY_ERROR, OF_VERTICES, "a morph target opens a seam of an arm or a hand",
     "cm", "move both sides of the seam alike in the morph target, in every mesh that meets there",
     .cause = CAUSE_MESH, .measures_harm = true, .is_of_motion = true},
    {"unplayed-morph", SEVERITY_WARNING, OF_BODY,
     "a clip's morph weights, or a target that they drive, are damaged and not played", NULL,
     "export the model again", .cause = CAUSE_MESH},
    {0},
};

/* The worst that is seen at one place. */
typedef struct Worst {
    double cm, time_s; /* 0 cm for nothing */
    Edge ends;
} Worst;

typedef struct Scan {
    const Inspection *inspection;
    const Morphing *morphing; /* only the targets that move judged skin */
    SpikeSearch *search;
    Playhead *head; /* its morphs are at the moment, and its joints only if `is_posed` */
    bool is_posed;
    Worst *spikes; /* for each vertex, of the spike that it is in */
    Worst *rips;   /* for each seam that the clip's morphs can part */
    size_t rip_count, failing_count;
    uint64_t marks[MARK_SLOTS]; /* of weights that have been searched */
} Scan;

typedef struct Lengths {
    double plain_cm, morphed_cm;
} Lengths;

static Lengths lengths_of(const Body *body, const Posed *posed, const Affine *palette, Edge ends)
{
    return (Lengths){
        vec3_distance(skin_vertex(body, palette, ends.a), skin_vertex(body, palette, ends.b)),
        vec3_distance(
            skin_morphed_vertex(body, palette, ends.a, posed_bind_cm(posed, body, ends.a)),
            skin_morphed_vertex(body, palette, ends.b, posed_bind_cm(posed, body, ends.b)))};
}

/* What the morphs add to their distance, beyond both the bind pose and this one. */
static double gain_in_pose_cm(Scan *scan, double time_s, Edge ends)
{
    const Character *character = scan->inspection->character;
    const Body *body = character->body;
    const Vec3 *bound_cm = character->bind.vertices_cm;
    if (!scan->is_posed) {
        playhead_seek(scan->head, time_s);
        posed_morph(scan->head->posed, scan->morphing, time_s);
        posed_update_joints(scan->head->posed, character);
        scan->is_posed = true;
    }
    Lengths now = lengths_of(body, scan->head->posed, scan->head->posed->palette, ends);
    return now.morphed_cm - fmax(now.plain_cm, vec3_distance(bound_cm[ends.a], bound_cm[ends.b]));
}

/* A bow's string may be drawn by a morph. A nail or a pad is rigid too, but lies on the hand. */
static bool is_held(const Character *character, uint32_t vertex)
{
    if (!character->placements[vertex].is_prop || !character->vertex_in_hand[vertex])
        return false;
    int node = body_heaviest_node(character->body, vertex);
    return is_prop_bone(character, node) ||
           vec3_distance(character->bind.vertices_cm[vertex], character->bind.world[node].origin) >
               character->hand_cm;
}

/* The same for weights that are all in the same steps of their ranges; never 0. */
static uint64_t mark_of_weights(const Morphing *morphing, double time_s)
{
    uint64_t mark = 0;
    FOR_EACH (const PlayedMorph, it, morphing->items, morphing->count) {
        double share =
            (morph_track_weight(it->track, it->column, time_s) - it->range.least) / it->most_change;
        mark = (mark + (uint64_t)(clamp(share, 0, 2) * WEIGHT_STEPS)) * 0x9e3779b97f4a7c15;
        mark ^= mark >> 32;
    }
    return mark ? mark : 1;
}

/* Gives whether the pose has hidden none. */
static bool seek_spikes(Scan *scan, double time_s)
{
    const Focus *focus = scan->inspection->character->focus;
    bool shows_all = true, fails = false;
    spike_search_begin(scan->search, scan->head->posed);
    for (Spike spike; spike_search_next(scan->search, &spike);) {
        uint32_t top = spike.span.a;
        if (!focus_holds(focus, top, top, top))
            continue;
        if (gain_in_pose_cm(scan, time_s, spike.flank) < least_kept_share * spike.flank_gain_cm) {
            shows_all = false;
            continue;
        }
        fails |= !is_held(scan->inspection->character, top);
        FOR_EACH (const uint32_t, vertex, spike.vertices.items, spike.vertices.count)
            if (spike.height_cm > scan->spikes[*vertex].cm)
                scan->spikes[*vertex] = (Worst){spike.height_cm, time_s, spike.span};
    }
    scan->failing_count += fails;
    return shows_all;
}

static void judge_moment(Scan *scan, double time_s)
{
    posed_morph(scan->head->posed, scan->morphing, time_s);
    scan->is_posed = false;
    if (scan->head->posed->morph_count == 0)
        return;
    uint64_t mark = mark_of_weights(scan->morphing, time_s);
    uint64_t *slot = &scan->marks[mark % MARK_SLOTS];
    if (*slot != mark && scan->failing_count < MOST_FAILING && seek_spikes(scan, time_s))
        *slot = mark;
    FOR_EACH (Worst, rip, scan->rips, scan->rip_count) {
        double gap_cm = gain_in_pose_cm(scan, time_s, rip->ends);
        if (gap_cm > rip->cm)
            *rip = (Worst){gap_cm, time_s, rip->ends};
    }
}

static void judge_splines(Scan *scan, const PlayedMorph *played, bool with_steps)
{
    const MorphTrack *track = played->track;
    for (size_t key = 0; key + 1 < track->key_count; key++) {
        double peaks_s[2];
        for (size_t i = morph_track_peaks(track, played->column, key, peaks_s); i > 0; i--)
            judge_moment(scan, peaks_s[i - 1]);
        for (int step = 1; with_steps && step < STEPS_IN_SPLINE; step++)
            judge_moment(scan, lerp(track->times_s[key], track->times_s[key + 1],
                                    (double)step / STEPS_IN_SPLINE));
    }
}

/* Between linear keys a shape is a blend of those at the keys, and no worse. Each target's
 * extremes come first, so that they are exact whatever is passed over later. */
static void judge_moments(Scan *scan)
{
    const Motion *motion = scan->inspection->playback->motion;
    FOR_EACH (const PlayedMorph, played, scan->morphing->items, scan->morphing->count) {
        judge_moment(scan, played->range.most_s);
        judge_moment(scan, played->range.least_s);
    }
    FOR_EACH (const double, time_s, motion->frames_s, motion->frame_count)
        judge_moment(scan, *time_s);
    const MorphTrack *stepped = NULL;
    FOR_EACH (const PlayedMorph, played, scan->morphing->items, scan->morphing->count) {
        if (played->track->interpolation != INTERPOLATE_CUBIC)
            continue;
        judge_splines(scan, played, played->track != stepped);
        stepped = played->track;
    }
}

static void list_seams(Scan *scan)
{
    const Focus *focus = scan->inspection->character->focus;
    const Seams *seams = inspector_seams(scan->inspection->inspector);
    FOR_EACH (const SeamPair, pair, seams->pairs, seams->count) {
        if (!seam_can_fail(*pair) || !focus_holds(focus, pair->a, pair->b, pair->b))
            continue;
        bool can_part = false;
        FOR_EACH (const PlayedMorph, it, scan->morphing->items, scan->morphing->count)
            can_part = can_part || vec3_distance(morph_offset_cm(it->morph, pair->a),
                                                 morph_offset_cm(it->morph, pair->b)) > 0;
        if (can_part)
            APPEND(scan->rips, scan->rip_count)->ends = (Edge){pair->a, pair->b};
    }
}

static void note(Scan *scan, int rule, Worst worst, Edge items, MorphBlame *blames,
                 Findings *findings)
{
    findings->now_s = worst.time_s;
    findings_note_pair(findings, &rules[rule], items, worst.cm);
    posed_morph(scan->head->posed, scan->morphing, worst.time_s);
    morph_blame_add(&blames[rule], scan->head->posed, worst.ends);
}

static void note_faults(Scan *scan, Findings *findings)
{
    const Character *character = scan->inspection->character;
    MorphBlame blames[RIP + 1] = {0};
    for (uint32_t vertex = 0; vertex < character->body->vertex_count; vertex++) {
        Worst worst = scan->spikes[vertex];
        if (worst.cm == 0)
            continue;
        uint32_t top = worst.ends.a;
        int rule = is_held(character, top) ? SPIKE_IN_PROP : SPIKE;
        note(scan, rule, worst, (Edge){top, top}, blames, findings);
        findings_involve(findings, &rules[rule], vertex);
        if (rule == SPIKE)
            findings->measure = worse(findings->measure, worst.cm / (spike_cm * character->size));
    }
    FOR_EACH (const Worst, rip, scan->rips, scan->rip_count) {
        double share = rip->cm / character->thresholds.seam_cm;
        findings->measure = worse(findings->measure, share);
        if (share > scan->inspection->limit)
            note(scan, RIP, *rip, rip->ends, blames, findings);
    }
    FOR_EACH (Finding, finding, findings->items, findings->count) {
        text_add(&finding->detail, finding->rule == &rules[RIP] ? "a seam is ripped open by "
                                                                : "a spike is thrown by ");
        morph_blame_tell(&blames[finding->rule - rules], character->body, &finding->detail);
    }
}

static void scan_clip(const Inspection *inspection, const Morphing *morphing, Findings *findings)
{
    const Character *character = inspection->character;
    Scan scan = {inspection, morphing,
                 spike_search_new(inspection->inspector, morphing,
                                  inspection->limit * spike_cm * character->size),
                 playhead_new(inspection->playback, character),
                 .spikes = NEW(Worst, character->body->vertex_count)};
    list_seams(&scan);
    judge_moments(&scan);
    note_faults(&scan, findings);
    spike_search_free(scan.search);
    playhead_free(scan.head);
    free(scan.spikes);
    free(scan.rips);
}

static void inspect_clip(const Inspection *inspection, Findings *findings)
{
    const Motion *motion = inspection->playback->motion;
    Morphing in_arms = {0};
    FOR_EACH (const PlayedMorph, played, motion->morphing.items, motion->morphing.count)
        if (morph_moves_judged_skin(played->morph, inspection->character))
            *APPEND(in_arms.items, in_arms.count) = *played;
    if (in_arms.count > 0)
        scan_clip(inspection, &in_arms, findings);
    morphing_free(&in_arms);
    findings->now_s = motion->clip.start_s;
    if (motion->morphing.left_out)
        text_addf(&findings_note(findings, &rules[LEFT_OUT], 0, 0)->detail,
                  "a morph is not played: %s", motion->morphing.left_out);
}

const SkinCheck morph_spikes_check = {
    .rules = rules,
    .command = "motion",
    .unit = SHARE_UNIT,
    .limit = limit_of_shares,
    .claims = {[IN_CLIP] = {"skin.clip_morphs", "No morph target that a clip plays throws a spike "
                                                "out of an arm or a hand, or rips it open."}},
    .inspect_clip = inspect_clip,
};

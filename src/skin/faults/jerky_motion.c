/* Clips whose arms do not move continuously. Each rule goes by how far the skin is thrown, and not
 * by angle, so it ignores what nobody would see. Linear in the frames. */
#include "base/memory.h"
#include "skin/faults/jitter.h"
#include "skin/faults/overshoot.h"
#include "skin/faults/spikes.h"

enum { SPIKE, REST_FRAME, JITTER, OVERSHOOT };

static const Rule rules[] = {
    {"motion-spike", SEVERITY_ERROR, OF_BONES, "a key throws the skin out and straight back", "cm",
     "delete that key, or run an Euler filter over the curve and export again", .cause = CAUSE_CLIP,
     .measures_harm = true},
    {"rest-frame", SEVERITY_ERROR, OF_BONES, "one frame of a clip is the rest pose", "cm",
     "delete that frame, or leave it out of the exported range", .cause = CAUSE_CLIP,
     .measures_harm = true},
    {"jitter", SEVERITY_ERROR, OF_BONES, "the skin shakes from frame to frame", "cm",
     "smooth those curves, or compress them less", .cause = CAUSE_CLIP, .measures_harm = true},
    {"overshoot", SEVERITY_ERROR, OF_BONES, "a cubic track swings far out between its keys", "cm",
     "flatten the tangents, or bake the clip to linear keys", .cause = CAUSE_CLIP,
     .measures_harm = true},
    {0},
};

static void load_frame(const Limbs *limbs, Trail *trails, Playhead *head, size_t frame)
{
    playhead_seek(head, trails->times_s[frame]);
    const Transform *local = head->posed->local;
    FOR_EACH (Trail, trail, trails, limbs->count)
        trail->frames[frame % TRAIL_FRAMES] =
            (TrailFrame){limb_landmarks(limbs, trail->limb, local),
                         node_is_shown(limbs->character, local, trail->limb->trunk)};
}

/* Noise that goes on for long enough throws a few keys this many times as far as it usually does.
 */
static const double noise_peak = 5;

static bool is_peak_of_jitter(const BoneFaults *faults, const BoneFault *spike)
{
    FOR_EACH (const BoneFault, other, faults->items, faults->count)
        if (other->rule == &rules[JITTER] && other->node == spike->node)
            return spike->harm_cm < noise_peak * other->harm_cm;
    return false;
}

static void drop_peaks_of_jitter(BoneFaults *faults)
{
    for (size_t i = faults->count; i-- > 0;)
        if (faults->items[i].rule == &rules[SPIKE] && is_peak_of_jitter(faults, &faults->items[i]))
            faults->items[i] = faults->items[--faults->count];
}

static void inspect_clip(const Inspection *inspection, Findings *findings)
{
    const Limbs *limbs = inspector_limbs(inspection->inspector);
    const Motion *motion = inspection->playback->motion;
    Playhead *head = playhead_new(inspection->playback, inspection->character);
    BoneFaults faults = {inspection};
    Trail *trails = NEW(Trail, limbs->count);
    Tremor *tremors = NEW(Tremor, limbs->count);
    for (size_t i = 0; i < limbs->count; i++) {
        trails[i] = (Trail){&limbs->items[i], motion->frames_s, motion->frame_count,
                            .faults = &faults, head};
        find_overshoot(&faults, &limbs->items[i], head, &rules[OVERSHOOT]);
    }
    for (size_t frame = 0, loaded = 0; frame < motion->frame_count && limbs->count; frame++) {
        for (; loaded <= frame + TRAIL_REACH && loaded < motion->frame_count; loaded++)
            load_frame(limbs, trails, head, loaded);
        for (size_t i = 0; i < limbs->count; i++) {
            find_spikes(&trails[i], frame, &rules[SPIKE], &rules[REST_FRAME]);
            find_jitter(&trails[i], frame, &tremors[i], &rules[JITTER]);
        }
    }
    drop_peaks_of_jitter(&faults);
    bone_faults_finish(&faults, findings);
    free(trails);
    free(tremors);
    playhead_free(head);
}

const SkinCheck jerky_motion_check = {
    rules,
    NULL,
    "motion",
    SHARE_UNIT,
    limit_of_shares,
    {[IN_CLIP] = {"skin.clip_motion",
                  "No clip has a spike, a rest frame, jitter or an overshoot."}},
    inspect_clip,
};

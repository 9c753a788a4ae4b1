#include "skin/faults/jitter.h"

#include <stdlib.h>

/* A stretch that is judged has this many frames at least, and lasts this long. */
enum { LEAST_FRAMES = 15 };
static const double shortest_s = 0.5;
/* Of its frames. Noise turns back at two in three. */
static const double turning_share = 0.45;
/* Slower keys than this are poses, each of which may go its own way. */
static const double slowest_turn_s = 0.11;
/* Of the limit: less is not looked into. */
static const double least_share = 0.1;

static void measure_turn(const Trail *trail, size_t from, size_t frame, size_t back, Tremor *tremor)
{
    const double *times_s = trail->times_s;
    size_t slot = frame % TRAIL_FRAMES;
    if (times_s[back] - times_s[from] > slowest_turn_s || !trail_at(trail, frame)->is_shown)
        return;
    for (Landmark mark = 0; mark < MARK_COUNT; mark++) {
        Vec3 out_cm = trail_step_cm(trail, mark, from, frame);
        Vec3 on_cm = trail_step_cm(trail, mark, frame, back);
        if (!(vec3_dot(out_cm, on_cm) < 0))
            continue;
        double cm =
            (vec3_length(out_cm) + vec3_length(on_cm) - vec3_length(vec3_add(out_cm, on_cm))) / 2;
        double share =
            cm * landmark_weight(mark) / trail->faults->inspection->character->thresholds.jitter_cm;
        if (share > tremor->shares[slot]) {
            tremor->shares[slot] = share;
            tremor->cm[slot] = cm;
            tremor->detours[slot] = (Detour){times_s[from], times_s[frame], times_s[back]};
        }
    }
}

typedef struct Turn {
    double share;
    size_t slot;
} Turn;

static int largest_first(const void *a, const void *b)
{
    const Turn *first = a, *second = b;
    int order = (first->share < second->share) - (first->share > second->share);
    return order ? order : (first->slot > second->slot) - (first->slot < second->slot);
}

static void judge_stretch(const Trail *trail, size_t first, size_t last, const Tremor *tremor,
                          const Rule *rule)
{
    Turn turns[TRAIL_FRAMES];
    size_t count = 0, needed = (size_t)ceil(turning_share * (double)(last + 1 - first));
    for (size_t frame = first; frame <= last; frame++)
        if (tremor->shares[frame % TRAIL_FRAMES] > least_share)
            turns[count++] = (Turn){tremor->shares[frame % TRAIL_FRAMES], frame % TRAIL_FRAMES};
    if (count < needed)
        return;
    qsort(turns, count, sizeof *turns, largest_first);
    /* The largest turns may be a spike, or the clip's own motion. */
    size_t typical = turns[needed / 2].slot;
    Detour detour = tremor->detours[typical];
    BoneFault fault = {rule, .harm_cm = tremor->cm[typical], detour.at_s};
    text_put(fault.words, sizeof fault.words, "shakes the skin by %.3g cm from frame to frame",
             fault.harm_cm);
    bone_faults_blame(trail->faults, trail->limb, trail->head, detour, turns[needed - 1].share,
                      fault);
}

void find_jitter(const Trail *trail, size_t frame, Tremor *tremor, const Rule *rule)
{
    tremor->shares[frame % TRAIL_FRAMES] = 0;
    if (frame == 0 || frame + 1 == trail->count)
        return;
    measure_turn(trail, frame - 1, frame, frame + 1, tremor);
    size_t from = trail_stride(trail, frame, -1), back = trail_stride(trail, frame, 1);
    if (back - from > 2)
        measure_turn(trail, from, frame, back, tremor);
    if (frame < LEAST_FRAMES || tremor->shares[frame % TRAIL_FRAMES] <= least_share)
        return;
    size_t first = frame + 1 - LEAST_FRAMES;
    while (trail->times_s[frame] - trail->times_s[first - 1] < shortest_s - TRAIL_STRIDE_S / 4 &&
           frame + 1 - first < TRAIL_FRAMES)
        if (--first == 0)
            return;
    judge_stretch(trail, first, frame, tremor, rule);
}

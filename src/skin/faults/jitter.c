#include "skin/faults/jitter.h"

#include "base/memory.h"

/* A stretch that is judged has this many frames at least, and lasts this long. What goes on and on
 * is seen although it is smaller. */
typedef struct Stretch {
    size_t least_frames;
    double shortest_s, limit_share;
} Stretch;

static const Stretch stretches[] = {{15, 0.5, 1}, {30, 1.2, 1.0 / 3}};
/* Of its frames. Noise turns back at two in three. */
static const double turning_share = 0.4;
/* Slower keys than this are poses, each of which may go its own way. */
static const double slowest_turn_s = 0.11;
/* Of the wrist's step: a smaller turn is lost in the swing of the arm. */
static const double masked_share = 0.25;
/* Of the limit: a smaller turn does not count. */
static const double least_share = 0.25;

typedef struct Turn Turn;

static void measure_turn(const Trail *trail, Turn turn, Tremor *tremor)
{
    if (trail->times_s[turn.back] - trail->times_s[turn.from] > slowest_turn_s ||
        !trail_at(trail, turn.frame)->is_shown)
        return;
    double masked_cm =
        masked_share * vec3_length(trail_step_cm(trail, MARK_WRIST, turn.from, turn.back)) / 2;
    for (Landmark mark = 0; mark < MARK_COUNT; mark++) {
        Vec3 out_cm = trail_step_cm(trail, mark, turn.from, turn.frame);
        Vec3 on_cm = trail_step_cm(trail, mark, turn.frame, turn.back);
        if (!(vec3_dot(out_cm, on_cm) < 0))
            continue;
        turn.cm =
            (vec3_length(out_cm) + vec3_length(on_cm) - vec3_length(vec3_add(out_cm, on_cm))) / 2;
        Turn *known = &tremor->turns[mark][turn.frame % TRAIL_FRAMES];
        if (turn.cm > known->cm && turn.cm > masked_cm)
            *known = turn;
    }
}

static int largest_first(const void *a, const void *b)
{
    const Turn *first = a, *second = b;
    int order = (first->cm < second->cm) - (first->cm > second->cm);
    return order ? order : (first->frame > second->frame) - (first->frame < second->frame);
}

static void judge_stretch(const Trail *trail, size_t first, size_t last, const Turn *all,
                          double limit_cm, const Rule *rule)
{
    Turn turns[TRAIL_FRAMES];
    size_t count = 0, needed = (size_t)ceil(turning_share * (double)(last + 1 - first));
    for (size_t frame = first; frame <= last; frame++)
        if (all[frame % TRAIL_FRAMES].cm > least_share * limit_cm)
            turns[count++] = all[frame % TRAIL_FRAMES];
    if (count < needed)
        return;
    qsort(turns, count, sizeof *turns, largest_first);
    /* The largest turns may be a spike, or the clip's own motion. */
    Turn typical = turns[needed / 2];
    const double *times_s = trail->times_s;
    BoneFault fault = {rule, .harm_cm = typical.cm, times_s[typical.frame]};
    text_put(fault.words, sizeof fault.words, "shakes the skin by %.3g cm from frame to frame",
             fault.harm_cm);
    bone_faults_blame(trail->faults, trail->limb, trail->head,
                      (Detour){times_s[typical.from], fault.time_s, times_s[typical.back]},
                      typical.cm / limit_cm, fault);
}

/* Its first frame if it ends at that one, or 0 if the clip is too short. */
static size_t stretch_start(const Trail *trail, const Stretch *stretch, size_t last)
{
    size_t first = last < stretch->least_frames ? 0 : last + 1 - stretch->least_frames;
    while (first > 0 && last + 1 - first < TRAIL_FRAMES &&
           trail->times_s[last + 1] - trail->times_s[first - 1] < stretch->shortest_s)
        first--;
    return first;
}

void find_jitter(const Trail *trail, size_t frame, Tremor *tremor, const Rule *rule)
{
    for (Landmark mark = 0; mark < MARK_COUNT; mark++)
        tremor->turns[mark][frame % TRAIL_FRAMES].cm = 0;
    if (frame == 0 || frame + 1 == trail->count)
        return;
    measure_turn(trail, (Turn){0, frame - 1, frame, frame + 1}, tremor);
    size_t from = trail_stride(trail, frame, -1), back = trail_stride(trail, frame, 1);
    if (back - from > 2)
        measure_turn(trail, (Turn){0, from, frame, back}, tremor);
    for (Landmark mark = 0; mark < MARK_COUNT; mark++) {
        double limit_cm =
            trail->faults->inspection->character->thresholds.jitter_cm / landmark_weight(mark);
        const Turn *turns = tremor->turns[mark];
        FOR_EACH (const Stretch, stretch, stretches, COUNT_OF(stretches)) {
            double own_cm = stretch->limit_share * limit_cm;
            size_t first = turns[frame % TRAIL_FRAMES].cm > least_share * own_cm
                               ? stretch_start(trail, stretch, frame)
                               : 0;
            if (first > 0)
                judge_stretch(trail, first, frame, turns, own_cm, rule);
        }
    }
}

#include "skin/faults/jitter.h"

#include "base/memory.h"

/* A stretch of frames that is judged. What goes on and on is seen although it is smaller. */
typedef struct Stretch {
    ShakeKind kind;
    size_t least_frames;
    double shortest_s;
    double shaking_share; /* of its frames; noise turns back at two in three */
    double limit_share;
} Stretch;

/* Noise on a moving arm seldom turns it back. Rough mocap is as noisy, but only in bursts. */
static const Stretch stretches[] = {{SHAKE_TURN, 15, 0.5, 0.45, 1},
                                    {SHAKE_TURN, 30, 1.2, 0.45, 1.0 / 3},
                                    {SHAKE_NOISE, 42, 1.4, 0.55, 0.45}};
/* Keys further apart are poses, each of which may go its own way. A wave leaves a smooth curve
 * sooner than it zigzags. */
static const double slowest_step_s[SHAKE_KINDS] = {[SHAKE_TURN] = 0.072, [SHAKE_NOISE] = 0.055};
/* Of the wrist's step, and for noise of the landmark's own: less is lost in the swing. */
static const double masked_share = 0.25, masked_noise_share = 0.3;
/* Of the limit: a smaller shake does not count. */
static const double least_share = 0.25;

/* How far it goes out and back, if it turns by more than a right angle. */
static double turn_cm(const Trail *trail, Landmark mark, Shake at)
{
    Vec3 out_cm = trail_step_cm(trail, mark, at.from, at.frame);
    Vec3 on_cm = trail_step_cm(trail, mark, at.frame, at.back);
    if (!(vec3_dot(out_cm, on_cm) < 0))
        return 0;
    return (vec3_length(out_cm) + vec3_length(on_cm) - vec3_length(vec3_add(out_cm, on_cm))) / 2;
}

/* Whether there are two even steps to either side. */
static bool is_evenly_keyed(const Trail *trail, Shake at)
{
    static const double uneven_share = 0.1;
    size_t step = at.frame - at.from;
    if (at.from < step || at.frame + 2 * step >= trail->count)
        return false;
    const double *times_s = trail->times_s + at.from - step;
    double first_s = times_s[step] - times_s[0];
    for (size_t i = 1; i < 4; i++)
        if (fabs(times_s[(i + 1) * step] - times_s[i * step] - first_s) > uneven_share * first_s)
            return false;
    return true;
}

/* The fourth difference is 0 on any cubic, and about 8 times the deviation of noise. */
static double noise_cm(const Trail *trail, Landmark mark, Shake at)
{
    static const double factors[] = {-1, 3, -3, 1};
    size_t step = at.frame - at.from, first = at.from - step;
    Vec3 sum_cm = {0};
    double squares = 0, least_square = INFINITY;
    for (size_t i = 0; i < COUNT_OF(factors); i++) {
        Vec3 step_cm = trail_step_cm(trail, mark, first + i * step, first + (i + 1) * step);
        sum_cm = vec3_add_scaled(sum_cm, step_cm, factors[i] / 8);
        squares += vec3_dot(step_cm, step_cm) / 4;
        least_square = fmin(least_square, vec3_dot(step_cm, step_cm));
    }
    /* Animation on twos holds still between its steps, which noise never does. */
    if (least_square < 1e-6 * squares)
        return 0;
    return vec3_dot(sum_cm, sum_cm) > masked_noise_share * masked_noise_share * squares
               ? vec3_length(sum_cm)
               : 0;
}

static void measure_shake(const Trail *trail, Shake at, Tremor *tremor)
{
    if (!trail_at(trail, at.frame)->is_shown)
        return;
    double step_s = (trail->times_s[at.back] - trail->times_s[at.from]) / 2;
    double masked_cm =
        masked_share * vec3_length(trail_step_cm(trail, MARK_WRIST, at.from, at.back)) / 2;
    ShakeKind last = is_evenly_keyed(trail, at) ? SHAKE_NOISE : SHAKE_TURN;
    for (ShakeKind kind = SHAKE_TURN; kind <= last && step_s <= slowest_step_s[kind]; kind++) {
        for (Landmark mark = 0; mark < MARK_COUNT; mark++) {
            at.cm = kind == SHAKE_TURN ? turn_cm(trail, mark, at) : noise_cm(trail, mark, at);
            Shake *known = &tremor->of[kind][mark][at.frame % TRAIL_FRAMES];
            if (at.cm > known->cm && at.cm > masked_cm)
                *known = at;
        }
    }
}

static int largest_first(const void *a, const void *b)
{
    const Shake *first = a, *second = b;
    int order = (first->cm < second->cm) - (first->cm > second->cm);
    return order ? order : (first->frame > second->frame) - (first->frame < second->frame);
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

/* Whether it turns back at three steps in a row. A wave turns at one, and a recoil at two. */
static bool zigzags(const Shake *turns, size_t first, size_t last)
{
    for (size_t frame = first; frame <= last; frame++) {
        const Shake *turn = &turns[frame % TRAIL_FRAMES];
        if (turn->cm > 0 && turn->from >= first && turn->back <= last &&
            turns[turn->from % TRAIL_FRAMES].cm > 0 && turns[turn->back % TRAIL_FRAMES].cm > 0)
            return true;
    }
    return false;
}

static void judge_stretch(const Trail *trail, const Stretch *stretch, Landmark mark, size_t last,
                          Tremor *tremor, const Rule *rule)
{
    const Shake *all = tremor->of[stretch->kind][mark];
    double limit_cm = trail->faults->inspection->character->thresholds.jitter_cm *
                      stretch->limit_share / landmark_weight(mark);
    double least_cm = least_share * limit_cm;
    size_t first = all[last % TRAIL_FRAMES].cm > least_cm ? stretch_start(trail, stretch, last) : 0;
    if (first == 0)
        return;
    Shake shakes[TRAIL_FRAMES];
    size_t count = 0, needed = (size_t)ceil(stretch->shaking_share * (double)(last + 1 - first));
    size_t worse_count = 0;
    for (size_t frame = first; frame <= last; frame++) {
        const Shake *shake = &all[frame % TRAIL_FRAMES];
        if (shake->cm > least_cm)
            shakes[count++] = *shake;
        worse_count += shake->cm > tremor->worst_share * limit_cm;
    }
    if (count < needed || worse_count <= needed / 2 ||
        (stretch->kind == SHAKE_TURN && !zigzags(all, first, last)))
        return;
    qsort(shakes, count, sizeof *shakes, largest_first);
    /* The largest may be a spike, or the clip's own motion. */
    Shake typical = shakes[needed / 2];
    const double *times_s = trail->times_s;
    BoneFault fault = {rule, .harm_cm = typical.cm, times_s[typical.frame]};
    text_put(fault.words, sizeof fault.words, "shakes the skin by %.3g cm from frame to frame",
             fault.harm_cm);
    Detour detour = {times_s[typical.from], fault.time_s, times_s[typical.back]};
    if (bone_faults_blame(trail->faults, trail->limb, trail->head, detour, typical.cm / limit_cm,
                          fault))
        tremor->worst_share = typical.cm / limit_cm;
}

void find_jitter(const Trail *trail, size_t frame, Tremor *tremor, const Rule *rule)
{
    for (ShakeKind kind = 0; kind < SHAKE_KINDS; kind++)
        for (Landmark mark = 0; mark < MARK_COUNT; mark++)
            tremor->of[kind][mark][frame % TRAIL_FRAMES].cm = 0;
    if (frame == 0 || frame + 1 == trail->count)
        return;
    measure_shake(trail, (Shake){0, frame - 1, frame, frame + 1}, tremor);
    size_t from = trail_stride(trail, frame, -1), back = trail_stride(trail, frame, 1);
    if (back - from > 2)
        measure_shake(trail, (Shake){0, from, frame, back}, tremor);
    FOR_EACH (const Stretch, stretch, stretches, COUNT_OF(stretches))
        for (Landmark mark = 0; mark < MARK_COUNT; mark++)
            judge_stretch(trail, stretch, mark, frame, tremor, rule);
}

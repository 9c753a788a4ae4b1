#include "skin/faults/spikes.h"

#include "base/memory.h"

/* A spike stays out for no more frames, and no longer; and each jump is no slower. */
enum { MOST_FRAMES_OUT = 3 };
static const double longest_out_s = 0.07, slowest_jump_s = 0.072, staying_pops = 1.5;
/* How many times the steps near it a spike is. Animation on twos or threes holds each pose. */
enum { STEPS_NEAR = 3 };
static const double isolation = 2;
/* A clip may rightly start or end with a snap, so its first or last frame has to stand out more:
 * by the first of these if it is the rest pose, or else by the second and far. */
static const double rest_end_isolation = 3, end_isolation = 8, end_pops = 4;
/* A shorter clip is a pose, whose first key is often the rest. */
static const double shortest_clip_s = 0.3;
/* Of the limit: a smaller step is not looked into, and a frame this near to rest is at rest. */
static const double least_share = 0.25, at_rest_share = 0.15;

/* Frames: the skin is away from `first` to `last`. At a clip's end, `from` is `first` or `back` is
 * `last`. */
typedef struct Outing {
    size_t from, first, last, back;
    size_t spacing; /* how many frames one of its steps spans */
} Outing;

static double distance_cm(const Trail *trail, Landmark mark, size_t from, size_t to)
{
    return vec3_length(trail_step_cm(trail, mark, from, to));
}

/* As far as it would go in the time of a jump, since the next key may be long after. */
static double pace_cm(const Trail *trail, Landmark mark, size_t from, size_t to, double jump_s)
{
    double took_s = trail->times_s[to] - trail->times_s[from];
    return distance_cm(trail, mark, from, to) * (took_s > jump_s ? jump_s / took_s : 1);
}

static Landmark group_of(Landmark mark)
{
    return mark < MARK_HAND_ALONE ? MARK_ELBOW : mark < MARK_TIPS_ALONE ? mark : MARK_TIPS_ALONE;
}

/* The largest step within it and near it, of the landmark or of one that is taken likewise. */
static double largest_other_step_cm(const Trail *trail, Landmark like, Outing at, double jump_s)
{
    double most_cm = 0;
    size_t step = at.spacing;
    for (Landmark mark = group_of(like); mark < MARK_COUNT && group_of(mark) == group_of(like);
         mark++) {
        for (size_t i = 0; i < STEPS_NEAR; i++) {
            if (at.from >= (i + 1) * step)
                most_cm = fmax(most_cm, pace_cm(trail, mark, at.from - (i + 1) * step,
                                                at.from - i * step, jump_s));
            if (at.back + (i + 1) * step < trail->count)
                most_cm = fmax(most_cm, pace_cm(trail, mark, at.back + i * step,
                                                at.back + (i + 1) * step, jump_s));
        }
        for (size_t frame = at.first; frame < at.last; frame++)
            most_cm = fmax(most_cm, distance_cm(trail, mark, frame, frame + 1));
    }
    return most_cm;
}

static bool is_at_rest(const Trail *trail, size_t frame, double pop_cm)
{
    const Landmarks *marks = &trail_at(trail, frame)->marks;
    FOR_EACH (const Landmarks, pose, trail->limb->references, trail->limb->reference_count) {
        double most_cm = 0;
        for (Landmark mark = 0; mark < MARK_TIPS; mark++)
            most_cm = worse(most_cm, vec3_distance(marks->cm[mark], pose->cm[mark]));
        if (most_cm < at_rest_share * pop_cm)
            return true;
    }
    return false;
}

/* The larger of its jumps' times, or 0 if it is no spike by its times alone. */
static double jump_time_s(const Trail *trail, Outing at)
{
    const double *times_s = trail->times_s;
    double jump_s = fmax(times_s[at.first] - times_s[at.from], times_s[at.back] - times_s[at.last]);
    bool is_end = at.from == at.first || at.back == at.last;
    for (size_t frame = at.from; frame <= at.back; frame++)
        if (!trail_at(trail, frame)->is_shown)
            return 0;
    return jump_s > slowest_jump_s || times_s[at.last] - times_s[at.first] > longest_out_s ||
                   (is_end && times_s[trail->count - 1] - times_s[0] < shortest_clip_s)
               ? 0
               : jump_s;
}

/* How far the landmark goes out and back. */
static double detour_cm(const Trail *trail, Landmark mark, Outing at)
{
    double out_cm = distance_cm(trail, mark, at.from, at.first);
    double back_cm = distance_cm(trail, mark, at.last, at.back);
    if (at.from == at.first || at.back == at.last)
        return mark < MARK_TIPS ? out_cm + back_cm : 0;
    double jump_cm = fmin(out_cm, back_cm), gap_cm = distance_cm(trail, mark, at.from, at.back);
    /* A swing of two frames goes round an arc, and does not come back. */
    return gap_cm < jump_cm ? jump_cm - gap_cm / 2 : 0;
}

/* A clip that is blocked out in held poses jumps from each to the next, its last too. */
static bool jumps_likewise(const Trail *trail, Landmark mark, Outing at, double cm)
{
    size_t first = at.first < TRAIL_REACH ? 0 : at.first - TRAIL_REACH;
    for (size_t frame = first; frame < at.first + TRAIL_REACH && frame + 1 < trail->count; frame++)
        if ((frame < at.from || frame >= at.back) &&
            isolation * distance_cm(trail, mark, frame, frame + 1) > cm)
            return true;
    return false;
}

static void judge(const Trail *trail, Outing at, const Rule *spike, const Rule *rest_frame)
{
    double jump_s = jump_time_s(trail, at);
    if (jump_s == 0)
        return;
    double pop_cm = trail->faults->inspection->character->thresholds.pop_cm;
    bool is_end = at.from == at.first || at.back == at.last;
    bool arm_rests = is_at_rest(trail, at.first, pop_cm);
    double apart = !is_end ? isolation : arm_rests ? rest_end_isolation : end_isolation;
    double limit_cm = pop_cm * (is_end && !arm_rests ? end_pops : 1), share = 0, harm_cm = 0;
    /* One that stays may be a quick gesture. */
    if (!is_end && at.last > at.first)
        limit_cm *= staying_pops;
    for (Landmark mark = 0; mark < MARK_COUNT; mark++) {
        double cm = detour_cm(trail, mark, at);
        if (cm * landmark_weight(mark) > least_share * limit_cm &&
            cm > apart * largest_other_step_cm(trail, mark, at, jump_s) &&
            !(is_end && !arm_rests && jumps_likewise(trail, mark, at, cm))) {
            share = fmax(share, cm * landmark_weight(mark) / limit_cm);
            harm_cm = fmax(harm_cm, cm);
        }
    }
    if (share == 0)
        return;
    size_t beside = at.from == at.first ? at.back : at.from;
    bool is_rest = arm_rests && !is_at_rest(trail, beside, pop_cm);
    const double *times_s = trail->times_s;
    BoneFault fault = {is_rest ? rest_frame : spike, .harm_cm = harm_cm, times_s[at.first]};
    text_put(fault.words, sizeof fault.words, "%s, which throws the skin %.3g cm",
             is_rest ? "snaps to its rest pose for a moment" : "jumps for a moment", harm_cm);
    Detour detour = {times_s[beside], fault.time_s, times_s[is_end ? beside : at.back]};
    bone_faults_blame(trail->faults, trail->limb, trail->head, detour, share, fault);
}

/* Most frames come after no step that is large enough. */
static bool may_jump(const Trail *trail, size_t from, size_t to)
{
    double least_cm = least_share * trail->faults->inspection->character->thresholds.pop_cm;
    for (Landmark mark = 0; mark < MARK_COUNT; mark++) {
        Vec3 step_cm = vec3_scale(trail_step_cm(trail, mark, from, to), landmark_weight(mark));
        if (vec3_dot(step_cm, step_cm) > least_cm * least_cm)
            return true;
    }
    return from == to;
}

void find_spikes(const Trail *trail, size_t frame, const Rule *spike, const Rule *rest_frame)
{
    size_t from = frame - (frame > 0), end = trail->count - 1;
    if (may_jump(trail, from, frame))
        for (size_t last = frame; last < frame + MOST_FRAMES_OUT && last <= end; last++)
            judge(trail, (Outing){from, frame, last, last + (last < end), 1}, spike, rest_frame);
    from = trail_stride(trail, frame, -1);
    size_t back = trail_stride(trail, frame, 1);
    size_t spacing = frame - from > back - frame ? frame - from : back - frame;
    if (spacing > 1 && may_jump(trail, from, frame))
        judge(trail, (Outing){from, frame, frame, back, spacing}, spike, rest_frame);
}

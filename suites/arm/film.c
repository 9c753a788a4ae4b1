#include "suites/arm/film.h"

#include "base/memory.h"
#include "picture/arm_turntable.h"

/* A blend is over in half a second, so it too plays at this pace. */
#define FRAME_S 0.05

typedef struct Film {
    Snapshot *frames; /* their captions are the labels */
    size_t count, beside, shown;
    const char *caption;
} Film;

typedef struct NotedBlend {
    BlendRequest request; /* with no steps if there is none */
    double *steps_s;
    double before_s;
} NotedBlend;

/* A worker runs one case at a time. */
static Film film;
static NotedBlend blend;

static const char path_caption[] = "The solver's answers as its target moves along a path.";
static const char blend_caption[] = "The solver's answers through the blend, slowed down.";

static void keep(Film made)
{
    free(film.frames);
    film = made;
}

static void add_reach(Film *made, const ArmFixture *arm, const ReachRequest *request,
                      const Reached *reached)
{
    Snapshot *frame = APPEND(made->frames, made->count);
    *frame = snapshot_of_reach(arm, request, reached);
    text_put(frame->caption, sizeof frame->caption, "frame %zu%s", made->count - 1,
             isfinite(reached->miss_cm) ? "" : ": not finite");
}

static void add_moment(Film *made, const ArmFixture *arm, const Posture *posture, double time_s)
{
    Snapshot *frame = APPEND(made->frames, made->count);
    *frame = (Snapshot){SNAPSHOT_POSE, arm->rig.side, *posture};
    text_put(frame->caption, sizeof frame->caption, "%.3f s%s", time_s,
             arm_pose_is_finite(&posture->pose) ? "" : ": not finite");
}

void film_stops(const Trial *trial, const ArmFixture *arm, const Stop *stops, int count, int beside,
                int shown)
{
    if (!trial_illustrating(trial))
        return;
    Film made = {.beside = beside, shown, path_caption};
    FOR_EACH (const Stop, stop, stops, count)
        add_reach(&made, arm, &stop->request, &stop->reached);
    keep(made);
}

void film_postures(const Trial *trial, const ArmFixture *arm, const Posture *postures, int count,
                   double from_s, double step_s, int beside, int shown)
{
    if (!trial_illustrating(trial))
        return;
    Film made = {.beside = beside, shown, blend_caption};
    for (int i = 0; i < count; i++)
        add_moment(&made, arm, &postures[i], from_s + i * step_s);
    keep(made);
}

static bool may_ask_more(Trial *trial, const ArmFixture *arm)
{
    return !arm->subject->driver->is_file && trial_retake(trial);
}

void film_requests(Trial *trial, const ArmFixture *arm, const ReachRequest requests[FILM_FRAMES],
                   int shown)
{
    if (!may_ask_more(trial, arm))
        return;
    Film made = {.beside = shown - 1, shown, path_caption};
    FOR_EACH (const ReachRequest, request, requests, FILM_FRAMES) {
        ReachAnswer answer = {0};
        if (!subject_ask(arm->subject, &reach_operation, request, &answer, &(Error){0})) {
            free(made.frames);
            return;
        }
        Reached reached = reached_of(arm, request, &answer);
        add_reach(&made, arm, request, &reached);
    }
    keep(made);
}

void film_glide(Trial *trial, const ArmFixture *arm, const ReachRequest *a, const ReachRequest *b)
{
    enum { SHOWN = FILM_FRAMES / 2 };
    const double path_arms = 0.35;
    if (!trial_illustrating(trial))
        return;
    Vec3 step_cm = vec3_scale(vec3_unit_or(vec3_sub(b->target_cm, a->target_cm), vec3(0, 1, 0)),
                              path_arms * arm_length_cm(&arm->rig) / FILM_FRAMES);
    ReachRequest requests[FILM_FRAMES];
    for (int i = 0; i < FILM_FRAMES; i++) {
        requests[i] = i < SHOWN ? *a : *b;
        requests[i].target_cm =
            vec3_add_scaled(requests[i].target_cm, step_cm, i - SHOWN + (i < SHOWN));
    }
    film_requests(trial, arm, requests, SHOWN);
}

void film_blend(const Trial *trial, const BlendRequest *request, double before_s)
{
    /* As the picture does, it keeps what led to the failure. */
    if (!trial_illustrating(trial) || (blend.steps_s && trial_failed(trial)))
        return;
    free(blend.steps_s);
    blend = (NotedBlend){
        *request, memory_copy(request->steps_s, request->step_count, sizeof(double)), before_s};
    blend.request.steps_s = blend.steps_s;
}

static double time_after_s(int steps)
{
    double time_s = 0;
    for (int i = 0; i < steps; i++)
        time_s += blend.steps_s[i];
    return time_s;
}

static bool add_answer(Film *made, const ArmFixture *arm, const BlendRequest *request,
                       double time_s)
{
    Posture posture = {0};
    if (!subject_ask(arm->subject, &blend_operation, request, &posture, &(Error){0}))
        return false;
    add_moment(made, arm, &posture, time_s);
    return true;
}

/* Takes the noted steps that end before that time, and one more for what is left. */
static bool add_blend_at(Film *made, const ArmFixture *arm, double time_s)
{
    BlendRequest request = blend.request;
    double *steps_s = NEW(double, request.step_count + 1), done_s = 0;
    int whole = 0;
    for (; whole < request.step_count && done_s + blend.steps_s[whole] < time_s; whole++)
        done_s += steps_s[whole] = blend.steps_s[whole];
    steps_s[whole] = time_s - done_s;
    request.steps_s = steps_s;
    request.step_count = whole + 1;
    request.retargets &= whole >= request.retarget_after;
    bool answered = add_answer(made, arm, &request, time_s);
    free(steps_s);
    return answered;
}

static void play_blend(const ArmFixture *arm)
{
    const BlendRequest *request = &blend.request;
    double shown_s = time_after_s(request->step_count);
    double goal_s = request->retargets
                        ? time_after_s(request->retarget_after) + request->retarget_duration_s
                        : request->duration_s;
    double step_s = fmax(shown_s, goal_s) / FILM_FRAMES;
    bool jumps = !isnan(blend.before_s), ok = step_s > 0;
    Film made = {.caption = blend_caption};
    int i = 0;
    for (; ok && i * step_s < (jumps ? blend.before_s : shown_s); i++)
        ok = add_blend_at(&made, arm, i * step_s);
    made.beside = jumps ? made.count : 0;
    ok = ok && (!jumps || add_blend_at(&made, arm, blend.before_s));
    made.shown = made.count;
    ok = ok && add_answer(&made, arm, request, shown_s);
    for (; ok && i <= FILM_FRAMES; i++)
        ok = i * step_s <= shown_s || add_blend_at(&made, arm, i * step_s);
    if (ok)
        keep(made);
    else
        free(made.frames);
}

static void pack(const ArmFixture *arm, Text *packed)
{
    Turntable table = {NEW(TurntableFrame, film.count), film.count, film.shown, film.beside};
    StagedSnapshot *staged = NEW(StagedSnapshot, film.count);
    Scene *scenes = NEW(Scene, film.count);
    for (size_t i = 0; i < film.count; i++) {
        snapshot_stage(&staged[i], arm, &film.frames[i]);
        scenes[i] = staged[i].scene;
        scenes[i].shows_roll = true;
        const char *label = film.frames[i].caption;
        /* Two stills need time to be read. */
        table.frames[i] = (TurntableFrame){text_copy(*label ? label : "the pose"),
                                           (double)i * (film.count > 2 ? FRAME_S : 1)};
    }
    arm_turntable_add_arm(&table, "the arm", scenes);
    arm_turntable_add_marks(&table, scenes);
    arm_turntable_aim(&table, scenes, film.count, &scenes[film.beside], &scenes[film.shown]);
    turntable_pack(&table, packed);
    turntable_free(&table);
    free(scenes);
    free(staged);
}

void film_attach(Trial *trial, const ArmFixture *arm, const Snapshot *stills, int count)
{
    if (count) {
        if (blend.request.step_count && may_ask_more(trial, arm))
            play_blend(arm);
        if (!film.count)
            keep((Film){memory_copy(stills, count, sizeof *stills), count, 0, count - 1,
                        count > 1 ? "The two poses of the picture." : "The pose of the picture."});
        Text packed = {0};
        pack(arm, &packed);
        trial_attach_file(trial, TURNTABLE_FILE, film.caption, packed.data, packed.length);
        text_free(&packed);
    }
    keep((Film){0});
    free(blend.steps_s);
    blend = (NotedBlend){0};
}

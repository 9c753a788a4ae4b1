#include "picture/fault_frames.h"

#include "base/memory.h"
#include "base/stats.h"

enum { STEPS_TO_POSE = 10 };
/* A long clip keeps each key near the fault, and an even sample of the rest. */
enum { EVEN_STEPS = 40, KEYS_EACH_WAY = 12 };
static const double to_pose_s = 1.5;

static void pose_on_the_way(const void *context, size_t frame, Posed *posed)
{
    const FaultView *view = ((const FaultFrames *)context)->view;
    const Skeleton *skeleton = &view->character->skeleton;
    double share = (double)frame / STEPS_TO_POSE;
    posed_copy(posed, view->posed, view->character);
    for (size_t node = 0; frame < STEPS_TO_POSE && node < skeleton->count; node++) {
        const Transform *from = &skeleton->rest[node], *to = &view->posed->local[node];
        posed->local[node] = (Transform){vec3_lerp(from->translation, to->translation, share),
                                         quat_slerp(from->rotation, to->rotation, share),
                                         vec3_lerp(from->scale, to->scale, share)};
    }
    FOR_EACH (MorphWeight, morph, posed->morphs, posed->morph_count)
        morph->change *= share;
}

static void add_way_to_pose(const FaultView *view, Turntable *table)
{
    for (int step = 0; step <= STEPS_TO_POSE; step++) {
        char *label = step == 0              ? text_copy("at rest")
                      : step < STEPS_TO_POSE ? text_format("%d%%", 100 * step / STEPS_TO_POSE)
                                             : text_copy(view->pose_label);
        *APPEND(table->frames, table->frame_count) =
            (TurntableFrame){label, to_pose_s * step / STEPS_TO_POSE};
    }
    /* A wrong bind is plainest at rest. */
    *(view->cause == CAUSE_BINDS ? &table->beside : &table->shown) = STEPS_TO_POSE;
    table->is_smooth = true;
}

static void pose_in_clip(const void *context, size_t frame, Posed *posed)
{
    const FaultFrames *frames = context;
    playback_apply(frames->view->playback, frames->view->character,
                   frames->table->frames[frame].time_s, posed);
}

/* In no order, and some twice. */
static double *times_to_show(const FaultView *view, size_t *count)
{
    const Motion *motion = view->playback->motion;
    size_t keys = motion->frame_count, nearest = 0;
    double *times_s = NULL;
    while (nearest + 1 < keys && motion->frames_s[nearest] < view->time_s)
        nearest++;
    for (size_t key = nearest > KEYS_EACH_WAY ? nearest - KEYS_EACH_WAY : 0;
         key < keys && key <= nearest + KEYS_EACH_WAY; key++)
        *APPEND(times_s, *count) = motion->frames_s[key];
    /* Keys may be few, and a fault may lie between them. */
    for (size_t step = 0; step <= EVEN_STEPS; step++)
        *APPEND(times_s, *count) =
            keys > EVEN_STEPS
                ? motion->frames_s[step * (keys - 1) / EVEN_STEPS]
                : lerp(motion->frames_s[0], motion->frames_s[keys - 1], (double)step / EVEN_STEPS);
    *APPEND(times_s, *count) = view->time_s;
    *APPEND(times_s, *count) = view->beside_s;
    return times_s;
}

static size_t frame_at(Turntable *table, double time_s)
{
    size_t frame = 0;
    while (frame + 1 < table->frame_count && table->frames[frame + 1].time_s <= time_s)
        frame++;
    table->frames[frame].time_s = time_s;
    return frame;
}

static void add_clip(const FaultView *view, Turntable *table)
{
    static const double least_step_s = 1e-4;
    size_t count = 0;
    double *times_s = times_to_show(view, &count);
    stats_sort(times_s, count);
    FOR_EACH (const double, time_s, times_s, count)
        if (!table->frame_count ||
            *time_s - table->frames[table->frame_count - 1].time_s > least_step_s)
            *APPEND(table->frames, table->frame_count) =
                (TurntableFrame){text_format("at %.4g s", *time_s), *time_s};
    table->beside = view->beside_s == view->time_s ? 0 : frame_at(table, view->beside_s);
    table->shown = frame_at(table, view->time_s);
    free(times_s);
}

Poser fault_frames(const FaultView *view, Turntable *table, FaultFrames *frames)
{
    *frames = (FaultFrames){view, table};
    (view->playback ? add_clip : add_way_to_pose)(view, table);
    return (Poser){view->character, table->frame_count,
                   view->playback ? pose_in_clip : pose_on_the_way, frames};
}

/* When a take is sampled: at every key in its range, and at the file's frame rate between keys that
 * lie further apart. Engines import it so. Finer samples would show the spins of Euler angles that
 * flip between two baked frames, which no game plays. */
#include <string.h>

#include "base/memory.h"
#include "base/stats.h"
#include "formats/fbx/take.h"

/* Exporters round the ticks of one frame differently from curve to curve. */
static const double same_time_s = 1e-4;
enum { MOST_FRAMES_BETWEEN_KEYS = 1000 };

typedef struct Times {
    double *items_s;
    size_t count;
    const FbxCurve *last; /* the next most likely has the same */
} Times;

static void add_curve(FbxTake *take, const FbxCurve *curve, Times *times)
{
    take->is_stepped &= curve->is_stepped || curve->is_constant;
    const FbxCurve *last = times->last;
    if (curve->key_count == 0 ||
        (last && last->key_count == curve->key_count &&
         memcmp(last->times_s, curve->times_s, curve->key_count * sizeof(double)) == 0))
        return;
    times->last = curve;
    FOR_EACH (const double, time_s, curve->times_s, curve->key_count)
        *APPEND(times->items_s, times->count) = *time_s;
}

static void add_frames_until(FbxTake *take, double time_s, double frames_per_s)
{
    double *last_s = &take->frames_s[take->frame_count - 1], from_s = *last_s;
    if (time_s - from_s <= same_time_s) {
        *last_s = fmax(from_s, time_s); /* by which every stepped key has been passed */
        return;
    }
    double gap = (time_s - from_s) * frames_per_s, first = floor(from_s * frames_per_s);
    double stride = ceil(gap / MOST_FRAMES_BETWEEN_KEYS);
    for (int step = 1; !take->is_stepped && gap > 1.5 && step <= MOST_FRAMES_BETWEEN_KEYS; step++) {
        double frame_s = (first + step * stride) / frames_per_s;
        if (frame_s >= time_s - same_time_s)
            break;
        if (frame_s > take->frames_s[take->frame_count - 1] + same_time_s)
            *APPEND(take->frames_s, take->frame_count) = frame_s;
    }
    *APPEND(take->frames_s, take->frame_count) = time_s;
}

bool fbx_take_find_frames(FbxTake *take, const double range_s[2], double frames_per_s, Error *error)
{
    Times keys = {0};
    take->is_stepped = true;
    FOR_EACH (const FbxLayer, layer, take->layers, take->layer_count)
        add_curve(take, layer->percent.curves, &keys);
    FOR_EACH (const FbxDrive, drive, take->drives, take->drive_count)
        for (size_t i = 0; i < COUNT_OF(drive->node.curves); i++)
            add_curve(take, &drive->node.curves[i], &keys);
    double start_s = 0, end_s = 0;
    if (keys.count > 0) {
        stats_sort(keys.items_s, keys.count);
        bool has_range = isfinite(range_s[1] - range_s[0]) && range_s[1] > range_s[0];
        start_s = has_range ? range_s[0] : keys.items_s[0];
        end_s = has_range ? range_s[1] : keys.items_s[keys.count - 1];
    }
    *APPEND(take->frames_s, take->frame_count) = start_s;
    bool ok = true;
    for (size_t i = 0; ok && i <= keys.count; i++) {
        add_frames_until(take, i < keys.count ? fmin(keys.items_s[i], end_s) : end_s, frames_per_s);
        ok = model_within_limit(take->frame_count, MODEL_MAX_CLIP_KEYS, "frames", error);
    }
    free(keys.items_s);
    return ok;
}

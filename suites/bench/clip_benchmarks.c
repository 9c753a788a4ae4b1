/* A moment of a clip on the sample figure: through the lanes, and by the reference in doubles. */
#include "base/memory.h"
#include "skin/checks/clip_scan.h"
#include "suites/bench/suite.h"

/* Ten seconds of every joint turning, so that no frame repeats and none is subdivided. */
enum { KEYS = 320, KEYS_PER_S = 32 };
/* The reference is slow, so its pass is shorter. */
enum { REFERENCE_FRAMES = 16 };

typedef struct Reel {
    Character *character;
    Inspector *inspector;
    ClipSource source;
    Motion motion;
    ScanRequest request;
    ClipScan found, expected;
} Reel;

static Track swaying_track(const Character *character, const Joint *joint)
{
    Track track = {joint->node, TRACK_ROTATION,    INTERPOLATE_LINEAR,
                   KEYS,        NEW(double, KEYS), NEW(double, 4 * (size_t)KEYS)};
    for (size_t key = 0; key < KEYS; key++) {
        double time_s = track.times_s[key] = (double)key / KEYS_PER_S;
        Quat turn = quat_about(joint->axes[AXIS_FLEX], 0.3 + 0.3 * sin(2 * time_s + joint->node));
        Quat q = quat_mul(character->skeleton.rest[joint->node].rotation, turn);
        const double value[4] = {q.x, q.y, q.z, q.w};
        for (size_t i = 0; i < 4; i++)
            track.values[4 * key + i] = value[i];
    }
    return track;
}

static bool scan(void *state, Error *error)
{
    (void)error;
    Reel *reel = state;
    reel->found = clip_scan(&reel->request);
    return true;
}

static bool scans_agree(void *state, Error *error)
{
    Reel *reel = state;
    ClipScan found = reel->found, expected = reel->expected;
    reel->found.worst = NAN;
    return (found.worst == expected.worst && found.worst_s == expected.worst_s) ||
           error_set(error, "it found %g at %g s, and the other scan %g at %g s", found.worst,
                     found.worst_s, expected.worst, expected.worst_s);
}

static void close_reel(void *state)
{
    Reel *reel = state;
    motion_free(&reel->motion);
    clip_source_free(&reel->source);
    inspector_free(reel->inspector);
    character_free(reel->character);
    free(reel);
}

/* `definition` says whether it is the reference. */
static bool open_reel(const void *definition, Subject *subject, TimedWork *work, Error *error)
{
    (void)subject;
    bool is_reference = *(const bool *)definition;
    size_t frames = is_reference ? REFERENCE_FRAMES : KEYS;
    Reel *reel = NEW(Reel, 1);
    *work = (TimedWork){"", (int)frames, .state = reel, scan, scans_agree, close_reel};
    const Character *character = reel->character = character_open("sample:figure", NULL, error);
    if (!character || !clip_source_open(character, NULL, false, &reel->source, error))
        return false;
    Clip clip = {"sway", 0, (KEYS - 1.0) / KEYS_PER_S};
    FOR_EACH (const Joint, joint, character->joints, character->joint_count)
        clip_add_track(&clip, swaying_track(character, joint));
    if (!motion_of_clip(character, &reel->source, clip, &reel->motion, error))
        return false;
    reel->inspector = inspector_new(character);
    reel->request = (ScanRequest){reel->inspector, playback_of(&reel->motion), 0, frames,
                                  .is_exhaustive = !is_reference};
    reel->expected = clip_scan(&reel->request);
    reel->request.is_exhaustive = is_reference;
    text_put(work->workload, sizeof work->workload, "sway 1, %zu vertices, %zu tracks",
             character->body->vertex_count, clip.track_count);
    return true;
}

const Benchmark clip_benchmarks[] = {
    {"bench.skin.clip", "Sampling, skinning and judging one frame of a clip on the sample figure.",
     0, open_reel, &(bool){false}},
    {"bench.skin.clip_reference",
     "The same frame in doubles, with no vector lanes and nothing skipped.", 0, open_reel,
     &(bool){true}},
    {0},
};

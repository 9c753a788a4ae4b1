#include "skin/checks/clip_scan.h"

#include "base/memory.h"
#include "base/random.h"
#include "skin/character/region.h"
#include "tests/unit/skin/character/sample_body.h"

enum { KEYS = 4 };

typedef struct Take {
    const char *body;
    double turn_rad, slide_m, growth, walk_m; /* the most of each */
    bool only_left;
} Take;

static Vec3 random_vector(Random *random, double size)
{
    double x = random_between(random, -size, size), y = random_between(random, -size, size);
    return vec3(x, y, random_between(random, -size, size));
}

static void random_key(Take take, TrackPath path, Transform rest, Random *random, double *value)
{
    Quat q =
        quat_mul(rest.rotation, quat_from_rotation_vector(random_vector(random, take.turn_rad)));
    Vec3 v = path == TRACK_ROTATION ? quat_vector(q)
             : path == TRACK_SCALE  ? vec3_add(rest.scale, random_vector(random, take.growth))
                                    : vec3_add(vec3_scale(rest.translation, 0.01),
                                               random_vector(random, take.slide_m));
    const double all[4] = {v.x, v.y, v.z, q.w};
    for (int i = 0; i < (path == TRACK_ROTATION ? 4 : 3); i++)
        value[i] = all[i];
}

/* Its first two keys are the rest pose, so that a frame repeats. */
static Clip random_clip(const Body *body, Take take, Random *random)
{
    Clip clip = {"random", 0, KEYS - 1};
    for (int node = 0; node < (int)body->node_count; node++) {
        Take own = take;
        if (body->nodes[node].parent == NO_NODE)
            own.slide_m += take.walk_m;
        if (random_below(random, 16) != 0)
            own.growth = 0;
        for (TrackPath path = TRACK_TRANSLATION; path <= TRACK_SCALE; path++) {
            Track track = {node,
                           path,
                           INTERPOLATE_LINEAR,
                           KEYS,
                           NEW(double, KEYS),
                           NEW(double, 4 * (size_t)KEYS)};
            for (size_t key = 0; key < KEYS; key++) {
                track.times_s[key] = (double)key;
                random_key(key < 2 ? (Take){0} : own, path, body->rest_local[node], random,
                           track.values + key * track_width(&track));
            }
            clip_add_track(&clip, track);
        }
    }
    return clip;
}

static void expect_same_scan(ClipScan found, ClipScan expected)
{
    cr_expect_eq(found.worst, expected.worst, "%.17g is not %.17g", found.worst, expected.worst);
    cr_expect_eq(found.worst_s, expected.worst_s);
    cr_expect(found.warned_s == expected.warned_s ||
              (isnan(found.warned_s) && isnan(expected.warned_s)));
}

static void expect_same_notes(const Findings *found, const Findings *expected)
{
    cr_assert_eq(found->count, expected->count);
    FOR_EACH (const Finding, finding, expected->items, expected->count) {
        const Finding *same = findings_get(found, finding->rule->code);
        cr_assert_eq(same->count, finding->count, "%s", finding->rule->code);
        cr_expect_arr_eq(same->items, finding->items, finding->count * sizeof(uint32_t));
    }
}

static void compare_kernel(ScanRequest request, ClipScan expected, const Findings *expected_notes)
{
    expect_same_scan(clip_scan(&request), expected);
    ScanRequest first = request, second = request;
    first.end_frame = second.first_frame = KEYS / 2;
    expect_same_scan(clip_scan_join(clip_scan(&first), clip_scan(&second)), expected);
    Findings notes = {0};
    request.notes = &notes;
    expect_same_scan(clip_scan(&request), expected);
    expect_same_notes(&notes, expected_notes);
    findings_free(&notes);
}

/* Gives what the reference finds. */
static Findings compare_scans(Take take)
{
    Error error;
    Character *character = character_of_body(sample_body_or_fail(take.body), NULL, &error);
    Focus *focus = take.only_left ? focus_new(character, &(Region){HAND_LEFT}, NULL, 0) : NULL;
    character->focus = focus;
    ClipSource source;
    Motion motion;
    Clip clip = random_clip(character->body, take, &(Random){7});
    cr_assert(clip_source_open(character, NULL, false, &source, &error) &&
              motion_of_clip(character, &source, clip, &motion, &error));
    Findings notes = {0};
    Inspector *inspector = inspector_new(character);
    ClipScan expected = clip_scan(
        &(ScanRequest){inspector, playback_of(&motion), 0, KEYS, .is_exhaustive = true, &notes});
    cr_expect_gt(expected.worst, 0);
    for (LaneKernel kernel = 0; kernel < KERNEL_COUNT; kernel++) {
        if (!lane_kernel_is_supported(kernel))
            continue;
        setenv("RIGPROOF_KERNEL", lane_kernel_name(kernel), 1);
        inspector_free(inspector);
        inspector = inspector_new(character);
        compare_kernel((ScanRequest){inspector, playback_of(&motion), 0, KEYS}, expected, &notes);
    }
    inspector_free(inspector);
    motion_free(&motion);
    clip_source_free(&source);
    if (focus)
        focus_free(focus);
    character_free(character);
    return notes;
}

/* `code` is what the take must show, or NULL for nothing. */
static void expect_finding(Take take, const char *code)
{
    Findings notes = compare_scans(take);
    cr_expect(code ? findings_get(&notes, code) != NULL : notes.count == 0, "%s: %s", take.body,
              code ? code : "sound");
    findings_free(&notes);
}

Test(clip_scan, a_sound_clip_measures_as_by_the_reference)
{
    expect_finding((Take){"figure", 0.2}, NULL);
    expect_finding((Take){"figure", 0.2, .walk_m = 3000}, NULL);
}

Test(clip_scan, faults_are_those_of_the_reference)
{
    expect_finding((Take){"thigh-on-hand", 0.8}, "torn-edge");
    expect_finding((Take){"thigh-on-hand", 0.8, .only_left = true}, "torn-edge");
    expect_finding((Take){"shoulder-seam", 0.5}, "open-seam");
    expect_finding((Take){"cross-hand", 0.8}, "shredded-patch");
    expect_finding((Take){"figure", 2}, "collapsed-skin");
}

Test(clip_scan, rigid_skin_is_judged_once_a_bone_is_blown_up)
{
    expect_finding((Take){"sword", 0.1, .growth = 30}, "torn-edge");
}

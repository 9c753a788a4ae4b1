#include "cli/skin_prove_cover.h"

#include "base/memory.h"
#include "cli/output.h"
#include "os/file.h"
#include "os/file_inputs.h"

enum { OUTLIERS_SAID = 8 };

static void note(Coverage *coverage, const char *kind, const char *name, Excess excess)
{
    coverage->compared_count++;
    if (excess.joint || excess.fits_no_range)
        *APPEND(coverage->outliers, coverage->outlier_count) =
            (Outlier){kind, text_copy(name), excess};
}

static bool read_pose(const Args *args, const Character *character, const char *path,
                      Coverage *coverage, Error *error)
{
    /* With --direct, the canonical rest is never read. */
    file_note_input(path, NULL);
    if (text_equal(path_name(path), CANONICAL_REST_NAME))
        return true;
    HandPose pose;
    if (!fit_pose(args, path, character, &pose, error))
        return false;
    const char *why = hand_pose_cannot_tell(&pose, character);
    if (why) {
        error_write(error, "%s: %s", path, why);
    } else {
        const Skeleton *skeleton = &character->skeleton;
        Transform *local = memory_copy(skeleton->rest, skeleton->count, sizeof(Transform));
        Excess excess = {0};
        hand_pose_apply(&pose, local);
        cover_pose(character, local, &excess, &coverage->wide);
        note(coverage, "pose", pose.name, excess);
        free(local);
    }
    hand_pose_free(&pose);
    return !why;
}

static bool read_poses(const Args *args, const Character *character, Coverage *coverage,
                       Error *error)
{
    BodySettings settings;
    if (!read_body_settings(args, character->body->path, &settings, error))
        return false;
    const char *folder = settings.poses;
    if (!folder)
        return check_pose_name(args, NULL, error);
    PathList files = {0};
    bool ok = folder_list(folder, (const char *const[]){".json", NULL}, &files, error);
    for (size_t i = 0; ok && i < files.count; i++)
        ok = read_pose(args, character, files.paths[i], coverage, error);
    path_list_free(&files);
    ok = ok && (coverage->compared_count > 0 ||
                error_set(error, "%s: no pose files; name a folder of .json poses", folder));
    return ok;
}

static bool read_clip(const Character *character, const ClipSource *source, size_t index,
                      Coverage *coverage, Error *error)
{
    Motion motion;
    if (!motion_open(character, source, index, &motion, error))
        return false;
    const char *misfit = motion_misfit(&motion, character);
    if (misfit) {
        warn("the clip '%s' is not compared with the ranges: it %s", motion.clip.name, misfit);
    } else {
        Excess excess = {0};
        cover_motion(character, &motion, &excess, &coverage->wide);
        note(coverage, "clip", motion.clip.name, excess);
    }
    motion_free(&motion);
    return true;
}

bool coverage_read(const Args *args, const Character *character, Coverage *coverage, Error *error)
{
    *coverage = (Coverage){.wide = character->ranges, .is_widened = args_has(args, "--cover")};
    ClipLibrary library = {0};
    bool ok = read_poses(args, character, coverage, error) &&
              clip_library_open(args, character, &library, error);
    for (size_t file = 0; ok && file < library.count; file++) {
        const ClipSource *source = &library.sources[file];
        for (size_t i = 0; ok && i < source->body->model->clip_count; i++)
            ok = read_clip(character, source, i, coverage, error);
    }
    clip_library_free(&library);
    return ok && (!coverage->is_widened || coverage->compared_count > 0 ||
                  error_set(error, "--cover has no pose or clip to hold; add --poses DIR or "
                                   "--clip-from FILE, or drop it"));
}

void coverage_free(Coverage *coverage)
{
    for (size_t i = 0; i < coverage->outlier_count; i++)
        free(coverage->outliers[i].name);
    free(coverage->outliers);
    *coverage = (Coverage){0};
}

void coverage_add_json(const Coverage *coverage, const Body *body, cJSON *json)
{
    cJSON_AddNumberToObject(json, "compared", (double)coverage->compared_count);
    cJSON *outside = cJSON_AddArrayToObject(json, "outside");
    for (size_t i = 0; i < coverage->outlier_count; i++) {
        const Outlier *outlier = &coverage->outliers[i];
        const Excess *excess = &outlier->excess;
        cJSON *item = json_append_object(outside);
        json_add_string(item, "kind", outlier->kind);
        json_add_string(item, "name", outlier->name);
        json_add_string(item, "bone", excess->joint ? body->nodes[excess->joint->node].name : NULL);
        json_add_string(item, "axis", excess->joint ? joint_axis_name(excess->axis) : NULL);
        cJSON_AddNumberToObject(item, "angle_deg", excess->angle_deg);
        cJSON_AddNumberToObject(item, "by_deg", excess->by_deg);
        cJSON_AddBoolToObject(item, "covered", coverage->is_widened && !excess->fits_no_range);
    }
}

void coverage_say(const Coverage *coverage, const Body *body)
{
    size_t count = coverage->outlier_count, misfits = 0;
    if (coverage->compared_count > 0)
        say("%zu of %zu poses and clips %s\n", count, coverage->compared_count,
            coverage->is_widened ? "left the ranges before they were widened"
            : count              ? "leave these ranges; --cover widens them"
                                 : "leave these ranges");
    for (size_t i = 0; i < count; i++) {
        const Outlier *outlier = &coverage->outliers[i];
        const Excess *excess = &outlier->excess;
        misfits += excess->fits_no_range;
        if (i < OUTLIERS_SAID && excess->joint)
            say("  %s %s: %s reaches %s %.1f°\n", outlier->kind, outlier->name,
                body->nodes[excess->joint->node].name, joint_axis_name(excess->axis),
                excess->angle_deg);
        else if (i < OUTLIERS_SAID)
            say("  %s %s\n", outlier->kind, outlier->name);
    }
    if (count > OUTLIERS_SAID)
        say("  and %zu more, which --json lists\n", count - OUTLIERS_SAID);
    if (misfits > 0)
        say("no range can hold %zu of them: they slide or scale a bone of an arm or a hand, or "
            "turn one that "
            "the proof does not\n",
            misfits);
}

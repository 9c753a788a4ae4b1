#include "run/survey_clips.h"

#include <string.h>

#include "base/memory.h"
#include "os/file.h"
#include "skin/pose/motion.h"

/* Gaps between two skeletons, as shares of the arms' length. Exports of one skeleton differ by
 * rounding, or by a default pose that stretches a little. Those that were built alike for different
 * figures have their bones turned a little, and those of other conventions a right angle. */
static const double own_gap = 0.03, alike_direction_gap = 0.3;
/* Unrelated skeletons share a few names, such as those of the upper arm and the forearm. */
static const double most_missing = 0.25;

static bool moves_bones_apart(const Motion *motion, const Character *character)
{
    FOR_EACH (const Joint, joint, character->joints, character->joint_count)
        if (joint->parent != NO_JOINT && motion->driven[joint->node] & 1 << TRACK_TRANSLATION)
            return true;
    return false;
}

static ClipFit judge_fit(ClipFile *file, const ClipSource *source, const Character *character)
{
    SkeletonGap gap = clip_source_gap(source, character);
    bool drives = false, misfits = false, sets_lengths = false;
    for (size_t i = 0; !isnan(gap.places) && i < source->body->model->clip_count; i++) {
        Motion motion;
        Error error;
        if (!motion_open(character, source, i, &motion, &error)) {
            file->problem = file->problem ? file->problem : text_copy(error.message);
            return FIT_NONE;
        }
        drives |= motion_drives_joint(&motion, character);
        misfits |= motion_misfit(&motion, character) != NULL;
        sets_lengths |= moves_bones_apart(&motion, character);
        motion_free(&motion);
    }
    if (!drives || misfits)
        return drives ? FIT_NAMES_ONLY : FIT_NONE;
    if (gap.places <= own_gap)
        return FIT_OWN;
    bool plays = sets_lengths ? gap.places <= character->thresholds.length_share
                              : gap.directions <= alike_direction_gap;
    return plays && gap.missing <= most_missing ? FIT_PLAYS : FIT_NAMES_ONLY;
}

/* Unity's "Hero@Run.fbx" is for the "Hero.fbx" of any folder. */
static bool is_named_for(const char *path, const char *body)
{
    const char *name = path_name(path), *own = path_name(body);
    size_t stem = strcspn(name, "@");
    return name[stem] && strncmp(name, own, stem) == 0 && own + stem == strrchr(own, '.');
}

void clip_file_offer(ClipFile *file, const Character *character, int nearness, cJSON *entry)
{
    ClipSource source;
    Error ignored;
    if (!clip_source_open(character, file->path, false, &source, &ignored))
        return;
    ClipFit fit = judge_fit(file, &source, character);
    clip_source_free(&source);
    /* One that is named for a body is wrong if it does not fit it. */
    if (fit != FIT_NONE && is_named_for(file->path, character->body->path)) {
        fit = FIT_OWN;
        nearness = INT32_MAX;
    }
    if (fit < file->fit || (fit == file->fit && nearness < file->nearness))
        return;
    if (fit > file->fit || nearness > file->nearness)
        file->entry_count = 0;
    file->fit = fit;
    file->nearness = nearness;
    *APPEND(file->entries, file->entry_count) = entry;
}

const char *clip_file_assign(const ClipFile *file)
{
    if (file->fit == FIT_NONE)
        return file->problem ? file->problem : "its clips move no body's arms";
    if (file->fit == FIT_NAMES_ONLY)
        return "its clips were made for another skeleton; retarget them, or add it to a body's "
               "\"clip_from\" to see them play as they are";
    for (size_t i = 0; i < file->entry_count; i++) {
        cJSON *entry = file->entries[i], *list = json_get(entry, "clip_from");
        cJSON_AddItemToArray(list ? list : cJSON_AddArrayToObject(entry, "clip_from"),
                             cJSON_CreateString(file->path));
    }
    return NULL;
}

void clip_file_free(ClipFile *file)
{
    free(file->entries);
    free(file->problem);
}

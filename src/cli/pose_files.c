#include "cli/pose_files.h"

#include <string.h>

#include "base/memory.h"
#include "cli/output.h"
#include "cli/output_file.h"
#include "os/file.h"

const Option canonical_options[] = {
    {"--canonical", "FILE",
     "the rest of the pose file's skeleton (default: " CANONICAL_REST_NAME " beside it)"},
    {"--direct", NULL, "take the pose file's rotations as they are"},
    {0},
};

const Option clip_source_options[] = {
    {"--clip-from", "FILE", "the file that holds the clips (default: the body)"},
    {0},
};

bool read_canonical(const Args *args, const char *pose_path, PoseFile *canonical, Error *error)
{
    if (args_has(args, "--direct"))
        return !args_has(args, "--canonical") ||
               error_set(error, "--direct uses no canonical rest; drop it or --canonical");
    if (args_has(args, "--canonical"))
        return pose_file_read(args_string(args, "--canonical", NULL), canonical, error);
    return pose_file_read_beside(pose_path, canonical, error);
}

static bool is_built_in(const char *name, Suggestion *suggestion)
{
    for (const char *const *known = built_in_pose_names; *known; known++) {
        if (text_equal(name, *known))
            return true;
        suggestion_offer(suggestion, *known);
    }
    return false;
}

bool check_pose_name(const Args *args, const char *name, Error *error)
{
    bool direct = args_has(args, "--direct"), canonical = args_has(args, "--canonical");
    Suggestion suggestion = {name};
    bool is_file = name && !is_built_in(name, &suggestion);
    if (direct && canonical)
        return error_set(error, "--direct uses no canonical rest; drop it or --canonical");
    if ((direct || canonical) && !is_file)
        return error_set(error, "%s is about a pose file; give one, or drop it",
                         direct ? "--direct" : "--canonical");
    if (is_file && !file_exists(name) && !strpbrk(name, "./")) {
        error_write(error, "the pose '%s' is no file, nor flat, relaxed, grip or fist", name);
        return suggestion_explain(&suggestion, error);
    }
    return true;
}

bool fit_pose(const Args *args, const char *name, const Character *character, HandPose *pose,
              Error *error)
{
    if (hand_pose_built_in(character, name, pose))
        return true;
    PoseFile file = {0}, rest = {0};
    bool ok = pose_file_read(name, &file, error) && read_canonical(args, name, &rest, error);
    if (ok) {
        const PoseFile *canonical = rest.path ? &rest : NULL;
        pose_file_fit(&file, canonical, character, pose);
        char *warning = pose_file_warning(&file, canonical, pose);
        if (warning && !args_has(args, "--direct"))
            warn("%s", warning);
        free(warning);
    }
    pose_file_free(&file);
    pose_file_free(&rest);
    return ok;
}

bool clip_library_open(const Args *args, const Character *character, ClipLibrary *library,
                       Error *error)
{
    BodySettings settings;
    *library = (ClipLibrary){0};
    if (!read_body_settings(args, character->body->path, &settings, error))
        return false;
    bool allow_outside = settings.character.body.allow_outside;
    bool ok = args_has(args, "--clip-from") ||
              clip_source_open(character, NULL, allow_outside,
                               APPEND(library->sources, library->count), error);
    const cJSON *file;
    cJSON_ArrayForEach (file, settings.clip_from)
        ok = ok && clip_source_open(character, file->valuestring, allow_outside,
                                    APPEND(library->sources, library->count), error);
    return ok;
}

void clip_library_free(ClipLibrary *library)
{
    for (size_t i = 0; i < library->count; i++)
        clip_source_free(&library->sources[i]);
    free(library->sources);
    *library = (ClipLibrary){0};
}

void warn_of_clip_source(const ClipSource *source, const Character *character)
{
    char *warning = clip_source_warning(source, character);
    if (warning)
        warn("%s", warning);
    free(warning);
}

/* Taking the first of two clips with one name could pass a body that tears in the other. */
bool clip_library_play(const ClipLibrary *library, const Character *character, const char *name,
                       Motion *motion, Error *error)
{
    const ClipSource *found = NULL, *rival = NULL;
    size_t index = 0, other;
    Text misses = {0};
    for (size_t i = 0; !rival && i < library->count; i++) {
        const ClipSource *source = &library->sources[i];
        Error miss;
        if (!clip_find(source->body->model, name, found ? &other : &index, &miss))
            text_addf(&misses, "%s%s", misses.length ? "\n" : "", miss.message);
        else if (!found)
            found = source;
        else if (found->body->hash != source->body->hash)
            rival = source;
    }
    if (!found)
        error_write(error, "%s", text_string(&misses));
    text_free(&misses);
    if (rival)
        return error_set(error,
                         "%s and %s both have a clip named '%s'; choose one with --clip-from",
                         found->body->path, rival->body->path, name);
    if (found)
        warn_of_clip_source(found, character);
    return found && motion_open(character, found, index, motion, error);
}

bool read_clip_time(const Args *args, const Motion *motion, double *time_s, Error *error)
{
    /* `skin clips` shows an end to hundredths, and typing that back deserves no warning. */
    static const double ROUNDING_S = 0.005;
    *time_s = motion->frames_s[0];
    if (!args_number(args, "--time", 0, 1e9, time_s, error))
        return false;
    if (*time_s > motion->clip.end_s + ROUNDING_S)
        warn("the clip '%s' ends at %.4g s, so its last frame is taken", motion->clip.name,
             motion->clip.end_s);
    return true;
}

Exit write_pose_file(const Args *args, const PoseFile *file, const char *path, Error *error)
{
    Text text = {0};
    pose_file_add_text(file, &text);
    bool ok = output_write(args, path, FILE_POSE, &text, error);
    text_free(&text);
    if (ok && !say_file_as_json(args, path, (Fact[]){{"bones", file->bone_count}, {0}}))
        say("%s: %zu bones\n", path, file->bone_count);
    return ok ? EXIT_PASSED : EXIT_BAD_INPUT;
}

bool has_fingers_or_complain(const Character *character)
{
    for (size_t i = 0; i < character->hands.count; i++)
        if (character->hands.items[i].finger_count > 0)
            return true;
    complain("%s: no finger bones were found; name them with --hands FILE", character->body->path);
    return false;
}

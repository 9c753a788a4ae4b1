#include "base/memory.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/pose_files.h"
#include "skin/pose/clip_audit.h"

static const Option options[] = {
    {"--clip", "NAME", "only this clip, bone by bone"},
    {0},
};

static void add_clip(cJSON *clips, const Motion *motion, const Character *character)
{
    const ModelNode *nodes = character->body->nodes;
    ClipAudit audit = clip_audit(motion, character);
    cJSON *json = json_append_object(clips);
    json_add_string(json, "name", motion->clip.name);
    json_add_string(json, "file", motion->source->body->path);
    cJSON_AddNumberToObject(json, "frames", (double)motion->frame_count);
    cJSON_AddNumberToObject(json, "end_s", motion->clip.end_s);
    cJSON_AddNumberToObject(json, "mean_deg", audit.mean_deg);
    cJSON_AddNumberToObject(json, "max_deg", audit.max_deg);
    json_add_string(json, "max_bone", audit.track_count ? nodes[audit.max_node].name : NULL);
    cJSON_AddNumberToObject(json, "frozen", (double)audit.frozen_count);
    cJSON *tracks = cJSON_AddArrayToObject(json, "tracks");
    for (size_t i = 0; i < audit.track_count; i++) {
        cJSON *track = json_append_object(tracks);
        json_add_string(track, "bone", nodes[audit.tracks[i].node].name);
        cJSON_AddNumberToObject(track, "mean_deg", audit.tracks[i].mean_deg);
        cJSON_AddNumberToObject(track, "max_deg", audit.tracks[i].max_deg);
        cJSON_AddBoolToObject(track, "frozen", audit.tracks[i].frozen);
    }
    free(audit.tracks);
}

static void print_tracks(const cJSON *clip)
{
    const cJSON *track;
    cJSON_ArrayForEach (track, json_get(clip, "tracks"))
        say("%16s %6.1f° %6.1f° %9s    %s\n", "", json_number_or(track, "mean_deg", 0),
            json_number_or(track, "max_deg", 0),
            cJSON_IsTrue(json_get(track, "frozen")) ? "frozen" : "",
            json_string_or(track, "bone", ""));
}

static void print_text(const cJSON *clips, bool by_bone)
{
    say("%7s %8s %7s %7s %9s  %s\n", "frames", "ends", "mean", "most", "frozen", "clip");
    const cJSON *clip;
    cJSON_ArrayForEach (clip, clips) {
        say("%7.0f %6.2f s %6.1f° %6.1f° %3.0f of %2d  %s\n", json_number_or(clip, "frames", 0),
            json_number_or(clip, "end_s", 0), json_number_or(clip, "mean_deg", 0),
            json_number_or(clip, "max_deg", 0), json_number_or(clip, "frozen", 0),
            cJSON_GetArraySize(json_get(clip, "tracks")), json_string_or(clip, "name", ""));
        if (by_bone)
            print_tracks(clip);
    }
}

typedef struct Listing {
    const Character *character;
    cJSON *clips;
    bool has_misfit;
} Listing;

/* Frees the motion. */
static void list_motion(Listing *listing, Motion *motion)
{
    add_clip(listing->clips, motion, listing->character);
    const char *misfit = motion_misfit(motion, listing->character);
    if (misfit && !listing->has_misfit)
        complain("%s: the clip '%s' %s", motion->source->body->path, motion->clip.name, misfit);
    listing->has_misfit |= misfit != NULL;
    motion_free(motion);
}

static bool list_source(Listing *listing, const ClipSource *source, Error *error)
{
    warn_of_clip_source(source, listing->character);
    for (size_t i = 0; i < source->body->model->clip_count; i++) {
        Motion motion;
        if (!motion_open(listing->character, source, i, &motion, error))
            return false;
        list_motion(listing, &motion);
    }
    return true;
}

static Exit audit_clips(const Args *args, const Character *character, const ClipLibrary *library,
                        cJSON *clips, Error *error)
{
    Listing listing = {character, clips};
    const char *name = args_string(args, "--clip", NULL);
    if (name) {
        Motion motion;
        if (!clip_library_play(library, character, name, &motion, error))
            return EXIT_BAD_INPUT;
        list_motion(&listing, &motion);
    }
    for (size_t i = 0; !name && i < library->count; i++)
        if (!list_source(&listing, &library->sources[i], error))
            return EXIT_BAD_INPUT;
    if (!clips->child)
        complain("%s: has no clips; name a file of them with --clip-from",
                 library->sources[0].body->path);
    return clips->child && !listing.has_misfit && has_fingers_or_complain(character)
               ? EXIT_PASSED
               : EXIT_INCONCLUSIVE;
}

static Exit run(const Args *args, Error *error)
{
    Character *character = open_skeleton(args, args->operands[0], error);
    ClipLibrary library = {0};
    cJSON *json = cJSON_CreateObject(), *clips = cJSON_AddArrayToObject(json, "clips");
    Exit exit = character && clip_library_open(args, character, &library, error)
                    ? audit_clips(args, character, &library, clips, error)
                    : EXIT_BAD_INPUT;
    if (exit != EXIT_BAD_INPUT && !args_has(args, "--json") && clips->child)
        print_text(clips, args_has(args, "--clip"));
    say_json_if(exit != EXIT_BAD_INPUT && args_has(args, "--json"), json);
    clip_library_free(&library);
    character_free(character);
    return exit;
}

const Command skin_clips_command = {
    .name = "skin clips",
    .operands = "BODY",
    .summary = "Show how far each clip curls the fingers, and which tracks never move",
    .details = "Angles are from the rest pose, over the finger bones that the clip turns.",
    .example = "rigproof skin clips sample",
    .options = {options, clip_source_options, body_options, json_options},
    .run = run,
};

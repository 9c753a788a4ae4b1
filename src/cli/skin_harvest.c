#include "base/memory.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/output_file.h"
#include "cli/pose_files.h"

static const Option options[] = {
    {"-o", "FILE", "where to write the pose"},
    {"--clip", "NAME", "the clip for both hands"},
    {"--frame", "N", "which of the clip's key times to take, from 0"},
    {"--time", "S", "the moment in seconds, in place of --frame"},
    {"--left-clip", "NAME", "the clip for the left hand"},
    {"--left-frame", "N", "the frame for the left hand"},
    {"--right-clip", "NAME", "the clip for the right hand"},
    {"--right-frame", "N", "the frame for the right hand"},
    {0},
};

typedef struct SideOptions {
    HandSide side;
    const char *clip, *frame;
} SideOptions;

static const SideOptions sides[] = {
    {HAND_LEFT, "--left-clip", "--left-frame"},
    {HAND_RIGHT, "--right-clip", "--right-frame"},
};

typedef struct Harvest {
    Character *character;
    ClipLibrary clips;
    PoseFile canonical, file;
    size_t turned_count; /* finger bones that the clips drive */
} Harvest;

static const char *clip_of(const Args *args, const SideOptions *side)
{
    return args_string(args, side->clip, args_string(args, "--clip", NULL));
}

static bool check_options(const Args *args, Error *error)
{
    if (!args_has(args, "-o"))
        return error_set(error, "nowhere to write; add -o POSE.json");
    if (!clip_of(args, &sides[0]) && !clip_of(args, &sides[1]))
        return error_set(error, "no clip; add --clip NAME, which 'rigproof skin clips' lists");
    if (args_has(args, "--frame") && args_has(args, "--time"))
        return error_set(error, "give --frame or --time, not both");
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        if (args_has(args, sides[i].frame) && !clip_of(args, &sides[i]))
            return error_set(error, "%s needs a clip; add %s NAME", sides[i].frame, sides[i].clip);
    return true;
}

static bool choose_time(const Args *args, const SideOptions *side, const Motion *motion,
                        double *time_s, Error *error)
{
    const char *option = args_has(args, side->frame) ? side->frame : "--frame";
    if (!args_has(args, option) && args_has(args, "--time"))
        return read_clip_time(args, motion, time_s, error);
    if (!args_has(args, option))
        return error_set(error, "no moment of '%s'; add --frame N (0 to %zu) or --time S",
                         motion->clip.name, motion->frame_count - 1);
    int64_t frame = 0;
    if (!args_integer(args, option, 0, (int64_t)motion->frame_count - 1, &frame, error))
        return error_at(error, "clip '%s'", motion->clip.name);
    *time_s = motion->frames_s[frame];
    return true;
}

static void take_fingers(Harvest *harvest, const Motion *motion, HandSide side, double time_s)
{
    const Character *character = harvest->character;
    size_t turned = 0, before = harvest->file.bone_count;
    for (size_t i = 0; i < character->hands.count; i++) {
        const Hand *hand = &character->hands.items[i];
        for (int j = 1; j < hand->joint_count && hand->side == side; j++)
            turned += motion_turns(motion, hand->joints[j].node);
    }
    const Skeleton *skeleton = &character->skeleton;
    Transform *local = memory_copy(skeleton->rest, skeleton->count, sizeof(Transform));
    motion_apply(motion, character, time_s, local);
    harvest_fingers(character, local, side, harvest->canonical.path ? &harvest->canonical : NULL,
                    &harvest->file);
    free(local);
    const char *misfit = motion_misfit(motion, character);
    if (harvest->file.bone_count > before && (misfit || turned == 0))
        warn("%s hand: the clip '%s' %s", hand_side_name(side), motion->clip.name,
             misfit ? misfit : "turns none of its fingers");
    harvest->turned_count += turned;
}

static bool take_hand(const Args *args, const SideOptions *side, Harvest *harvest, Error *error)
{
    const char *name = clip_of(args, side);
    Motion motion = {0};
    double time_s = 0;
    bool ok =
        !name || (clip_library_play(&harvest->clips, harvest->character, name, &motion, error) &&
                  choose_time(args, side, &motion, &time_s, error));
    if (ok && name)
        take_fingers(harvest, &motion, side->side, time_s);
    motion_free(&motion);
    return ok;
}

static Exit harvest_pose(const Args *args, Harvest *harvest, Error *error)
{
    const Character *character = harvest->character;
    const char *path = args_string(args, "-o", "");
    if (!clip_library_open(args, character, &harvest->clips, error) ||
        !read_canonical(args, path, &harvest->canonical, error) ||
        !output_check(args, path, FILE_POSE, error))
        return EXIT_BAD_INPUT;
    if (!take_hand(args, &sides[0], harvest, error) || !take_hand(args, &sides[1], harvest, error))
        return EXIT_BAD_INPUT;
    if (!has_fingers_or_complain(character))
        return EXIT_INCONCLUSIVE;
    if (harvest->turned_count == 0) {
        complain("%s: the clip turns no finger; nothing was written", character->body->path);
        return EXIT_INCONCLUSIVE;
    }
    return write_pose_file(args, &harvest->file, path, error);
}

static Exit run(const Args *args, Error *error)
{
    if (!check_options(args, error))
        return EXIT_BAD_INPUT;
    Harvest harvest = {open_skeleton(args, args->operands[0], error)};
    Exit exit = harvest.character ? harvest_pose(args, &harvest, error) : EXIT_BAD_INPUT;
    pose_file_free(&harvest.file);
    pose_file_free(&harvest.canonical);
    clip_library_free(&harvest.clips);
    character_free(harvest.character);
    return exit;
}

const Command skin_harvest_command = {
    .name = "skin harvest",
    .operands = "BODY",
    .summary = "Write the fingers of a clip's frame as a pose file",
    .details = "A hand that is given no clip is left out. Where " CANONICAL_REST_NAME
               " lies beside\nthe output, the pose is written for that skeleton.",
    .example = "rigproof skin harvest sample --clip Grab --time 0.5 -o grab.json",
    .options = {options, clip_source_options, canonical_options, body_options, json_options},
    .run = run,
};

#include "cli/commands.h"
#include "cli/output_file.h"
#include "cli/pose_files.h"

static const Option options[] = {
    {"-o", "FILE", "where to write the rests"},
    {0},
};

static Exit run(const Args *args, Error *error)
{
    const char *path = args_string(args, "-o", NULL);
    if (!path)
        return bad_input(error, "nowhere to write; add -o " CANONICAL_REST_NAME);
    Character *character = open_skeleton(args, args->operands[0], error);
    PoseFile file = {0};
    Exit exit = character && output_check(args, path, FILE_POSE, error) ? EXIT_INCONCLUSIVE
                                                                        : EXIT_BAD_INPUT;
    if (exit != EXIT_BAD_INPUT && has_fingers_or_complain(character)) {
        harvest_fingers(character, character->skeleton.rest, HAND_SIDE_UNKNOWN, NULL, &file);
        exit = write_pose_file(args, &file, path, error);
    }
    pose_file_free(&file);
    character_free(character);
    return exit;
}

const Command skin_canonical_rest_command = {
    .name = "skin canonical-rest",
    .operands = "BODY",
    .summary = "Write the rest rotations of a body's fingers",
    .details = "Keep the file beside poses made on that body, so that they fit other bodies too.",
    .example = "rigproof skin canonical-rest sample -o poses/" CANONICAL_REST_NAME,
    .options = {options, body_options, json_options},
    .run = run,
};

#include "cli/commands.h"
#include "cli/output.h"
#include "cli/output_file.h"
#include "cli/pose_files.h"
#include "skin/pose/bake.h"

static const Option options[] = {{FORCE_OPTION}, {0}};

static Exit bake(const Args *args, const Character *character, const HandPose *pose, Error *error)
{
    const Body *body = character->body;
    const char *name = args->operands[1], *path = args->operands[2];
    const char *why = hand_pose_cannot_tell(pose, character);
    if (pose->bone_count == 0) {
        complain("%s: the pose '%s' %s; nothing was written", body->path, name, why);
        return EXIT_INCONCLUSIVE;
    }
    if (why && body->vertex_count > 0)
        warn("the pose '%s' %s", name, why);
    Text file = {0};
    bool ok = check_model_output(args, path, error) &&
              bake_pose(character, pose, path, &file, error) &&
              output_write(args, path, FILE_GLTF, &file, error);
    text_free(&file);
    if (ok)
        tell_of_conversion(body->model, path, "normals, UVs or materials");
    const Fact facts[] = {{"pose", .text = pose->name},
                          {"posed_bones", pose->bone_count},
                          {"skipped_bones", pose->skipped_count},
                          {0}};
    if (ok && !say_file_as_json(args, path, facts))
        say("%s: rests in %s (%zu bones posed, %zu skipped)\n", path, pose->name, pose->bone_count,
            pose->skipped_count);
    return ok ? EXIT_PASSED : EXIT_BAD_INPUT;
}

static Exit run(const Args *args, Error *error)
{
    if (!check_pose_name(args, args->operands[1], error))
        return EXIT_BAD_INPUT;
    Character *character = open_skeleton(args, args->operands[0], error);
    HandPose pose = {0};
    Exit exit = character && fit_pose(args, args->operands[1], character, &pose, error)
                    ? bake(args, character, &pose, error)
                    : EXIT_BAD_INPUT;
    hand_pose_free(&pose);
    character_free(character);
    return exit;
}

const Command skin_bake_command = {
    .name = "skin bake",
    .operands = "BODY POSE OUT",
    .summary = "Write a copy of a body that rests in a pose",
    .details =
        "POSE is a pose file, or flat, relaxed, grip or fist. OUT is a .glb, .gltf or .vrm.\n"
        "Only the posed bones change. A clip that drives them still overrides the pose.",
    .example = "rigproof skin bake sample fist fist.glb",
    .options = {options, canonical_options, body_options, json_options},
    .run = run,
};

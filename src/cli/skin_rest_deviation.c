#include <stdlib.h>

#include "cli/body.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "skin/pose/rest_deviation.h"

static bool open_rests(const Args *args, const char *source, Rests *rests, Error *error)
{
    if (text_has_suffix(source, ".json"))
        return pose_file_read(source, &rests->file, error);
    Character *character = rests->character = open_skeleton(args, source, error);
    if (character)
        harvest_fingers(character, character->skeleton.rest, HAND_SIDE_UNKNOWN, NULL, &rests->file);
    return character != NULL;
}

static void print_json(const RestDeviation *deviation)
{
    cJSON *json = cJSON_CreateObject(), *bones = cJSON_AddObjectToObject(json, "bones");
    for (size_t i = 0; i < deviation->bone_count; i++)
        cJSON_AddNumberToObject(bones, deviation->bones[i].name, deviation->bones[i].angle_deg);
    cJSON_AddNumberToObject(json, "max_deg",
                            deviation->bone_count ? deviation->bones[0].angle_deg : NAN);
    cJSON_AddNumberToObject(json, "skipped_bones", (double)deviation->skipped_count);
    say_json(json);
}

static void print_text(const RestDeviation *deviation)
{
    static const double SHOWN_FROM_DEG = 0.005; /* less would print as 0.00 */
    if (deviation->bone_count == 0)
        return;
    say("%zu bones compared, %zu skipped; they rest %.2f° apart at most\n", deviation->bone_count,
        deviation->skipped_count, deviation->bones[0].angle_deg);
    for (size_t i = 0; i < deviation->bone_count; i++)
        if (!(deviation->bones[i].angle_deg < SHOWN_FROM_DEG))
            say("  %6.2f°  %s\n", deviation->bones[i].angle_deg, deviation->bones[i].name);
}

static Exit run(const Args *args, Error *error)
{
    Rests rests[2] = {0};
    Exit exit = EXIT_BAD_INPUT;
    if (open_rests(args, args->operands[0], &rests[0], error) &&
        open_rests(args, args->operands[1], &rests[1], error)) {
        RestDeviation deviation = rest_deviation(&rests[0], &rests[1]);
        (args_has(args, "--json") ? print_json : print_text)(&deviation);
        exit = deviation.bone_count ? EXIT_PASSED : EXIT_INCONCLUSIVE;
        if (exit == EXIT_INCONCLUSIVE)
            complain("%s and %s share no finger bone by name, so nothing was compared",
                     args->operands[0], args->operands[1]);
        free(deviation.bones);
    }
    for (int i = 0; i < 2; i++) {
        pose_file_free(&rests[i].file);
        character_free(rests[i].character);
    }
    return exit;
}

const Command skin_rest_deviation_command = {
    .name = "skin rest-deviation",
    .operands = "CANONICAL OTHER",
    .summary = "Measure how far two skeletons' fingers rest apart",
    .details = "Each is a body, or a rest file whose name ends in .json.",
    .example = "rigproof skin rest-deviation sample sample:fused",
    .options = {body_options, json_options},
    .run = run,
};

#include <string.h>

#include "arm/import/import.h"
#include "base/memory.h"
#include "cli/body.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/output_file.h"

static const Option options[] = {
    {"-o", "RIG.json", "Where to write the rig"},
    {"--side", "l|r", "Which arm (default the right, or the only one)"},
    {"--units", "m|cm|mm", "The model's unit (default metres, unless the arm is over 10 m long)"},
    {"--hands"},
    {CONFIG_OPTION},
    {"--allow-outside"},
    {0},
};

static bool read_options(const Args *args, ImportOptions *chosen, Error *error)
{
    static const char *const units[] = {"m", "cm", "mm", NULL};
    static const double units_cm[] = {100, 1, 0.1};
    int unit = -1;
    if (!args_side(args, "--side", &chosen->side, error) ||
        !args_choice(args, "--units", units, &unit, error))
        return false;
    chosen->unit_cm = unit < 0 ? 0 : units_cm[unit];
    return args_has(args, "-o") || error_set(error, "nowhere to write; add -o RIG.json");
}

static cJSON *describe(const Imported *imported, const char *path)
{
    const ArmRig *rig = &imported->rig;
    cJSON *json = cJSON_CreateObject();
    json_add_string(json, "rig", path);
    json_add_string(json, "side", arm_side_names[rig->side]);
    json_add_string(json, "kind", imported->is_skinned ? "skinned" : "rigid");
    cJSON_AddNumberToObject(json, "upper_cm", arm_upper_cm(rig));
    cJSON_AddNumberToObject(json, "lower_cm", arm_lower_cm(rig));
    cJSON_AddNumberToObject(json, "hand_cm", vec3_length(rig->effector_cm[ARM_FINGERTIP]));
    cJSON_AddNumberToObject(json, "max_difference_cm", imported->worst_cm);
    cJSON *bones = cJSON_AddObjectToObject(json, "bones");
    for (int part = ARM_UPPER_ARM; part < ARM_PART_COUNT; part++)
        json_add_string(bones, arm_part_names[part], imported->bones[part]);
    cJSON *notes = cJSON_AddArrayToObject(json, "notes");
    for (const char *line = text_string(&imported->notes); *line; line = strchr(line, '\n') + 1) {
        char *note = text_format("%.*s", (int)strcspn(line, "\n"), line);
        cJSON_AddItemToArray(notes, cJSON_CreateString(note));
        free(note);
    }
    return json;
}

static void print(const Imported *imported, const char *path)
{
    const ArmRig *rig = &imported->rig;
    say("Wrote %s: a %s arm, from %s\n", path, arm_side_names[rig->side],
        imported->is_skinned ? "a skinned skeleton" : "rigid parts");
    say("  upper arm  %7.2f cm  %s\n", arm_upper_cm(rig), imported->bones[ARM_UPPER_ARM]);
    say("  forearm    %7.2f cm  %s\n", arm_lower_cm(rig), imported->bones[ARM_FOREARM]);
    say("  hand       %7.2f cm  %s\n", vec3_length(rig->effector_cm[ARM_FINGERTIP]),
        imported->bones[ARM_HAND]);
    say("Read back, its joints are within %.4f cm of the model's distances.\n", imported->worst_cm);
    for (const char *line = text_string(&imported->notes); *line; line = strchr(line, '\n') + 1)
        say("Note: %.*s.\n", (int)strcspn(line, "\n"), line);
    say("A model holds no joint limits, so they are the built-in ones: edit \"limits\" to suit.\n");
}

static Exit run(const Args *args, Error *error)
{
    ImportOptions chosen;
    if (!read_options(args, &chosen, error))
        return EXIT_BAD_INPUT;
    const char *path = args_string(args, "-o", NULL);
    Character *character = open_skeleton(args, args->operands[0], error);
    Imported imported = {0};
    bool ok = character && import_arm(character, chosen, &imported, error) &&
              output_write(args, path, FILE_RIG, &imported.file, error);
    if (ok && args_has(args, "--json"))
        say_json(describe(&imported, path));
    else if (ok)
        print(&imported, path);
    imported_free(&imported);
    character_free(character);
    return ok ? EXIT_PASSED : EXIT_BAD_INPUT;
}

const Command arm_import_command = {
    .name = "arm import",
    .operands = "MODEL",
    .summary = "Make a rig file from a model's arm",
    .details = "MODEL has a skinned skeleton or a hierarchy of rigid parts. The rig is\n"
               "checked against it, and nothing is written if they disagree.",
    .example = "rigproof arm import sample -o sample-rig.json --side l",
    .options = {options, json_options},
    .run = run,
};

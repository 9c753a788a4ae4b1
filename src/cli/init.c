#include "cli/commands.h"
#include "cli/output.h"
#include "config/config.h"
#include "formats/formats.h"
#include "os/json_file.h"
#include "run/survey.h"

static const Option options[] = {
    {"--print", NULL, "Print the config, and write no file"},
    {0},
};

enum { MOST_NAMED = 5 };

static void say_list(const cJSON *list, const char *indent)
{
    int count = cJSON_GetArraySize(list);
    say("%s%-13s", indent, list->string);
    for (int i = 0; i < count && i < MOST_NAMED; i++)
        say("%s %s", i ? "," : "", cJSON_GetArrayItem(list, i)->valuestring);
    if (count > MOST_NAMED)
        say(" and %d more", count - MOST_NAMED);
    say("\n");
}

static void say_settings(const cJSON *json, const char *indent)
{
    const cJSON *item;
    cJSON_ArrayForEach (item, json) {
        if (cJSON_IsString(item) && !text_equal(item->string, "path"))
            say("%s%-13s %s\n", indent, item->string, item->valuestring);
        else if (cJSON_IsArray(item) && !text_equal(item->string, "bodies"))
            say_list(item, indent);
    }
}

/* A game has props by the hundred, which would bury the rest. */
static void say_left_out(const PathList *left_out)
{
    size_t props = 0;
    for (size_t i = 0; i < left_out->count; i++)
        if (!text_has_suffix(left_out->paths[i], PROP_REASON) || props++ < MOST_NAMED)
            complain("left out %s", left_out->paths[i]);
    if (props > MOST_NAMED)
        complain("left out %zu more with no skinned mesh", props - MOST_NAMED);
}

static void say_summary(const cJSON *config)
{
    const cJSON *body;
    cJSON_ArrayForEach (body, json_get(config, "bodies")) {
        say("%-13s %s\n", "body", config_body_path(body));
        say_settings(body, "  ");
    }
    say_settings(config, "");
    say("Wrote " DEFAULT_CONFIG "; check it all with 'rigproof run'\n");
}

static void say_as_json(const cJSON *config, const PathList *left_out)
{
    cJSON *json = cJSON_CreateObject();
    json_add_string(json, "file", DEFAULT_CONFIG);
    cJSON_AddItemToObject(json, "config", cJSON_Duplicate(config, true));
    json_add_paths(json, "left_out", left_out);
    say_json(json);
}

static Exit run(const Args *args, Error *error)
{
    bool prints = args_has(args, "--print");
    if (!prints && (path_type(DEFAULT_CONFIG) != PATH_MISSING || path_is_link(DEFAULT_CONFIG)))
        return bad_input(error,
                         DEFAULT_CONFIG ": is there already; edit it, or see what 'rigproof init "
                                        "--print' would write");
    PathList left_out = {0};
    cJSON *config = survey_project(&left_out);
    say_left_out(&left_out);
    bool ok = config || error_set(error,
                                  "found no skinned %s model with hands, and "
                                  "no rig, under this folder; run it in the project's own",
                                  model_suffix_words());
    ok = ok && (prints || json_write_file(DEFAULT_CONFIG, config, error));
    if (ok && prints)
        say_json(cJSON_Duplicate(config, true));
    else if (ok && args_has(args, "--json"))
        say_as_json(config, &left_out);
    else if (ok)
        say_summary(config);
    cJSON_Delete(config);
    path_list_free(&left_out);
    return ok ? EXIT_PASSED : EXIT_BAD_INPUT;
}

const Command init_command = {
    .name = "init",
    .summary = "Write a starting " DEFAULT_CONFIG " from the models under this folder",
    .details = "It lists the skinned models that have hands, the fingers that they lack, the\n"
               "files of clips and folders of poses that fit them, and a rig.\n"
               "It says what it left out and why, and never overwrites a config.",
    .example = "rigproof init",
    .options = {options, json_options},
    .run = run,
};

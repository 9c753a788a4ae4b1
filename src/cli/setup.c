#include "cli/setup.h"

#include <string.h>

#include "base/memory.h"
#include "config/config_range.h"
#include "os/file.h"
#include "run/inputs.h"
#include "run/origin.h"
#include "run/provenance.h"
#include "skin/faults/repair_command.h"

const Option budget_options[] = {
    {"--suite", "GLOB", "Properties to check, such as 'arm.reach.*'", true},
    {"--cases", "N", "Cases for each generated property (default: its own number)"},
    {"--seed", "N", "Chooses the cases (default 1)"},
    {"--failures", "PATH", "A failure file, or a folder of them, to try first", true},
    {0},
};

#define LIBRARY_OPTION "--subject", "LIB.so", "Test the solver in this shared library"
#define COMMAND_OPTION "--subject-cmd", "CMD", "Test the solver that this shell command starts"

const Option subject_options[] = {{LIBRARY_OPTION}, {COMMAND_OPTION}, {0}};

const Option solver_options[] = {
    {LIBRARY_OPTION},
    {COMMAND_OPTION},
    {"--answers", "FILE", "Judge a solver's answers to the requests of 'arm cases'"},
    {"--rig", "FILE", "The arm's rig (default: the built-in one)"},
    {"--timeout", "SECONDS", "How long a solver may take over one case (default 5)"},
    {0},
};

const Option body_options[] = {
    {"--config", "FILE", "The project's settings (default " DEFAULT_CONFIG ", if it is there)"},
    {"--size", "S", "Scale the limits by S, not by the hand's length over 20 cm"},
    {"--hands", "FILE", "A JSON map of wrist and finger bones, for unusual names"},
    {"--bones", "GLOBS", "Joints, between commas, whose skin is judged as a hand's is", true},
    {"--range", "JOINT.AXIS=LOW:HIGH", "Degrees that a joint turns, as in wrist.flex=-80:80", true},
    {"--engine", "gltf|godot", "Whose rule turns the file's weights into influences"},
    {"--allow-outside", NULL, "Let a model read buffers outside its own folder"},
    {0},
};

const Option skin_sweep_options[] = {
    {"--poses", "DIR", "Pose files to use in place of the built-in poses"},
    {"--clip-from", "FILE", "A further file of clips to sweep the bodies through", true},
    {"--layer", "POSE", "A pose name or file to hold over every clip"},
    {0},
};

static bool lay_numbers_over(const Args *args, cJSON *json, Error *error)
{
    int64_t seed = -1, cases = 0;
    double timeout_s = 0, size = 0;
    if (!args_integer(args, "--seed", 0, CONFIG_MAX_SEED, &seed, error) ||
        !args_integer(args, "--cases", 1, CONFIG_MAX_CASES, &cases, error) ||
        !args_number(args, "--size", 1e-9, 1e9, &size, error) ||
        !args_number(args, "--timeout", 0.01, 86400, &timeout_s, error))
        return false;
    if (seed >= 0)
        config_json_set(json, "seed", cJSON_CreateNumber((double)seed));
    if (cases > 0)
        config_json_set(json, "cases", cJSON_CreateNumber((double)cases));
    if (size > 0)
        config_json_set(json, "size", cJSON_CreateNumber(size));
    if (timeout_s > 0)
        config_json_set(json, "timeout_s", cJSON_CreateNumber(timeout_s));
    return true;
}

static void lay_list_over(const Args *args, const char *flag, const char *key, cJSON *json)
{
    if (!args_has(args, flag))
        return;
    cJSON *list = cJSON_CreateArray();
    const char *value;
    for (int i = 0; (value = args_nth(args, flag, i)); i++)
        cJSON_AddItemToArray(list, cJSON_CreateString(value));
    config_json_set(json, key, list);
}

static bool lay_bones_over(const Args *args, cJSON *json, Error *error)
{
    cJSON *patterns = cJSON_CreateArray();
    const char *value;
    for (int i = 0; (value = args_nth(args, "--bones", i)); i++) {
        char *copy = text_copy(value), *rest;
        for (char *word = strtok_r(copy, ",", &rest); word; word = strtok_r(NULL, ",", &rest))
            cJSON_AddItemToArray(patterns, cJSON_CreateString(word));
        free(copy);
    }
    if (patterns->child)
        config_json_set(json, "bones", patterns);
    else
        cJSON_Delete(patterns);
    if (!args_has(args, "--hands"))
        return true;
    cJSON *map = json_read_file(args_string(args, "--hands", ""), NULL, error);
    if (map)
        config_json_set(json, "hands", map);
    return map != NULL;
}

static bool lay_ranges_over(const Args *args, cJSON *json, Error *error)
{
    const char *value;
    for (int i = 0; (value = args_nth(args, "--range", i)); i++)
        if (!config_json_set_range(json, value, error))
            return error_at(error, "--range");
    return true;
}

static const char *const solver_flags[][2] = {
    {"--subject", "subject"}, {"--subject-cmd", "subject_cmd"}, {"--answers", "answers"}};

static int count_solver_flags(const Args *args)
{
    int count = 0;
    for (size_t i = 0; i < COUNT_OF(solver_flags); i++)
        count += args_has(args, solver_flags[i][0]);
    return count;
}

bool setup_names_solver(const Args *args)
{
    return count_solver_flags(args) > 0;
}

static void lay_string_over(const Args *args, const char *const flag_and_key[2], cJSON *json)
{
    const char *value = args_string(args, flag_and_key[0], NULL);
    if (value)
        config_json_set(json, flag_and_key[1], cJSON_CreateString(value));
}

bool setup_lay_solver_over(const Args *args, cJSON *json, Error *error)
{
    if (count_solver_flags(args) > 1)
        return error_set(error, "give only one of --subject, --subject-cmd and --answers");
    for (size_t i = 0; i < COUNT_OF(solver_flags); i++)
        lay_string_over(args, solver_flags[i], json);
    return true;
}

/* Not --bones, which would have repair give those bones' skin new weights. */
static void repeat_flags_in_remedies(const Args *args)
{
    static const char *const valued[] = {"--config", "--hands", "--engine"};
    repair_command_forget_flags();
    for (size_t i = 0; i < COUNT_OF(valued); i++)
        if (args_has(args, valued[i]))
            repair_command_add_flag(valued[i], args_string(args, valued[i], ""));
    if (args_has(args, "--allow-outside"))
        repair_command_add_flag("--allow-outside", NULL);
}

bool setup_lay_flags_over(const Args *args, cJSON *json, Error *error)
{
    static const char *const strings[][2] = {
        {"--rig", "rig"}, {"--poses", "poses"}, {"--layer", "layer"}, {"--engine", "engine"}};
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        lay_string_over(args, strings[i], json);
    if (!setup_lay_solver_over(args, json, error))
        return false;
    if (args_has(args, "--allow-outside"))
        config_json_set(json, "allow_outside", cJSON_CreateTrue());
    repeat_flags_in_remedies(args);
    lay_list_over(args, "--suite", "suites", json);
    lay_list_over(args, "--failures", "failures", json);
    lay_list_over(args, "--clip-from", "clip_from", json);
    return lay_bones_over(args, json, error) && lay_ranges_over(args, json, error) &&
           lay_numbers_over(args, json, error);
}

const char *setup_config_path(const Args *args)
{
    return args_string(args, "--config", file_exists(DEFAULT_CONFIG) ? DEFAULT_CONFIG : NULL);
}

cJSON *setup_read_config(const Args *args, Error *error)
{
    const char *path = setup_config_path(args);
    return path ? config_json_read(path, error) : cJSON_CreateObject();
}

static cJSON *suites_of(bool arm, bool skin)
{
    static const char *const all[] = {"arm.*", "skin.*", "tools.*"};
    return arm || skin ? cJSON_CreateStringArray(all + !arm, arm + skin)
                       : cJSON_CreateStringArray(all, COUNT_OF(all));
}

/* What was named is checked. When nothing was, the built-in arm, sample and tools are, but not in a
 * configured project, which must not pass on their strength. */
static void imply_suites(const Args *args, cJSON *json)
{
    if (args_has(args, "--suite") || (json_get(json, "suites") && !args->operand_count))
        return;
    bool arm = json_get(json, "rig") || json_get(json, "subject") ||
               json_get(json, "subject_cmd") || json_get(json, "answers");
    bool skin = json_get(json, "bodies") || args_has(args, "--poses");
    if (args->operand_count)
        arm = args_has(args, "--rig") || setup_names_solver(args);
    bool is_configured = setup_config_path(args) != NULL;
    config_json_set(json, "suites",
                    is_configured && !arm && !skin ? cJSON_CreateArray() : suites_of(arm, skin));
}

bool setup_for_run(const Args *args, Config *config, Error *error)
{
    cJSON *json = setup_read_config(args, error);
    *config = (Config){json};
    if (!json || !setup_lay_flags_over(args, json, error))
        return false;
    if (args->operand_count)
        config_json_choose_bodies(json, args->operands, args->operand_count);
    imply_suites(args, json);
    return config_take(json, config, error);
}

bool setup_describe_run(const Args *args, const Config *config, Run *run, Error *error)
{
    provenance_fill(run);
    run->label = text_copy(args_string(args, "--label", NULL));
    run->config = cJSON_Duplicate(config->json, true);
    return origin_record(run, setup_config_path(args), args_has(args, "--suite"),
                         args->operand_count > 0, error) &&
           inputs_complete(run, error);
}

#include "cli/setup.h"

#include "base/memory.h"
#include "os/file.h"
#include "run/inputs.h"
#include "run/origin.h"

const Option subject_options[] = {{"--subject"}, {"--subject-cmd"}, {0}};
const Option body_options[] = {{CONFIG_OPTION}, {.sections = SECTION_BODY}, {0}};
const Option case_options[] = {
    {.sections = SECTION_SOLVER}, {CONFIG_OPTION}, {.sections = SECTIONS_PER_BODY}, {0}};

/* A new item with the value of a flag that was given. */
static cJSON *flag_value(const Args *args, const Setting *setting, Error *error)
{
    const char *flag = setting->flag.name;
    double number = 0;
    int64_t integer = 0;
    switch (setting->type) {
    case SETTING_NUMBER:
        return args_number(args, flag, setting->flag_least, setting->flag_most, &number, error)
                   ? cJSON_CreateNumber(number)
                   : NULL;
    case SETTING_INTEGER:
        return args_integer(args, flag, (int64_t)setting->least, (int64_t)setting->most, &integer,
                            error)
                   ? cJSON_CreateNumber((double)integer)
                   : NULL;
    case SETTING_SWITCH:
        return cJSON_CreateTrue();
    case SETTING_JSON:
        return args_list(args, flag, setting->traits & SPLIT_AT_COMMAS ? "," : "");
    default:
        return cJSON_CreateString(args_string(args, flag, ""));
    }
}

static bool lay_flag_over(const Args *args, const Setting *setting, cJSON *json, Error *error)
{
    const char *word;
    for (int i = 0; setting->set && (word = args_nth(args, setting->flag.name, i)); i++)
        if (!setting->set(json, word, error))
            return false;
    if (setting->set || !args_has(args, setting->flag.name))
        return true;
    cJSON *value = flag_value(args, setting, error);
    if (!value)
        return false;
    /* A list of nothing but commas leaves the config's own. */
    if (cJSON_IsArray(value) && !value->child)
        cJSON_Delete(value);
    else
        config_json_set(json, setting->key, value);
    return true;
}

static int count_solver_flags(const Args *args)
{
    int count = 0;
    FOR_EACH_SETTING (setting, SECTION_SOLVER)
        count += setting->traits & NAMES_SOLVER && args_has(args, setting->flag.name);
    return count;
}

bool setup_names_solver(const Args *args)
{
    return count_solver_flags(args) > 0;
}

bool setup_lay_flags_over(const Args *args, unsigned sections, cJSON *json, Error *error)
{
    if (count_solver_flags(args) > 1)
        return error_set(error, "give only one of --subject, --subject-cmd and --answers");
    FOR_EACH_SETTING (setting, sections)
        if (!lay_flag_over(args, setting, json, error))
            return false;
    return true;
}

bool setup_gather(const Args *args, Config *config, Error *error)
{
    if (!config->json)
        config->json = setup_read_config(args, error);
    return config->json && setup_lay_flags_over(args, SECTIONS_ALL, config->json, error);
}

bool setup_take(const Args *args, Config *config, Error *error)
{
    if (!config_take(config->json, config, error))
        return false;
    args_repeat(args, "--config", &config->repair_flags);
    FOR_EACH_SETTING (setting, SECTIONS_PER_BODY)
        if (setting->flag.name && !(setting->traits & (NOT_FOR_REPAIR | ADDED_FOR_REPAIR)))
            args_repeat(args, setting->flag.name, &config->repair_flags);
    return true;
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
    bool arm = json_get(json, "rig") || config_json_solver(json);
    bool skin = json_get(json, "bodies") || args_has(args, "--poses");
    if (args->operand_count)
        arm = args_has(args, "--rig") || setup_names_solver(args);
    bool is_configured = setup_config_path(args) != NULL;
    config_json_set(json, "suites",
                    is_configured && !arm && !skin ? cJSON_CreateArray() : suites_of(arm, skin));
}

bool setup_for_run(const Args *args, Error *error)
{
    if (!setup_gather(args, args->config, error))
        return false;
    if (args->operand_count)
        config_json_choose_bodies(args->config->json, args->operands, args->operand_count);
    imply_suites(args, args->config->json);
    return setup_take(args, args->config, error);
}

bool setup_describe_run(const Args *args, Run *run, Error *error)
{
    run->label = text_copy(args_string(args, "--label", NULL));
    if (!run->config)
        run->config = cJSON_CreateObject();
    const cJSON *setting;
    cJSON_ArrayForEach (setting, args->config->json)
        cJSON_AddItemToObject(run->config, setting->string, cJSON_Duplicate(setting, true));
    return origin_record(run, setup_config_path(args), args_has(args, "--suite"),
                         args->operand_count > 0, error) &&
           inputs_complete(run, error);
}

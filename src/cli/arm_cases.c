#include <string.h>

#include "base/memory.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/output_file.h"
#include "cli/setup.h"
#include "harness/pattern.h"
#include "os/file_inputs.h"
#include "os/json_file.h"
#include "run/case_file.h"
#include "run/plan.h"

static const Option options[] = {
    {"-o", "FILE", "Where to write the requests"},
    {"--hello", "JSON|FILE", "The solver's answer to a hello (default: it offers everything)"},
    {"--suite", "GLOB", "Properties to write requests for (default 'arm.*')", true},
    {"--cases", "N", "Cases for each generated property (default 500)"},
    {"--seed", "N", "Chooses the cases (default 1)"},
    {"--rig", "FILE", "The arm's rig (default: the built-in one)"},
    {"--config", "FILE", "The project's settings (default " DEFAULT_CONFIG ", if it is there)"},
    {0},
};

static bool read_declaration(const char *given, Subject *declared, Error *error)
{
    if (!given)
        return true;
    cJSON *json = given[0] == '{' ? json_parse_edited(given, strlen(given), error)
                                  : json_read_file(given, NULL, error);
    Hello hello;
    bool ok = json && protocol_read_hello(json, declared, &hello, error);
    cJSON_Delete(json);
    return ok || error_at(error, "--hello");
}

static bool read_config(const Args *args, Config *config, Error *error)
{
    cJSON *json = setup_read_config(args, error);
    *config = (Config){json};
    if (!json || !setup_lay_flags_over(args, json, error))
        return false;
    if (!json_get(json, "suites"))
        config_json_set(json, "suites", cJSON_CreateStringArray((const char *[]){"arm.*"}, 1));
    return config_take(json, config, error);
}

static bool check_suites(const Config *config, Error *error)
{
    Plan catalogue;
    plan_catalogue(&catalogue);
    bool ok = true;
    const cJSON *pattern;
    cJSON_ArrayForEach (pattern, config->suites) {
        bool matches = false;
        for (size_t i = 0; i < catalogue.checks.count; i++)
            matches |=
                pattern_matches(pattern->valuestring, catalogue.checks.checks[i].property.name);
        ok = ok &&
             (matches || error_set(error, "no property matches '%s' ('rigproof list' names them)",
                                   pattern->valuestring));
    }
    plan_free(&catalogue);
    return ok;
}

static void print_summary(const Args *args, const CaseFile *file, const char *path)
{
    for (size_t i = 0; i < file->property_count; i++)
        if (file->properties[i].left_out)
            warn("%s is left out: %s", file->properties[i].check.property.name,
                 file->properties[i].left_out);
    if (args_has(args, "--json")) {
        cJSON *json = cJSON_CreateObject();
        json_add_string(json, "file", path);
        cJSON_AddNumberToObject(json, "lines", (double)file->request_count + 1);
        say_json(json);
        return;
    }
    Text flags = {0};
    text_add(&flags, file->flags.data);
    for (const char *const *flag = (const char *[]){"--rig", "--config", NULL}; *flag; flag++)
        if (args_has(args, *flag)) {
            text_addf(&flags, " %s ", *flag);
            text_add_shell_word(&flags, args_string(args, *flag, ""));
        }
    say("Wrote %zu lines to %s. Answer each with one line, in order, then run:\n"
        "  rigproof run --answers ANSWERS %s\n",
        file->request_count + 1, path, flags.data);
    text_free(&flags);
}

static bool write_cases(const Args *args, const Config *config, Error *error)
{
    const char *path = args_string(args, "-o", NULL);
    ArmRig rig = arm_rig_default();
    if (!path)
        return error_set(error, "say where to write the requests, with -o FILE");
    if (!check_suites(config, error) ||
        (config->rig && !arm_rig_read(config->rig, &rig, NULL, error)))
        return false;
    if (config->answers)
        file_note_input(config->answers, "the config's answers");
    Subject declared = {.abilities = SUBJECT_EVERYTHING, .rig = rig};
    if (!read_declaration(args_string(args, "--hello", NULL), &declared, error) ||
        !output_check(args, path, FILE_CASES, error))
        return false;
    CaseFile file;
    Text text = {0};
    bool ok = case_file_make(&file, config, &rig, &declared, &text, error) &&
              (file.request_count ||
               error_set(error, "no chosen property has requests for this solver that can go in "
                                "a file; widen --suite")) &&
              output_write(args, path, FILE_CASES, &text, error);
    if (ok)
        print_summary(args, &file, path);
    text_free(&text);
    case_file_free(&file);
    return ok;
}

static Exit run(const Args *args, Error *error)
{
    Config config;
    bool ok = read_config(args, &config, error) && write_cases(args, &config, error);
    config_free(&config);
    return ok ? EXIT_PASSED : EXIT_BAD_INPUT;
}

const Command arm_cases_command = {
    .name = "arm cases",
    .summary = "Write a sweep's requests to a file, for a solver inside an engine",
    .details = "Answer the file line by line, and judge the answers with 'rigproof run --answers'\n"
               "and the same --suite, --cases, --seed and --rig. See docs/protocol.md.",
    .example = "rigproof arm cases --suite 'arm.reach.*' --hello hello.json -o cases.jsonl",
    .options = {options, json_options},
    .run = run,
};

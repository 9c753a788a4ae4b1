#include <string.h>

#include "cli/commands.h"
#include "cli/output.h"
#include "cli/output_file.h"
#include "cli/setup.h"
#include "os/file_inputs.h"
#include "os/json_file.h"
#include "run/case_file.h"
#include "run/plan.h"

static const Option options[] = {
    {"-o", "FILE", "Where to write the requests"},
    {"--hello", "JSON|FILE", "The solver's answer to a hello (default: it offers everything)"},
    {"--suite", "GLOB", "Properties to write requests for (default 'arm.*')", true},
    {"--skip"},
    {"--cases", "N", "Cases for each generated property (default 500)"},
    {"--seed"},
    {"--rig"},
    {CONFIG_OPTION},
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

static void print_summary(const Args *args, const CaseFile *file, const char *path)
{
    for (size_t i = 0; i < file->property_count; i++)
        if (file->properties[i].left_out)
            warn("%s is left out: %s", file->properties[i].check.property.name,
                 file->properties[i].left_out);
    if (say_file_as_json(args, path, (Fact[]){{"lines", file->request_count + 1}, {0}}))
        return;
    Text flags = {0};
    text_add(&flags, file->flags.data);
    args_repeat(args, "--rig", &flags);
    args_repeat(args, "--config", &flags);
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
    if (!plan_check_suites(config, error) ||
        (config->rig && !arm_rig_read(config->rig, &rig, NULL, error)))
        return false;
    if (config->answers)
        file_note_input(config->answers, "the config's answers");
    Subject declared = {
        .abilities = SUBJECT_EVERYTHING, .terms.curve = CURVE_SMOOTHSTEP, .rig = rig};
    if (!read_declaration(args_string(args, "--hello", NULL), &declared, error) ||
        !output_check(args, path, FILE_CASES, error))
        return false;
    CaseFile file;
    Text text = {0};
    bool ok = case_file_make(&file, config, &rig, &declared, CASE_FILE_VERSION, &text, error) &&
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
    Config *config = args->config;
    if (!setup_gather(args, config, error))
        return EXIT_BAD_INPUT;
    if (!json_get(config->json, "suites"))
        config_json_set(config->json, "suites",
                        cJSON_CreateStringArray((const char *[]){"arm.*"}, 1));
    bool ok = setup_take(args, config, error) && write_cases(args, config, error);
    return ok ? EXIT_PASSED : EXIT_BAD_INPUT;
}

const Command arm_cases_command = {
    .name = "arm cases",
    .summary = "Write a sweep's requests to a file, for a solver inside an engine",
    .details = "Answer the file line by line, and judge the answers with 'rigproof run --answers'\n"
               "and the same --suite, --skip, --cases, --seed and --rig. See docs/protocol.md.",
    .example = "rigproof arm cases --suite \"arm.reach.*\" --hello hello.json -o cases.jsonl",
    .options = {options, json_options},
    .run = run,
};

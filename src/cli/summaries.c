#include "cli/summaries.h"

#include "base/memory.h"
#include "cli/output_file.h"
#include "report/summary.h"

const Option summary_options[] = {
    {"--junit", "FILE", "Also write JUnit XML, for CI to show"},
    {"--markdown", "FILE", "Also write a summary for a pull request"},
    {FORCE_OPTION},
    {0},
};

static const struct {
    const char *option;
    FileKind kind;
    void (*make)(const Report *, Text *);
} summaries[] = {{"--junit", FILE_JUNIT, report_junit},
                 {"--markdown", FILE_MARKDOWN, report_markdown}};

bool summaries_check(const Args *args, const Run *run, Error *error)
{
    output_spare_inputs_of(run);
    for (size_t i = 0; i < COUNT_OF(summaries); i++)
        if (!output_check(args, args_string(args, summaries[i].option, NULL), summaries[i].kind,
                          error))
            return false;
    return true;
}

bool summaries_write(const Args *args, const Report *report, Error *error)
{
    bool ok = summaries_check(args, &report->run, error);
    for (size_t i = 0; ok && i < COUNT_OF(summaries); i++) {
        const char *path = args_string(args, summaries[i].option, NULL);
        if (!path)
            continue;
        Text text = {0};
        summaries[i].make(report, &text);
        ok = output_write(args, path, summaries[i].kind, &text, error);
        text_free(&text);
    }
    return ok;
}

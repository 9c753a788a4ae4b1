#include "gate/causes.h"

#include <inttypes.h>
#include <math.h>

#include "base/memory.h"
#include "config/config.h"

#define ADD_CAUSE(step, ...)                                                                       \
    (*APPEND((step)->causes, (step)->cause_count) = text_format(__VA_ARGS__))

static bool is_among(const char *word, const char *const *words)
{
    while (*words && !text_equal(word, *words))
        words++;
    return *words != NULL;
}

/* A body's properties do not depend on the solver, nor on other bodies. */
static bool input_matters(const Series *series, const RunInput *input)
{
    static const char *const of_the_arm[] = {"rig", "subject", "program", "answers", NULL};
    if (is_among(input->kind, of_the_arm))
        return !series->body;
    if (text_equal(input->kind, "body"))
        return text_equal(input->path, series->body);
    return series->body && !text_equal(input->kind, "model") && !text_equal(input->kind, "failure");
}

static const RunInput *same_input(const Run *run, const RunInput *input)
{
    for (size_t i = 0; i < run->input_count; i++)
        if (text_equal(run->inputs[i].path, input->path) &&
            text_equal(run->inputs[i].kind, input->kind))
            return &run->inputs[i];
    return NULL;
}

static void add_inputs(const Series *series, const Run *before, const Run *after, TrendStep *step)
{
    for (size_t i = 0; i < after->input_count; i++) {
        const RunInput *input = &after->inputs[i];
        if (!input_matters(series, input))
            continue;
        const RunInput *old = same_input(before, input);
        if (!old || !text_equal(old->hash, input->hash))
            ADD_CAUSE(step, "%s %s %s", input->kind, input->path, old ? "changed" : "is new");
    }
    for (size_t i = 0; i < before->input_count; i++) {
        const RunInput *input = &before->inputs[i];
        if (input_matters(series, input) && !same_input(after, input))
            ADD_CAUSE(step, "%s %s is gone", input->kind, input->path);
    }
}

static void add_subject(const Run *before, const Run *after, TrendStep *step)
{
    if (!text_equal(before->subject_kind, after->subject_kind))
        ADD_CAUSE(step, "the subject went from %s (%s) to %s (%s)", before->subject_name,
                  before->subject_kind, after->subject_name, after->subject_kind);
    else if (!text_equal(before->subject_name, after->subject_name))
        ADD_CAUSE(step, "the subject went from %s to %s", before->subject_name,
                  after->subject_name);
    else if (!text_equal(before->subject_version, after->subject_version))
        ADD_CAUSE(step, "the subject went from version '%s' to '%s'", before->subject_version,
                  after->subject_version);
}

/* The body's own value of a setting, or else the one for all bodies. */
static const cJSON *value_of(const Run *run, const char *body, const char *key)
{
    const cJSON *own = body ? json_get(config_stored_entry(run, body), key) : NULL;
    return own ? own : json_get(run->config, key);
}

/* Those that name a file show among the inputs, and limits in the points. */
static void add_settings(const Series *series, const Run *before, const Run *after, TrendStep *step)
{
    FOR_EACH_SETTING (setting, series->body ? SECTIONS_PER_BODY : SECTION_SOLVER) {
        bool names_file = (setting->traits & (IS_PATH | MAY_NAME_A_POSE)) == IS_PATH;
        if (names_file || setting->group || setting->looser == LOOSER_NEVER)
            continue;
        const cJSON *old = value_of(before, series->body, setting->key);
        const cJSON *now = value_of(after, series->body, setting->key);
        if ((old || now) && !cJSON_Compare(old, now, true))
            ADD_CAUSE(step, "the setting '%s' changed", setting->key);
    }
}

/* The setting, and not the count of cases, which a failure or a hang can cut short. */
static void add_budget(const Run *before, const Run *after, TrendStep *step)
{
    double old = json_number_or(before->config, "cases", 0);
    double now = json_number_or(after->config, "cases", 0);
    if (old != now)
        ADD_CAUSE(step, "the budget of cases went from %s to %s",
                  old ? number_exact(old).text : "the default",
                  now ? number_exact(now).text : "the default");
}

/* A seed that changes with every run explains no lasting level, but it may explain one run. */
static bool seed_matters(const Series *series, size_t from, size_t to, const TrendStep *step)
{
    const SeriesPoint *points = series->points;
    if (points[from].run->seed == points[to].run->seed)
        return false;
    return !step->moves_level || !step->confirmed ||
           (to + 1 < series->count && points[to + 1].run->seed == points[to].run->seed) ||
           (from > 0 && points[from - 1].run->seed == points[from].run->seed);
}

void causes_find(const Series *series, size_t from, size_t to, TrendStep *step)
{
    const SeriesPoint *old = &series->points[from], *now = &series->points[to];
    const Run *before = old->run, *after = now->run;
    add_inputs(series, before, after, step);
    if (!series->body)
        add_subject(before, after, step);
    add_settings(series, before, after, step);
    if (step->changes_verdict && islessgreater(old->limit, now->limit))
        ADD_CAUSE(step, "the limit went from %g to %g", old->limit, now->limit);
    if (series->kind == RUN_SWEEP)
        add_budget(before, after, step);
    if (series->kind == RUN_SWEEP && seed_matters(series, from, to, step))
        ADD_CAUSE(step, "the seed went from %" PRId64 " to %" PRId64, before->seed, after->seed);
    if (!text_equal(before->tool_version, after->tool_version))
        ADD_CAUSE(step, "rigproof went from %s to %s", before->tool_version, after->tool_version);
    if (!text_equal(before->machine, after->machine))
        ADD_CAUSE(step, "the machine changed");
}

/* What else differs across a step, and so may be its cause. */
#include <inttypes.h>
#include <math.h>

#include "config/config.h"
#include "gate/terms.h"
#include "gate/trend.h"
#include "skin/faults/reaching.h"

static bool depends_on_solver(const Series *series)
{
    return !series->body || property_is_of_reach(series->name);
}

/* A body's properties do not depend on other bodies. */
static bool input_matters(const Series *series, const RunInput *input)
{
    static const char *const of_the_arm[] = {"rig", "subject", "program", "answers", NULL};
    for (const char *const *kind = of_the_arm; *kind; kind++)
        if (text_equal(input->kind, *kind))
            return depends_on_solver(series);
    if (text_equal(input->kind, "body"))
        return text_equal(input->path, series->body);
    return series->body && !text_equal(input->kind, "model") && !text_equal(input->kind, "failure");
}

static void add_inputs(const Series *series, const Run *before, const Run *after,
                       Comparison *causes)
{
    for (size_t i = 0; i < after->input_count; i++) {
        const RunInput *input = &after->inputs[i];
        const RunInput *old = run_find_input(before, input->kind, input->path);
        if (input_matters(series, input) && (!old || !text_equal(old->hash, input->hash)))
            comparison_note(causes, "%s %s %s", input->kind, input->path,
                            old ? "changed" : "is new");
    }
    for (size_t i = 0; i < before->input_count; i++) {
        const RunInput *input = &before->inputs[i];
        if (input_matters(series, input) && !run_find_input(after, input->kind, input->path))
            comparison_note(causes, "%s %s is gone", input->kind, input->path);
    }
}

static void add_subject(const Run *before, const Run *after, Comparison *causes)
{
    if (!text_equal(before->subject_kind, after->subject_kind))
        comparison_note(causes, "the subject went from %s (%s) to %s (%s)", before->subject_name,
                        before->subject_kind, after->subject_name, after->subject_kind);
    else if (!text_equal(before->subject_name, after->subject_name))
        comparison_note(causes, "the subject went from %s to %s", before->subject_name,
                        after->subject_name);
    else if (!text_equal(before->subject_version, after->subject_version))
        comparison_note(causes, "the subject went from version '%s' to '%s'",
                        before->subject_version, after->subject_version);
    TermChanges changes = term_changes(before, after);
    for (size_t i = 0; i < changes.count; i++)
        comparison_note(causes, "%s", changes.items[i].text);
    term_changes_free(&changes);
    if (terms_are_first_recorded(before, after) && !terms_are_strict(after))
        comparison_note(causes, "rigproof no longer holds every solver strictly");
}

/* The body's own value of a setting, or else the one for all bodies. */
static const cJSON *value_of(const Run *run, const char *body, const char *key)
{
    const cJSON *own = body ? json_get(config_stored_entry(run, body), key) : NULL;
    return own ? own : json_get(run->config, key);
}

/* Those that name a file show among the inputs, and limits in the points. */
static void add_settings(const Series *series, const Run *before, const Run *after,
                         Comparison *causes)
{
    unsigned sections =
        (series->body ? SECTIONS_PER_BODY : 0) | (depends_on_solver(series) ? SECTION_SOLVER : 0);
    FOR_EACH_SETTING (setting, sections) {
        bool names_file = (setting->traits & (IS_PATH | MAY_NAME_A_POSE)) == IS_PATH;
        if (names_file || setting->group || setting->looser == LOOSER_NEVER ||
            setting->looser == LOOSER_OFF)
            continue;
        const cJSON *old = value_of(before, series->body, setting->key);
        const cJSON *now = value_of(after, series->body, setting->key);
        if ((old || now) && !cJSON_Compare(old, now, true))
            comparison_note(causes, "the setting '%s' changed", setting->key);
    }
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

void note_causes(Comparison *causes, const Trend *trend, const TrendStep *step)
{
    const Series *series = trend->series;
    /* The cause may lie wherever the step may. */
    size_t from = step->earliest < step->at ? step->earliest - 1 : step->before;
    const SeriesPoint *old = &series->points[from], *now = &series->points[step->latest];
    Run *before = old->run, *after = now->run;
    store_load_inputs(trend->list->store, before);
    store_load_inputs(trend->list->store, after);
    add_inputs(series, before, after, causes);
    if (depends_on_solver(series))
        add_subject(before, after, causes);
    add_settings(series, before, after, causes);
    if (step->changes_verdict && islessgreater(old->limit, now->limit))
        comparison_note(causes, "the limit went from %g to %g", old->limit, now->limit);
    /* The setting, and not the count of cases, which a failure or a hang can cut short. */
    double had = json_number_or(before->config, "cases", 0);
    double has = json_number_or(after->config, "cases", 0);
    if (series->kind == RUN_SWEEP && had != has)
        comparison_note(causes, "the budget of cases went from %s to %s",
                        had ? number_exact(had).text : "the default",
                        has ? number_exact(has).text : "the default");
    if (series->kind == RUN_SWEEP && seed_matters(series, from, step->latest, step))
        comparison_note(causes, "the seed went from %" PRId64 " to %" PRId64, before->seed,
                        after->seed);
    if (!text_equal(before->tool_version, after->tool_version))
        comparison_note(causes, "rigproof went from %s to %s", before->tool_version,
                        after->tool_version);
    if (series->body && before->skin_edition != after->skin_edition)
        comparison_note(causes, "rigproof's skin checks changed");
    if (!text_equal(before->machine, after->machine))
        comparison_note(causes, "the machine changed");
}

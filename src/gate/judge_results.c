/* The properties of two sweeps, matched by name and by the path of their body. */
#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

#include "config/config.h"
#include "config/waiver.h"
#include "gate/judge.h"
#include "harness/pattern.h"
#include "run/origin.h"
#include "skin/checks/shared_properties.h"
#include "store/findings.h"

static bool is_within_limit(const Result *result)
{
    return compared_verdict(result->verdict) == VERDICT_PASS || verdict_is_excused(result->verdict);
}

static bool gave_numbers(const Result *result)
{
    return is_within_limit(result) || result->verdict == VERDICT_FAIL;
}

static void add_failure(const Judge *judge, const Result *before, Result *after)
{
    if (!after->reason)
        store_load_detail(judge->comparison->candidate.store, after, DETAIL_MEASURES, judge->error);
    Text reason = {0};
    const Example *worst = result_worst_example(after);
    /* The message of a body's case is that of its warnings. */
    char *finding =
        store_error_of_result(judge->comparison->candidate.store, judge->after->id, after);
    const char *cause = after->reason ? after->reason
                        : finding     ? finding
                        : worst       ? worst->message
                                      : NULL;
    if (cause)
        text_add(&reason, cause);
    if (after->worst > after->limit || !cause)
        text_addf(&reason, "%smeasured %.4g %s against a limit of %.4g", cause ? "; " : "",
                  after->worst, after->unit, after->limit);
    if (after->counts.failures)
        text_addf(&reason, "; %" PRId64 " of %" PRId64 " cases failed", after->counts.failures,
                  after->counts.cases);
    ChangeKind kind =
        before && before->verdict == VERDICT_FAIL ? CHANGE_STILL_FAILING : CHANGE_NEW_FAILURE;
    JUDGE_WORST(judge, kind, before, after, "%s", reason.data);
    text_free(&reason);
    free(finding);
}

static bool setting_changed(const Judge *judge, const char *key)
{
    const cJSON *was = json_get(judge->before->config, key);
    const cJSON *is = json_get(judge->after->config, key);
    return was != is && !cJSON_Compare(was, is, true);
}

/* Nothing but our own rules can have changed what is said of it. */
static bool only_rules_changed(const Judge *judge, const Result *result)
{
    if (!result->body || !judge_is_remeasured(judge, result) ||
        judge_tested_file_changed(judge, result))
        return false;
    FOR_EACH_SETTING (setting, SECTIONS_PER_BODY)
        if (setting_changed(judge, setting->group ? setting->group : setting->key))
            return false;
    const cJSON *was = config_stored_entry(judge->before, result->body);
    const cJSON *is = config_stored_entry(judge->after, result->body);
    return was == is || cJSON_Compare(was, is, true);
}

static bool is_newly_skipped(const Judge *judge, const Result *before, const Result *after)
{
    if (after->verdict != VERDICT_SKIP || !before || before->verdict == VERDICT_SKIP)
        return false;
    return result_is_left_out(after) ||
           !(only_rules_changed(judge, after) || judge_terms_explain_skip(judge, after));
}

/* `before` may be NULL. */
static void judge_verdict(const Judge *judge, const Result *before, Result *after)
{
    const char *name = after->name, *body = after->body;
    const char *reason = after->reason ? after->reason : "no reason was recorded";
    bool was_faulty =
        before && (before->verdict == VERDICT_FAIL || verdict_is_excused(before->verdict));
    bool is_sound = compared_verdict(after->verdict) == VERDICT_PASS;
    const char *state = after->verdict == VERDICT_PASS ? "passes" : "is measured";
    if (after->verdict == VERDICT_FAIL)
        add_failure(judge, before, after);
    else if (after->verdict == VERDICT_INCONCLUSIVE)
        JUDGE_ADD(judge, CHANGE_INCONCLUSIVE, name, body, "%s", reason);
    else if (after->verdict == VERDICT_WAIVED)
        JUDGE_ADD(judge, CHANGE_WAIVED, name, body, "%s", reason);
    else if (after->verdict == VERDICT_STAGED)
        JUDGE_ADD(judge, CHANGE_STAGED, name, body, "%s", reason);
    else if (is_newly_skipped(judge, before, after))
        JUDGE_WORST(judge, CHANGE_SKIPPED, before, after, "%s", reason);
    else if (is_sound && was_faulty)
        JUDGE_WORST(judge, CHANGE_FIXED, before, after, "it %s now", state);
    else if (is_sound && before && !gave_numbers(before))
        JUDGE_ADD(judge, CHANGE_ADDED, name, body, "it %s; the baseline did not measure it", state);
}

/* A body's limits follow from its size, whose last digits differ between platforms. */
static bool is_looser(const Result *before, const Result *after)
{
    double rounding = after->body ? 1e-6 * fabs(before->limit) : 0;
    return compared_limit(after) > compared_limit(before) + rounding;
}

static void judge_limit(const Judge *judge, const Result *before, const Result *after)
{
    /* A new waiver's ceiling stands in for the limit, and is told as the waiver. */
    if (!is_looser(before, after) || isnan(before->limit) ||
        (!after->body && after->verdict == VERDICT_WAIVED && before->verdict != VERDICT_WAIVED) ||
        judge_terms_explain_limit(judge, after))
        return;
    /* A body's limits follow the size of its hands, so a new export or edition moves them. */
    const cJSON *was = pattern_limit_for(json_get(judge->before->config, "limits"), after->name);
    const cJSON *is = pattern_limit_for(json_get(judge->after->config, "limits"), after->name);
    if (after->body && !was && !is &&
        (judge_tested_file_changed(judge, after) || judge_is_remeasured(judge, after)))
        return;
    Change *change = isnan(after->limit)
                         ? JUDGE_ADD(judge, CHANGE_LOOSER_LIMIT, after->name, after->body,
                                     "the limit of %g %s is gone, so it is only measured",
                                     before->limit, after->unit)
                         : JUDGE_ADD(judge, CHANGE_LOOSER_LIMIT, after->name, after->body,
                                     "the limit went from %g to %g %s", before->limit, after->limit,
                                     after->unit);
    change_set_numbers(change, before->limit, after->limit, after->unit);
}

static void judge_pair(const Judge *judge, Result *before, Result *after)
{
    if (!gave_numbers(before) || !gave_numbers(after))
        return;
    judge->comparison->properties++;
    judge_limit(judge, before, after);
    if (!is_within_limit(after))
        return;
    if (after->counts.warnings && after->warning && !before->counts.warnings &&
        !only_rules_changed(judge, after))
        JUDGE_ADD(judge, CHANGE_NEW_WARNING, after->name, after->body, "%s", after->warning);
    bool is_our_budget = judge_is_remeasured(judge, after) && !setting_changed(judge, "cases") &&
                         text_starts_with(after->name, "skin.random_");
    if (after->counts.cases < before->counts.cases && !is_our_budget)
        change_set_numbers(JUDGE_ADD(judge, CHANGE_FEWER_CASES, after->name, after->body,
                                     "%" PRId64 " cases ran, and %" PRId64 " in the baseline",
                                     after->counts.cases, before->counts.cases),
                           (double)before->counts.cases, (double)after->counts.cases, "cases");
    /* A body's waiver takes its region out of the measure, so the rest still compares. */
    Verdict was = compared_verdict(before->verdict);
    bool is_narrowed = after->body && was == VERDICT_PASS;
    if ((was == compared_verdict(after->verdict) || is_narrowed) &&
        text_equal(before->unit, after->unit) && !only_rules_changed(judge, after))
        judge_drift(judge, before, after);
}

/* How one result stands to the other side. */
typedef struct Match {
    Result *result;   /* with its name and body, or NULL */
    const char *body; /* its body's path there, or NULL */
} Match;

static bool starts_body(const ResultList *list, size_t index)
{
    const Result *result = &list->results[index];
    return result->body && (index == 0 || !text_equal(result->body, result[-1].body));
}

/* Two runs mostly list the same results, so the search starts at the result's own `index`. */
static Match match(const Judge *judge, const Result *one, size_t index, const ResultList *others,
                   bool is_before)
{
    Match found = {0};
    for (size_t tried = 0; tried < others->count && !found.result; tried++) {
        size_t i = (index + tried) % others->count;
        Result *other = &others->results[i];
        bool same_name = text_equal(one->name, other->name);
        if (!same_name && (found.body || !starts_body(others, i)))
            continue;
        if (is_before ? judge_same_path(judge, one->body, other->body)
                      : judge_same_path(judge, other->body, one->body))
            found = (Match){same_name ? other : NULL, other->body};
    }
    return found;
}

/* On a body that it had. Then the property is new, to the body or to rigproof, and not left out. */
static bool would_have_run(const Run *run, const char *property)
{
    const cJSON *suites = json_get(run->config, "suites");
    return !suites || pattern_any_matches(suites, property);
}

static void find_missing(const Judge *judge, const ResultList *before, const ResultList *after)
{
    for (size_t i = 0; i < before->count; i++) {
        const Result *result = &before->results[i];
        Match now = match(judge, result, i, after, true);
        if (result->body && !now.body) {
            if (starts_body(before, i))
                JUDGE_ADD(judge, CHANGE_MISSING, NULL, result->body,
                          "the baseline checked this body, and the candidate did not");
        } else if (!now.result && result->verdict != VERDICT_SKIP) {
            change_set_numbers(JUDGE_ADD(judge, CHANGE_MISSING, result->name, result->body,
                                         "the baseline checked it, and the candidate did not"),
                               result->worst, NAN, result->unit);
        }
    }
}

void judge_results(const Judge *judge, const ResultList *before, const ResultList *after)
{
    size_t other_budgets = 0, measured = 0, left_out = 0, skipped = 0;
    for (size_t i = 0; i < after->count; i++) {
        Result *result = &after->results[i];
        Match was = match(judge, result, i, before, false);
        judge_verdict(judge, was.result, result);
        if (gave_numbers(result) && !text_equal(result->name, STAGED_PROPERTY)) {
            measured++;
            left_out += !was.result && !(was.body && would_have_run(judge->before, result->name));
            skipped += was.result && result_is_left_out(was.result) &&
                       origin_flag_skips(judge->before, result->name);
        }
        if (was.body && starts_body(after, i))
            judge_body_settings(judge, was.body, result->body);
        if (was.result) {
            judge_pair(judge, was.result, result);
            other_budgets += is_within_limit(result) && is_within_limit(was.result) &&
                             result->counts.cases != was.result->counts.cases;
        } else if (before->count && !was.body && starts_body(after, i)) {
            JUDGE_ADD(judge, CHANGE_ADDED, NULL, result->body, "the baseline has no such body");
        } else if (before->count && (was.body || !result->body) && is_within_limit(result)) {
            JUDGE_ADD(judge, CHANGE_ADDED, result->name, result->body,
                      "the baseline did not check it");
        }
    }
    find_missing(judge, before, after);
    judge_left_out(judge, origin_filter(judge->before, judge->after), left_out, measured);
    judge_left_out(judge, "--skip", skipped, measured);
    if (other_budgets)
        comparison_note(judge->comparison,
                        "The number of cases differs for %zu of the properties, so their drift is "
                        "judged on the few cases that both runs measured.",
                        other_budgets);
}

#include "harness/result.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/trouble.h"

static const char *const verdict_words[VERDICT_COUNT] = {
    "pass", "fail", "inconclusive", "skip", "waived", "measured", "staged"};

const char *verdict_name(Verdict verdict)
{
    return verdict_words[verdict == VERDICT_MEASURED ? VERDICT_SKIP
                         : verdict == VERDICT_STAGED ? VERDICT_WAIVED
                                                     : verdict];
}

const char *verdict_word(Verdict verdict)
{
    return verdict_words[verdict];
}

bool verdict_is_excused(Verdict verdict)
{
    return verdict == VERDICT_WAIVED || verdict == VERDICT_STAGED;
}

Verdict verdict_from_name(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(verdict_words); i++)
        if (text_equal(name, verdict_words[i]))
            return (Verdict)i;
    return VERDICT_INCONCLUSIVE;
}

const char *example_role_name(ExampleRole role)
{
    static const char *const names[] = {"worst", "simplest", "remembered"};
    return names[role];
}

void example_free(Example *example)
{
    free(example->message);
    cJSON_Delete(example->input);
    explanation_free(&example->explanation);
}

void example_keep_only_pictures(Example *example)
{
    if (example->failed)
        text_free(&example->explanation.lines);
    else
        explanation_free(&example->explanation);
}

void result_free(Result *result)
{
    char *strings[] = {result->name, result->claim,  result->unit,   result->body,
                       result->plot, result->reason, result->warning};
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        free(strings[i]);
    for (size_t i = 0; i < result->example_count; i++)
        example_free(&result->examples[i]);
    free(result->examples);
    named_cases_free(&result->named);
    text_free(&result->symptoms);
    free(result->histogram);
    free(result->samples);
    free(result->peaks.own.items);
    free(result->peaks.reference.items);
    for (size_t i = 0; result->share && i < result->share->wave_count; i++)
        free(result->share->waves[i].histogram);
    if (result->share)
        free(result->share->waves);
    free(result->share);
}

void result_list_free(ResultList *list)
{
    for (size_t i = 0; i < list->count; i++)
        result_free(&list->results[i]);
    free(list->results);
    *list = (ResultList){0};
}

void result_set_reason(Result *result, Verdict verdict, const char *format, ...)
{
    Text reason = {0};
    va_list arguments;
    va_start(arguments, format);
    text_addv(&reason, format, arguments);
    va_end(arguments);
    free(result->reason);
    result->reason = text_take(&reason);
    result->verdict = verdict;
}

bool result_is_left_out(const Result *result)
{
    return result->verdict == VERDICT_SKIP && text_equal(result->reason, LEFT_OUT_REASON);
}

bool result_has_failures(const Result *result)
{
    return result->counts.failures || result->counts.remembered_failures;
}

void result_note_trouble(Result *result, const char *cause)
{
    if (!result_has_failures(result)) {
        result_set_reason(result, VERDICT_INCONCLUSIVE, TROUBLE_LEAD "%s", cause);
        return;
    }
    free(result->warning);
    result->warning = text_format("some of its work was lost: %s", cause);
}

const char *result_trouble(const Result *result)
{
    bool had_trouble = result->verdict == VERDICT_INCONCLUSIVE && result->reason &&
                       text_starts_with(result->reason, TROUBLE_LEAD);
    return had_trouble ? result->reason + strlen(TROUBLE_LEAD) : NULL;
}

Example *result_example(const Result *result, ExampleRole role)
{
    for (size_t i = 0; i < result->example_count; i++)
        if (result->examples[i].role == role)
            return &result->examples[i];
    return NULL;
}

Example *result_worst_example(const Result *result)
{
    Example *remembered = result_example(result, ROLE_REMEMBERED);
    return remembered && !result->counts.failures ? remembered : result_example(result, ROLE_WORST);
}

void result_prepend_example(Result *result, Example example)
{
    (void)APPEND(result->examples, result->example_count);
    memmove(result->examples + 1, result->examples, (result->example_count - 1) * sizeof example);
    result->examples[0] = example;
}

bool result_is_high_rate(const Result *result)
{
    return result->is_rate && !result_has_failures(result) && result->worst > result->limit;
}

Example *result_failed_example(const Result *result)
{
    Example *worst = result_worst_example(result);
    return worst && (worst->failed || result_is_high_rate(result)) ? worst : NULL;
}

Example *result_second_example(const Result *result)
{
    bool counts = result_is_high_rate(result) && result->example_count > 1 &&
                  result->examples[1].role == ROLE_WORST && result->examples[1].value > 0;
    return counts ? &result->examples[1] : result_example(result, ROLE_SIMPLEST);
}

NamedCase *result_named_case(const Result *result, const Example *example)
{
    bool is_named = example->number >= 0 && (size_t)example->number < result->named.count;
    return is_named ? &result->named.items[example->number] : NULL;
}

bool result_example_is_at_fault(const Result *result, const Example *example)
{
    const NamedCase *one = result_named_case(result, example);
    return one && (one->outcome == OUTCOME_FAILED || one->outcome == OUTCOME_WARNED ||
                   one->outcome == OUTCOME_REMARKED);
}

Example **result_diagnosed_examples(const Result *result)
{
    /* Each is played again for its symptoms, and a sound library warns in many of its clips. */
    enum { MOST_WARNINGS = 16 };
    Example **chosen = NEW(Example *, result->example_count + 1);
    const Example *worst = result_worst_example(result);
    size_t count = 0, warnings = 0;
    FOR_EACH (Example, one, result->examples, result->example_count) {
        const NamedCase *named = result_named_case(result, one);
        bool counts = named && (one->failed ||
                                (named->outcome == OUTCOME_WARNED && warnings++ < MOST_WARNINGS));
        if (counts || one == worst)
            chosen[count++] = one;
    }
    return chosen;
}

void result_add_symptoms(Result *result, const Example *example, const char *lines, size_t length)
{
    NamedCase *one = result_named_case(result, example);
    if (one) {
        one->symptoms_at = result->symptoms.length;
        one->symptoms_length = length;
    }
    text_add_bytes(&result->symptoms, lines, length);
}

/* The verdict is that of the run's own seed, but a failure that was seen must not go untold. */
static void warn_of_other_cases(Result *result)
{
    const CasePeaks *peaks = &result->peaks;
    if (result->warning || result->share || result_has_failures(result))
        return;
    if (peak_fails(peaks_worst(&peaks->reference, INT64_MAX), result->limit))
        result->warning = text_format("a reference case fails; --seed %d shows it", REFERENCE_SEED);
    else if (peaks->revisited && peak_fails(peaks->revisited_value, result->limit))
        result->warning =
            text_copy("the baseline's worst input fails; the gate says how to see it");
}

void result_judge(Result *result)
{
    const Counts *counts = &result->counts;
    const Example *worst = result_worst_example(result);
    int64_t judged = counts->cases - counts->discards;
    result->worst = worst ? worst->value : NAN;
    if (result->is_rate && !counts->failures && judged > 0)
        result->worst = (double)counts->events / (double)judged;
    warn_of_other_cases(result);

    free(result->reason);
    result->reason = NULL;
    if (counts->failures)
        result->verdict = VERDICT_FAIL;
    else if (counts->remembered_failures)
        result_set_reason(result, VERDICT_FAIL,
                          "an input that failed in an earlier run still fails");
    else if (!counts->cases)
        result_set_reason(result, VERDICT_INCONCLUSIVE, "no case was run");
    else if (counts->cases == 1 && !judged && result->warning)
        result_set_reason(result, VERDICT_INCONCLUSIVE, "%s", result->warning);
    else if (counts->discards > judged)
        result_set_reason(result, VERDICT_INCONCLUSIVE,
                          "%" PRId64 " of %" PRId64 " cases did not meet the claim's premise",
                          counts->discards, counts->cases);
    else if (result->is_measure && !isnan(result->worst))
        result_set_reason(result, VERDICT_MEASURED, "it is only a measure, so it is not judged");
    else
        result->verdict = result->worst <= result->limit ? VERDICT_PASS : VERDICT_FAIL;
}

void verdict_counts_add(VerdictCounts *counts, const ResultList *list)
{
    for (size_t i = 0; i < list->count; i++)
        counts->of[list->results[i].verdict]++;
}

Verdict verdict_counts_judge(const VerdictCounts *counts)
{
    if (counts->of[VERDICT_FAIL])
        return VERDICT_FAIL;
    if (counts->of[VERDICT_INCONCLUSIVE] ||
        !(counts->of[VERDICT_PASS] || counts->of[VERDICT_WAIVED] || counts->of[VERDICT_STAGED] ||
          counts->of[VERDICT_MEASURED]))
        return VERDICT_INCONCLUSIVE;
    return VERDICT_PASS;
}

Verdict result_list_verdict(const ResultList *list)
{
    VerdictCounts counts = {0};
    verdict_counts_add(&counts, list);
    return verdict_counts_judge(&counts);
}

const Result *result_list_find(const ResultList *list, const char *name, const char *body)
{
    FOR_EACH (const Result, result, list->results, list->count)
        if (text_equal(result->name, name) && text_equal(result->body, body))
            return result;
    return NULL;
}

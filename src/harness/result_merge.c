#include "harness/result_merge.h"

#include <assert.h>
#include <inttypes.h>

#include "base/memory.h"
#include "harness/tally.h"

typedef struct Stop {
    int64_t end; /* the first case that is left out */
    int64_t breaks;
    bool hung, given_up;
} Stop;

/* The whole sweep stops after the first wave by which the subject has broken down too often. */
static Stop find_stop(const ResultList *parts)
{
    Stop stop = {0};
    for (size_t i = 0; i < parts->count; i++)
        stop.given_up |= parts->results[i].share->given_up;
    while (stop.end < INT64_MAX && !breakdowns_stop_sweep(stop.hung, stop.breaks)) {
        Stop next = {INT64_MAX, stop.breaks, false, stop.given_up};
        for (size_t i = 0; i < parts->count; i++) {
            const Share *share = parts->results[i].share;
            for (size_t j = 0; j < share->wave_count; j++) {
                const Wave *wave = &share->waves[j];
                if (wave->end <= stop.end || wave->end > next.end)
                    continue;
                if (wave->end < next.end)
                    next = (Stop){wave->end, stop.breaks, false, stop.given_up};
                next.breaks += wave->breaks;
                next.hung |= wave->hung;
            }
        }
        stop = next;
    }
    return stop;
}

static void add_counts(Result *sum, const Counts *counts, const Histogram *histogram, int sign)
{
    sum->counts.cases += sign * counts->cases;
    sum->counts.failures += sign * counts->failures;
    sum->counts.discards += sign * counts->discards;
    sum->counts.warnings += sign * counts->warnings;
    sum->counts.events += sign * counts->events;
    sum->counts.remembered += sign * counts->remembered;
    sum->counts.remembered_failures += sign * counts->remembered_failures;
    for (int bin = 0; bin < HISTOGRAM_BINS; bin++)
        sum->histogram->counts[bin] += sign * histogram->counts[bin];
}

static void merge_measures(const ResultList *parts, int64_t end, Result *merged)
{
    int64_t warning_at = end;
    FOR_EACH (const Result, part, parts->results, parts->count) {
        const Share *share = part->share;
        add_counts(merged, &part->counts, part->histogram, 1);
        for (size_t i = 0; i < share->wave_count; i++)
            if (share->waves[i].end > end)
                add_counts(merged, &share->waves[i].counts, share->waves[i].histogram, -1);
        for (size_t i = 0; i < part->sample_count && part->samples[i].number < end; i++)
            *APPEND(merged->samples, merged->sample_count) = part->samples[i];
        CasePeaks *peaks = &merged->peaks;
        peaks->is_fixed = part->peaks.is_fixed;
        peaks_join(&peaks->own, &part->peaks.own, end);
        peaks_join(&peaks->reference, &part->peaks.reference, INT64_MAX);
        peaks->reference_cases += part->peaks.reference_cases;
        if (part->peaks.revisited) {
            peaks->revisited = part->peaks.revisited;
            peaks->revisited_value = part->peaks.revisited_value;
        }
        if (part->warning && share->warning_at < warning_at) {
            free(merged->warning);
            merged->warning = text_copy(part->warning);
            warning_at = share->warning_at;
        }
    }
    result_sort_samples(merged);
}

/* Leaves an empty example, which belongs to no case before any `end`. */
static void take_example(Example *example, Result *merged)
{
    if (!example)
        return;
    *APPEND(merged->examples, merged->example_count) = *example;
    *example = (Example){.number = INT64_MAX};
}

static bool was_shrunk(const Example *example)
{
    return example->role == ROLE_WORST && example->number < 0;
}

/* The whole sweep shrinks only its own worst case, so no other part's find counts. */
static void take_shrunk_worst(Result *owner, Result *merged)
{
    if (!owner->example_count || !was_shrunk(owner->examples))
        return;
    result_prepend_example(merged, owner->examples[0]);
    owner->examples[0] = (Example){.number = INT64_MAX};
}

/* Takes the worst case that is left, and gives the part that had it; or NULL. */
static Result *take_worst(ResultList *parts, int64_t end, Result *merged)
{
    Example *worst = NULL;
    Result *owner = NULL;
    FOR_EACH (Result, part, parts->results, parts->count) {
        for (size_t i = 0; i < part->example_count; i++) {
            Example *one = &part->examples[i];
            if (one->role != ROLE_WORST || was_shrunk(one) || one->number >= end ||
                (worst && !example_is_worse(one, worst)))
                continue;
            worst = one;
            owner = part;
        }
    }
    take_example(worst, merged);
    return owner;
}

/* The part that ran that named case, or else the first. */
static const Result *part_with_case(const ResultList *parts, size_t number)
{
    FOR_EACH (const Result, part, parts->results, parts->count)
        if (number < part->named.count && part->named.items[number].outcome != OUTCOME_UNTRIED)
            return part;
    return parts->results;
}

static void merge_named_cases(const ResultList *parts, Result *merged)
{
    merged->named.kind = parts->results->named.kind;
    for (size_t number = 0; number < parts->results->named.count; number++) {
        const NamedCase *ran = &part_with_case(parts, number)->named.items[number];
        NamedCase *one = named_cases_add(&merged->named, ran->name);
        one->outcome = ran->outcome;
        one->value = ran->value;
    }
}

static void take_named_faults(ResultList *parts, int64_t end, Result *merged)
{
    while (take_worst(parts, end, merged)) {
        Example *last = &merged->examples[merged->example_count - 1];
        if (!result_example_is_at_fault(merged, last)) {
            example_free(last);
            merged->example_count--;
        }
    }
}

/* Those of each named case come from its own part, and the rest from the owner. */
static void merge_symptoms(const ResultList *parts, const Result *owner, Result *merged)
{
    Example **examples = result_diagnosed_examples(merged);
    for (Example **one = examples; *one && result_named_case(merged, *one); one++) {
        const Result *part = part_with_case(parts, (size_t)(*one)->number);
        const NamedCase *ran = result_named_case(part, *one);
        result_add_symptoms(merged, *one, text_string(&part->symptoms) + ran->symptoms_at,
                            ran->symptoms_length);
    }
    free((void *)examples);
    size_t rest = 0;
    FOR_EACH (const NamedCase, one, owner->named.items, owner->named.count)
        if (one->symptoms_at + one->symptoms_length > rest)
            rest = one->symptoms_at + one->symptoms_length;
    text_add(&merged->symptoms, text_string(&owner->symptoms) + rest);
}

/* Gives the part whose worst case is the merged result's. */
static const Result *merge_examples(ResultList *parts, int64_t end, Result *merged)
{
    Result *owner = take_worst(parts, end, merged);
    for (int i = 1; i < WORST_KEPT; i++)
        take_worst(parts, end, merged);
    if (merged->named.count)
        take_named_faults(parts, end, merged);
    take_example(result_example(parts->results, ROLE_REMEMBERED), merged);
    if (!owner || (!merged->counts.failures && merged->counts.remembered_failures))
        owner = parts->results;
    take_shrunk_worst(owner, merged);
    /* Each shard explained its own worst case, but a result explains only one. */
    const Example *explained = result_worst_example(merged);
    FOR_EACH (Example, one, merged->examples, merged->example_count) {
        if (one != explained && merged->named.count)
            example_keep_only_pictures(one);
        else if (one != explained)
            explanation_free(&one->explanation);
    }
    take_example(result_example(owner, ROLE_SIMPLEST), merged);
    merge_symptoms(parts, owner, merged);
    return owner;
}

static bool every_failure_is_excused(const ResultList *parts)
{
    FOR_EACH (const Result, part, parts->results, parts->count)
        if (result_has_failures(part) && !verdict_is_excused(part->verdict))
            return false;
    return true;
}

static void take_verdict(Result *merged, const Result *part)
{
    free(merged->reason);
    merged->reason = text_copy(part->reason);
    merged->verdict = part->verdict;
}

/* A waiver is ruled on before the sweep, so it leaves no mark in the counts. */
static void take_ruling(const ResultList *parts, Result *merged)
{
    FOR_EACH (const Result, part, parts->results, parts->count) {
        if (part->is_rate || result_has_failures(part))
            continue;
        if (part->verdict == VERDICT_FAIL ||
            (part->verdict == VERDICT_WAIVED && merged->verdict == VERDICT_PASS))
            take_verdict(merged, part);
    }
}

static void judge(const ResultList *parts, const Result *owner, Stop stop, Result *merged)
{
    int64_t budget = parts->results->share->budget;
    result_judge(merged);
    /* Some reasons only the shard knew: a skip, a waiver, or a case that failed when run again. */
    bool excused = verdict_is_excused(owner->verdict) && every_failure_is_excused(parts);
    if (!budget || (result_has_failures(merged) && (excused || owner->verdict == VERDICT_FAIL)))
        take_verdict(merged, owner);
    if (!budget)
        return;
    result_judge_stop(merged, budget, stop.given_up, stop.hung, stop.breaks);
    if (merged->counts.cases != budget && merged->verdict != VERDICT_FAIL && !stop.given_up)
        result_set_reason(merged, VERDICT_INCONCLUSIVE,
                          "the shards ran %" PRId64 " of its %" PRId64 " cases",
                          merged->counts.cases, budget);
}

int64_t result_merge(ResultList *parts, Result *merged)
{
    assert(parts->count > 0);
    const Result *first = parts->results;
    const Property property = {
        first->name,        first->claim, first->unit, first->limit, .is_rate = first->is_rate,
        .plot = first->plot};
    *merged = result_begin(&property, first->body);
    for (size_t i = 0; i < parts->count; i++)
        merged->is_measure |= parts->results[i].verdict == VERDICT_MEASURED;
    Stop stop = find_stop(parts);
    merge_measures(parts, stop.end, merged);
    merge_named_cases(parts, merged);
    judge(parts, merge_examples(parts, stop.end, merged), stop, merged);
    for (size_t i = 0; i < parts->count; i++)
        if (result_trouble(&parts->results[i]))
            result_note_trouble(merged, result_trouble(&parts->results[i]));
    take_ruling(parts, merged);
    return stop.end;
}

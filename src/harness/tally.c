#include "harness/tally.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

enum { SAMPLES_FOR_A_PLOT = 2500, SAMPLES_OTHERWISE = 64, MISSES_OF_A_BLOCK = 8 };

Result result_begin(const Property *property, const char *body)
{
    return (Result){
        .name = text_copy(property->name),
        .claim = text_copy(property->claim),
        .unit = text_copy(property->unit ? property->unit : ""),
        .body = text_copy(body),
        .plot = text_copy(property->plot),
        .limit = property_limit(property),
        .is_rate = property->is_rate,
        .is_measure = property->is_measure,
        .worst = NAN,
        .histogram = NEW(Histogram, 1),
    };
}

void tally_begin(Tally *tally, const Check *check, int64_t cases, Result *result)
{
    *result = result_begin(&check->property, check->body);
    tally->check = check;
    tally->result = result;
    result->peaks.is_fixed = check->fixed_cases > 0;
    if (check->case_names && check->fixture && !check->skip) {
        const char *const *names = check->case_names(check);
        result->named.kind = check->case_kind;
        for (int i = 0; i < check->fixed_cases; i++)
            named_cases_add(&result->named, names[i]);
    }
    if (check->skip || check->cannot_tell)
        tally->budget = 0;
    else if (check->fixed_cases)
        tally->budget = check->fixed_cases;
    else
        tally->budget = check_budget(check, cases);
}

void tally_begin_wave(Tally *tally, int64_t end)
{
    Share *share = tally->result->share;
    if (share && (!share->wave_count || share->waves[share->wave_count - 1].end != end))
        *APPEND(share->waves, share->wave_count) = (Wave){end, .histogram = NEW(Histogram, 1)};
}

static void count_block(const Block *block, Counts *counts, Histogram *histogram)
{
    counts->cases += block->done;
    FOR_EACH (const BlockCase, one, block->cases, block->done) {
        counts->discards += one->status == CASE_DISCARDED;
        if (one->status == CASE_DISCARDED)
            continue;
        counts->failures += one->status >= CASE_FAILED;
        counts->warnings += one->warned;
        counts->events += one->value > 0;
        if (!isnan(one->value))
            histogram->counts[histogram_bin(one->value)]++;
    }
}

/* An even sample would hold none of a rare failure. Aimed cases crowd round the worst, so they
 * only make up the number. */
static void keep_misses(Tally *tally, const Block *block)
{
    int kept = 0;
    for (int aimed = 0; aimed < 2; aimed++)
        for (int i = 0; i < block->done && kept < MISSES_OF_A_BLOCK; i++) {
            const BlockCase *one = &block->cases[i];
            bool counts = tally->result->is_rate && one->status == CASE_PASSED && one->value > 0;
            if (one->aimed != aimed || isnan(one->at[0]) || !(counts || one->status >= CASE_FAILED))
                continue;
            *APPEND(tally->misses, tally->miss_count) =
                (SampledCase){block->first + i, one->value, {one->at[0], one->at[1], one->at[2]}};
            kept++;
        }
}

static void note_named_cases(const Block *block, NamedCases *cases)
{
    for (int i = 0; i < block->done; i++) {
        const BlockCase *one = &block->cases[i];
        NamedCase *named = &cases->items[block->first + i];
        named->value = one->value;
        named->outcome = one->status >= CASE_FAILED      ? OUTCOME_FAILED
                         : one->status == CASE_DISCARDED ? OUTCOME_DISCARDED
                         : one->is_remark                ? OUTCOME_REMARKED
                         : one->warned                   ? OUTCOME_WARNED
                                                         : OUTCOME_PASSED;
    }
}

static void offer_peaks(const Block *block, Peaks *peaks)
{
    for (int i = 0; i < block->done; i++)
        if (block->cases[i].status != CASE_DISCARDED && !block->cases[i].aimed)
            peaks_offer(peaks, block->first + i, block->cases[i].value);
}

void tally_add_reference(Tally *tally, const Block *block)
{
    offer_peaks(block, &tally->result->peaks.reference);
}

void tally_add_block(Tally *tally, const Block *block)
{
    Result *result = tally->result;
    count_block(block, &result->counts, result->histogram);
    if (result->share) {
        Wave *wave = &result->share->waves[result->share->wave_count - 1];
        count_block(block, &wave->counts, wave->histogram);
        wave->breaks += block->breaks;
        wave->hung |= block->hung;
    }
    int64_t stride = 1 + tally->budget / (result->plot ? SAMPLES_FOR_A_PLOT : SAMPLES_OTHERWISE);
    for (int64_t i = (stride - block->first % stride) % stride; i < block->done; i += stride) {
        const BlockCase *one = &block->cases[i];
        if (one->status != CASE_DISCARDED && !one->aimed)
            *APPEND(result->samples, result->sample_count) =
                (SampledCase){block->first + i, one->value, {one->at[0], one->at[1], one->at[2]}};
    }
    for (int i = 0; i < block->worst.count; i++)
        worst_cases_offer(&tally->worst, &block->worst.cases[i]);
    if (block->warning[0] && (!result->warning || block->first < tally->warning_at)) {
        free(result->warning);
        result->warning = text_copy(block->warning);
        tally->warning_at = block->first;
    }
    if (result->named.count)
        note_named_cases(block, &result->named);
    if (!result->peaks.is_fixed && !result->is_rate)
        offer_peaks(block, &result->peaks.own);
    if (tally->check->survey)
        keep_misses(tally, block);
    tally->breaks += block->breaks;
    tally->hung |= block->hung;
}

void tally_add_remembered(Tally *tally, const Case *record)
{
    Counts *counts = &tally->result->counts;
    counts->remembered++;
    if (!case_failed(record)) {
        if ((record->adjusted || record->status == CASE_DISCARDED) && !tally->result->warning)
            tally->result->warning = text_copy("an input that failed before no longer fits the "
                                               "property, so nothing shows that it is mended");
        return;
    }
    if (!counts->remembered_failures++ || case_is_worse(record, &tally->remembered))
        case_copy(&tally->remembered, record);
}

bool breakdowns_stop_sweep(bool hung, int64_t breaks)
{
    return hung || breaks >= BREAKS_BEFORE_STOPPING;
}

bool tally_has_stopped(const Tally *tally)
{
    return tally->given_up || breakdowns_stop_sweep(tally->hung, tally->breaks);
}

Example example_from_case(const Case *record, ExampleRole role)
{
    return (Example){
        .role = role,
        .number = record->number,
        .value = record->value,
        .failed = case_failed(record),
        .message = record->message[0] ? text_copy(record->message) : NULL,
        .input = case_input(record),
    };
}

bool example_is_worse(const Example *a, const Example *b)
{
    return ranks_worse(a->failed, a->value, a->number, b->failed, b->value, b->number);
}

static int compare_samples(const void *a, const void *b)
{
    int64_t first = ((const SampledCase *)a)->number, second = ((const SampledCase *)b)->number;
    return (first > second) - (first < second);
}

void result_sort_samples(Result *result)
{
    if (result->sample_count)
        qsort(result->samples, result->sample_count, sizeof(SampledCase), compare_samples);
}

void result_judge_stop(Result *result, int64_t budget, bool given_up, bool hung, int64_t breaks)
{
    bool stopped = given_up || breakdowns_stop_sweep(hung, breaks);
    if (given_up && result->verdict != VERDICT_FAIL)
        result_set_reason(result, VERDICT_INCONCLUSIVE,
                          "not tried, because the subject had stopped answering");
    else if (stopped && result->counts.cases < budget)
        result_set_reason(result, VERDICT_FAIL, "stopped early, because the subject %s",
                          hung ? "hung" : "kept breaking down");
}

static int worst_example_first(const void *a, const void *b)
{
    return example_is_worse(a, b) ? -1 : example_is_worse(b, a);
}

/* Each pose or clip may have a fault of its own, so all that do can be replayed. */
static void keep_named_faults(Tally *tally)
{
    Result *result = tally->result;
    const Example last = result->examples[result->example_count - 1];
    Case *record = NEW(Case, 1);
    case_copy(record, tally->worst.cases);
    record->message[0] = '\0';
    for (size_t number = 0; number < result->named.count; number++) {
        const NamedCase *one = &result->named.items[number];
        Example rank = {.number = (int64_t)number, one->value, one->outcome == OUTCOME_FAILED};
        if (!result_example_is_at_fault(result, &rank) || !example_is_worse(&last, &rank))
            continue;
        record->number = rank.number;
        record->draws[0].value = (double)number;
        record->value = rank.value;
        record->status = rank.failed ? CASE_FAILED : CASE_PASSED;
        *APPEND(result->examples, result->example_count) = example_from_case(record, ROLE_WORST);
    }
    free(record);
    qsort(result->examples, result->example_count, sizeof(Example), worst_example_first);
}

void tally_end(Tally *tally)
{
    Result *result = tally->result;
    for (int i = 0; i < tally->worst.count; i++)
        *APPEND(result->examples, result->example_count) =
            example_from_case(&tally->worst.cases[i], ROLE_WORST);
    if (result->named.count && tally->worst.count == WORST_KEPT)
        keep_named_faults(tally);
    if (result->counts.remembered_failures)
        *APPEND(result->examples, result->example_count) =
            example_from_case(&tally->remembered, ROLE_REMEMBERED);
    result_sort_samples(result);
    if (tally->miss_count)
        qsort(tally->misses, tally->miss_count, sizeof(SampledCase), compare_samples);
    result_judge(result);
    if (tally->check->skip)
        result_set_reason(result, VERDICT_SKIP, "%s", tally->check->skip);
    else if (tally->check->cannot_tell)
        result_set_reason(result, VERDICT_INCONCLUSIVE, "%s", tally->check->cannot_tell);
    else
        result_judge_stop(result, tally->budget, tally->given_up, tally->hung, tally->breaks);
}

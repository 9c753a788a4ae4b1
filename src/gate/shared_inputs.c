#include "gate/shared_inputs.h"

#include "base/memory.h"
#include "harness/block.h"

static const SharedWorst NOTHING_SHARED = {NAN, NAN};

static bool met_random_rig(const Result *result)
{
    FOR_EACH (const Example, one, result->examples, result->example_count)
        if (json_get(one->input, "rig"))
            return true;
    return false;
}

/* Release 0.1 gave an outside solver's cases their random rigs in another order. */
static bool numbers_differ(const Judge *judge, const Result *before, const Result *after)
{
    return !after->body && terms_are_first_recorded(judge->before, judge->after) &&
           !text_equal(judge->after->subject_kind, "builtin") &&
           (met_random_rig(before) || met_random_rig(after));
}

bool shared_all_draws(const Judge *judge, const Result *before, const Result *after)
{
    return judge->before->seed == judge->after->seed &&
           before->counts.cases == after->counts.cases && !numbers_differ(judge, before, after);
}

static void offer(SharedWorst *worst, double before, double after)
{
    worst->before = fmax(worst->before, before);
    worst->after = fmax(worst->after, after);
}

/* Poses and clips come and go, and are known by name. Clips may share one, so the search starts at
 * the case's own number. */
static SharedWorst worst_named(const NamedCases *before, const NamedCases *after)
{
    SharedWorst worst = NOTHING_SHARED;
    for (size_t i = 0; i < after->count; i++) {
        const NamedCase *is = &after->items[i];
        for (size_t tried = 0; tried < before->count; tried++) {
            const NamedCase *was = &before->items[(i + tried) % before->count];
            if (!text_equal(was->name, is->name))
                continue;
            if (!isnan(was->value) && !isnan(is->value))
                offer(&worst, was->value, is->value);
            break;
        }
    }
    return worst;
}

/* The first cases of one seed, as a result measured them. */
typedef struct Prefix {
    const Peaks *peaks;
    int64_t cases;
} Prefix;

static Prefix prefix_of(const Run *run, const Result *result, int64_t seed)
{
    return run->seed == seed ? (Prefix){&result->peaks.own, result->counts.cases}
                             : (Prefix){&result->peaks.reference, result->peaks.reference_cases};
}

static bool is_answer_file(const Run *run)
{
    return text_equal(run->subject_kind, "answers");
}

static double worst_sample(const Result *result, int64_t end)
{
    double worst = NAN;
    FOR_EACH (const SampledCase, one, result->samples, result->sample_count)
        worst = one->number < end ? fmax(worst, one->value) : worst;
    return worst;
}

static SharedWorst worst_drawn(const Judge *judge, const Result *before, const Result *after)
{
    int64_t seed = judge->before->seed == judge->after->seed ? judge->after->seed : REFERENCE_SEED;
    Prefix was = prefix_of(judge->before, before, seed), is = prefix_of(judge->after, after, seed);
    int64_t end =
        before->counts.cases == after->counts.cases
            ? after->counts.cases
            : block_leading_cases(before->counts.cases < after->counts.cases ? before->counts.cases
                                                                             : after->counts.cases);
    end = was.cases < end ? was.cases : end;
    end = is.cases < end ? is.cases : end;
    /* A file has drawn cases where a live sweep has aimed ones. */
    if (is_answer_file(judge->before) != is_answer_file(judge->after) && end > AIM_FROM)
        end = AIM_FROM;
    /* A run of an older release has no peaks, so takes the bound that is least in favour of growth.
     */
    SharedWorst worst = {before->peaks.own.count ? peaks_worst(was.peaks, end) : before->worst,
                         after->peaks.own.count ? peaks_worst(is.peaks, end)
                                                : worst_sample(after, end)};
    return isnan(worst.before) || isnan(worst.after) ? NOTHING_SHARED : worst;
}

SharedWorst shared_worst(const Judge *judge, const Result *before, const Result *after)
{
    if (before->named.count && after->named.count)
        return worst_named(&before->named, &after->named);
    if (before->peaks.is_fixed || after->peaks.is_fixed)
        return before->counts.cases == after->counts.cases
                   ? (SharedWorst){before->worst, after->worst}
                   : NOTHING_SHARED;
    return numbers_differ(judge, before, after) ? NOTHING_SHARED
                                                : worst_drawn(judge, before, after);
}

SharedWorst shared_worst_example(const Result *before, const Result *after)
{
    SharedWorst worst = NOTHING_SHARED;
    FOR_EACH (const Example, is, after->examples, after->example_count)
        FOR_EACH (const Example, was, before->examples, before->example_count)
            if (cJSON_Compare(is->input, was->input, true))
                offer(&worst, was->value, is->value);
    const Example *revisited = shared_revisited(before, after);
    if (revisited)
        offer(&worst, revisited->value, after->peaks.revisited_value);
    return worst;
}

const Example *shared_revisited(const Result *before, const Result *after)
{
    FOR_EACH (const Example, was, before->examples, before->example_count)
        if (was->input && after->peaks.revisited == input_hash(was->input))
            return was;
    return NULL;
}

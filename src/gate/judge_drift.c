/* Accuracy that got worse within its limit. On the same cases the worst values compare. On other
 * cases they do not: an unchanged solver's worst rounding error moves a thousandfold with the seed.
 */
#include <inttypes.h>
#include <math.h>

#include "gate/judge.h"

/* Below this share of the limit, growth in a body's measures is what any new export brings. */
static const double SLIGHT_SHARE = 0.1;
/* For one property of an unchanged build, on other cases. */
static const double FALSE_ALARM = 1e-6, FALSE_ALARM_DEVIATIONS = 4.75;
/* At most so many cases climb from others, in all and in one block: see block.c. */
static const double AIMED_SHARE = 0.25, AIMED_IN_A_BLOCK = 128;

/* The most that a measure which was `value` may become. */
static double ceiling_over(const Judge *judge, const Result *result, double value)
{
    const Policy *policy = &judge->comparison->policy;
    double limit = compared_limit(result), slight = fmax(policy->drift_floor, SLIGHT_SHARE * limit);
    double by_factor = fmax(policy->drift_factor * fmax(value, 0),
                            value + (result->body ? slight : policy->drift_floor));
    double by_room = value + fmax((limit - value) * policy->drift_room_percent / 100, slight);
    return fmin(by_factor, by_room);
}

static void add_growth(const Judge *judge, const Result *result, const char *what, double before,
                       double after)
{
    char within[64] = "";
    if (!isnan(result->limit))
        text_put(within, sizeof within, ", within its limit of %.3g", result->limit);
    change_set_numbers(JUDGE_ADD(judge, CHANGE_DRIFT, result->name, result->body,
                                 "%s grew from %.3g to %.3g %s%s", what, before, after,
                                 result->unit, within),
                       before, after, result->unit);
}

static void judge_worst(const Judge *judge, const Result *before, const Result *after,
                        const char *what)
{
    if (after->worst > ceiling_over(judge, after, before->worst))
        add_growth(judge, after, what, before->worst, after->worst);
    else if (before->worst > ceiling_over(judge, before, after->worst))
        JUDGE_WORST(judge, CHANGE_IMPROVED, before, after, "%s fell from %.3g to %.3g %s", what,
                    before->worst, after->worst, after->unit);
}

static double judged_cases(const Result *result)
{
    return (double)(result->counts.cases - result->counts.discards);
}

/* A test of two proportions. */
static bool shares_differ(const Result *before, int64_t was, const Result *after, int64_t is)
{
    double m = judged_cases(before), n = judged_cases(after);
    double pooled = (double)(was + is) / (m + n);
    return fabs((double)is / n - (double)was / m) >
           FALSE_ALARM_DEVIATIONS * sqrt(pooled * (1 - pooled) * (1 / m + 1 / n));
}

static int64_t cases_above(const Result *result, double value)
{
    int64_t above = 0;
    for (int bin = histogram_bin(value) + 1; bin < HISTOGRAM_BINS; bin++)
        above += result->histogram->counts[bin];
    return above;
}

/* A waiver's ceiling covers every case, so the fault can spread without measuring more. */
static void judge_spread(const Judge *judge, const Result *before, const Result *after)
{
    double faulty = SLIGHT_SHARE * before->worst;
    int64_t was = cases_above(before, faulty), is = cases_above(after, faulty);
    if (is > was && shares_differ(before, was, after, is))
        change_set_numbers(JUDGE_ADD(judge, CHANGE_DRIFT, after->name, after->body,
                                     "the waived failure has spread: %" PRId64 " of %.0f cases "
                                     "measure more than %.3g %s, and %" PRId64 " did before",
                                     is, judged_cases(after), faulty, after->unit, was),
                           (double)was, (double)is, "cases");
}

/* Fixed cases, such as named poses, are the same under any seed. */
static bool judge_shared_inputs(const Judge *judge, const Result *before, const Result *after)
{
    for (size_t i = 0; i < after->example_count; i++) {
        for (size_t j = 0; j < before->example_count; j++) {
            const Example *is = &after->examples[i], *was = &before->examples[j];
            if (is->value > ceiling_over(judge, after, before->worst) &&
                cJSON_Compare(is->input, was->input, true)) {
                add_growth(judge, after, "the measure of one input", was->value, is->value);
                return true;
            }
        }
    }
    return false;
}

/* Were nothing changed, each of the largest measures of both runs would be the candidate's with
 * chance n / (m + n). Cases that climbed from another are no evidence of their own. */
static bool judge_distribution(const Judge *judge, const Result *before, const Result *after,
                               double ceiling)
{
    int64_t above = cases_above(after, ceiling);
    double m = judged_cases(before), n = judged_cases(after);
    double independent = fmax((double)above - AIMED_SHARE * (double)after->counts.cases,
                              (double)above / (AIMED_IN_A_BLOCK + 1));
    if (!(pow(n / (m + n), independent) < FALSE_ALARM))
        return false;
    JUDGE_WORST(judge, CHANGE_DRIFT, before, after,
                "%" PRId64 " of %.0f cases measure more than %.3g %s, up to %.3g; "
                "the baseline's worst was %.3g",
                above, n, ceiling, after->unit, after->worst, before->worst);
    return true;
}

static bool load_cases(const Judge *judge, Result *before, Result *after)
{
    const Comparison *comparison = judge->comparison;
    return store_load_detail(comparison->baseline.store, before, DETAIL_MEASURES, judge->error) &&
           store_load_detail(comparison->candidate.store, after, DETAIL_MEASURES, judge->error);
}

/* Release 0.1 gave an outside solver's cases their random rigs in another order. */
static bool ran_same_cases(const Judge *judge, const Result *before, const Result *after)
{
    return judge->before->seed == judge->after->seed &&
           before->counts.cases == after->counts.cases &&
           (after->body || !terms_are_first_recorded(judge->before, judge->after));
}

void judge_drift(const Judge *judge, Result *before, Result *after)
{
    if (judge_is_remeasured(judge, after)) {
        if (after->worst > ceiling_over(judge, after, before->worst))
            JUDGE_WORST(judge, CHANGE_UNSURE, before, after,
                        "the worst measure is %.3g %s and was %.3g, but by other rules; store the "
                        "baseline again to tell",
                        after->worst, after->unit, before->worst);
        return;
    }
    if (after->is_rate) {
        if (shares_differ(before, before->counts.events, after, after->counts.events))
            judge_worst(judge, before, after, "the rate");
        return;
    }
    if (ran_same_cases(judge, before, after)) {
        judge_worst(judge, before, after, "the worst measure");
        if (!after->body && after->verdict == VERDICT_WAIVED && load_cases(judge, before, after))
            judge_spread(judge, before, after);
        return;
    }
    double ceiling = ceiling_over(judge, after, before->worst);
    if (!(after->worst > ceiling) || !load_cases(judge, before, after) ||
        judge_shared_inputs(judge, before, after) ||
        judge_distribution(judge, before, after, ceiling))
        return;
    Change *change =
        JUDGE_WORST(judge, CHANGE_UNSURE, before, after,
                    "the worst measure is %.3g %s and was %.3g, but on other cases; run "
                    "the baseline's seed and number of cases to tell",
                    after->worst, after->unit, before->worst);
    /* Luck is the likely cause only while what is tested stays the same. */
    if (judge_tested_file_changed(judge, after) &&
        policy_effect(&judge->comparison->policy, CHANGE_DRIFT, after->name) != EFFECT_NONE)
        change->effect = EFFECT_UNDECIDED;
}

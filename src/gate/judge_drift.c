/* Accuracy that got worse within its limit. The worst values alone do not show it: they come from
 * other cases under another seed, and so do the aimed ones after the least change of rounding. So
 * growth must also show on the inputs that both runs measured. */
#include <inttypes.h>
#include <math.h>

#include "gate/shared_inputs.h"
#include "store/peaks.h"
#include "store/records.h"

/* Below this share of the limit, growth in a body's measures is what any new export brings. */
static const double SLIGHT_SHARE = 0.1;
/* A solver's growth by this share of the limit is no noise, so a smaller factor is enough, unless
 * the policy has raised its own. */
static const double PLAIN_SHARE = 0.01, PLAIN_FACTOR = 3;
/* What single precision can add to a measure: a dozen ulps of an arm's length, or the error of an
 * arc cosine near 1. */
static const double ROUNDING = 1e-4, ROUNDING_DEG = 0.03;
/* For a share of cases that has not changed, once in a million. */
static const double FALSE_ALARM_DEVIATIONS = 4.75;

/* The least growth that counts. A policy that lowers the floor asks to see rounding. */
static double least_growth(const Policy *policy, const Result *result)
{
    if (policy->drift_floor < DEFAULT_DRIFT_FLOOR)
        return policy->drift_floor;
    double rounding = text_equal(result->unit, "deg") ? ROUNDING_DEG : ROUNDING;
    return fmax(policy->drift_floor, fmin(rounding, SLIGHT_SHARE * compared_limit(result)));
}

/* The most that a measure which was `value` may become. */
static double ceiling_over(const Judge *judge, const Result *result, double value)
{
    const Policy *policy = &judge->comparison->policy;
    double limit = compared_limit(result), least = least_growth(policy, result);
    double slight = fmax(least, SLIGHT_SHARE * limit), plain = fmax(least, PLAIN_SHARE * limit);
    double by_factor =
        fmax(policy->drift_factor * fmax(value, 0), value + (result->body ? slight : least));
    if (!result->body && !result->is_rate && policy->drift_factor <= DEFAULT_DRIFT_FACTOR)
        by_factor = fmin(by_factor, fmax(PLAIN_FACTOR * value, value + plain));
    double by_room = value + fmax((limit - value) * policy->drift_room_percent / 100, slight);
    return fmin(by_factor, by_room);
}

static bool has_grown(const Judge *judge, const Result *after, double was, double is)
{
    return isfinite(was) && is > ceiling_over(judge, after, was * judge->rescale);
}

static bool has_fallen(const Judge *judge, const Result *before, double was, double is)
{
    return isfinite(is) && was > ceiling_over(judge, before, is / judge->rescale);
}

static void add_growth(const Judge *judge, const Result *result, const char *what,
                       const char *where, double before, double after)
{
    char within[64] = "";
    if (!isnan(result->limit))
        text_put(within, sizeof within, ", within its limit of %.3g", result->limit);
    change_set_numbers(JUDGE_ADD(judge, CHANGE_DRIFT, result->name, result->body,
                                 "%s grew from %.3g to %.3g %s%s%s", what, before, after,
                                 result->unit, where, within),
                       before, after, result->unit);
}

static void add_fall(const Judge *judge, const Result *before, const Result *after,
                     const char *what)
{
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

static void judge_rate(const Judge *judge, const Result *before, const Result *after)
{
    if (!shares_differ(before, before->counts.events, after, after->counts.events))
        return;
    if (has_grown(judge, after, before->worst, after->worst))
        add_growth(judge, after, "the rate", "", before->worst, after->worst);
    else if (has_fallen(judge, before, before->worst, after->worst))
        add_fall(judge, before, after, "the rate");
}

/* Two answer files with other seeds share no input. Luck can raise the worst of one, but not most
 * of its cases above the worst of this many. */
static bool most_cases_grew(const Judge *judge, const Result *before, const Result *after)
{
    enum { ENOUGH_CASES = 50 };
    return fmin(judged_cases(before), judged_cases(after)) >= ENOUGH_CASES &&
           has_grown(judge, after, before->worst, histogram_quantile(after->histogram, 0.5));
}

/* Inputs that the candidate measured only for the gate leave its verdict alone. Gives whether one
 * that passed in the baseline now fails. */
static bool judge_extra_failure(const Judge *judge, const Result *before, const Result *after)
{
    if (result_has_failures(after))
        return false;
    SharedWorst shared = shared_worst(judge, before, after);
    const Example *revisited = shared_revisited(before, after);
    char how[64];
    text_put(how, sizeof how, "--seed %d", REFERENCE_SEED);
    if (revisited && peak_fails(after->peaks.revisited_value, after->limit)) {
        shared = (SharedWorst){revisited->value, after->peaks.revisited_value};
        text_put(how, sizeof how, "'rigproof replay %" PRId64 "' with this build", revisited->id);
    }
    if (!peak_fails(shared.after, after->limit) || peak_fails(shared.before, after->limit))
        return false;
    change_set_numbers(JUDGE_ADD(judge, CHANGE_DRIFT, after->name, after->body,
                                 "an input that passed in the baseline now fails; %s shows it",
                                 how),
                       shared.before, isinf(shared.after) ? NAN : shared.after, after->unit);
    return true;
}

/* Of a candidate that has measured much more than the baseline's worst, on whatever input. */
static void judge_growth(const Judge *judge, const Result *before, const Result *after)
{
    SharedWorst shared = shared_worst_example(before, after);
    if (!has_grown(judge, after, before->worst, shared.after))
        shared = shared_worst(judge, before, after);
    if (has_grown(judge, after, shared.before, shared.after)) {
        add_growth(judge, after, "the worst measure", " on the baseline's inputs", shared.before,
                   shared.after);
        return;
    }
    if (!has_grown(judge, after, before->worst, after->worst))
        return;
    bool is_general = most_cases_grew(judge, before, after);
    Change *change = JUDGE_WORST(
        judge, CHANGE_UNSURE, before, after,
        "the worst measure is %.3g %s and was %.3g, %s on inputs that the baseline did not "
        "measure%s",
        after->worst, after->unit, before->worst, is_general ? "and most cases grew, but" : "but",
        after->peaks.is_fixed || shared_all_draws(judge, before, after)
            ? ""
            : "; run the baseline's seed and number of cases to tell");
    if (is_general &&
        policy_effect(&judge->comparison->policy, CHANGE_DRIFT, after->name) != EFFECT_NONE)
        change->effect = EFFECT_UNDECIDED;
}

static bool load_cases(const Judge *judge, Result *before, Result *after)
{
    const Comparison *comparison = judge->comparison;
    return store_load_detail(comparison->baseline.store, before, DETAIL_CASES, judge->error) &&
           store_load_detail(comparison->candidate.store, after, DETAIL_CASES, judge->error);
}

/* With the inputs that it measured only for the gate. */
static double highest_measure(const Judge *judge, Result *after)
{
    store_load_peaks(judge->comparison->candidate.store, after);
    const CasePeaks *peaks = &after->peaks;
    return fmax(fmax(after->worst, peaks_worst(&peaks->reference, INT64_MAX)),
                peaks->revisited ? peaks->revisited_value : NAN);
}

static void judge_worst(const Judge *judge, Result *before, Result *after)
{
    double highest = highest_measure(judge, after);
    bool grew = has_grown(judge, after, before->worst, highest);
    /* Fewer cases find less. */
    bool fell = has_fallen(judge, before, before->worst, after->worst) &&
                after->counts.cases >= before->counts.cases;
    if (!(grew || fell || peak_fails(highest, after->limit)) || !load_cases(judge, before, after) ||
        judge_extra_failure(judge, before, after))
        return;
    SharedWorst shared = shared_worst(judge, before, after);
    if (grew)
        judge_growth(judge, before, after);
    else if (fell && has_fallen(judge, before, shared.before, shared.after))
        add_fall(judge, before, after, "the worst measure");
}

/* A body in another unit has other lengths and areas, and limits to match. */
static double rescale_of(const Judge *judge, const Result *before, const Result *after)
{
    int power = text_equal(after->unit, "cm") ? 1 : text_equal(after->unit, "cm²") ? 2 : 0;
    if (!after->body || !power || before->limit == after->limit)
        return 1;
    const Comparison *comparison = judge->comparison;
    double ratio = store_body_size(comparison->candidate.store, judge->after->id, after->body) /
                   store_body_size(comparison->baseline.store, judge->before->id, before->body);
    return isnormal(ratio) ? pow(ratio, power) : 1;
}

void judge_drift(const Judge *runs, Result *before, Result *after)
{
    Judge rescaled = *runs;
    rescaled.rescale = rescale_of(runs, before, after);
    const Judge *judge = &rescaled;
    if (judge_is_remeasured(judge, after)) {
        if (has_grown(judge, after, before->worst, after->worst))
            JUDGE_WORST(judge, CHANGE_UNSURE, before, after,
                        "the worst measure is %.3g %s and was %.3g, but by other rules; store the "
                        "baseline again to tell",
                        after->worst, after->unit, before->worst);
        return;
    }
    if (after->is_rate) {
        judge_rate(judge, before, after);
        return;
    }
    judge_worst(judge, before, after);
    if (!after->body && after->verdict == VERDICT_WAIVED && load_cases(judge, before, after) &&
        shared_all_draws(judge, before, after))
        judge_spread(judge, before, after);
}

/* Seeded binary segmentation: windows of halving widths each propose their best split, the first
 * that is unlikely to be chance is taken, and both sides are searched again. Then every step must
 * hold between its final neighbours. The two ends get a test of their own. */
#include "gate/steps.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "base/stats.h"

static const double FALSE_STEP_CHANCE = 0.005; /* for a whole series */
static const double FALSE_END_CHANCE = 0.01;   /* for each of its ends */
/* Noise is read this far beyond a window, which was chosen for looking clean. */
enum { CONTEXT = 30 };

typedef struct Search {
    const double *values;
    size_t count;
    StepScale scale;
    double *sums; /* running, of the values with lone outliers removed */
    double *scratch;
    StepList found;
    bool is_final; /* `found` holds only steps that have stood every test */
} Search;

typedef struct Levels {
    double before, after;
} Levels;

static size_t lesser(size_t a, size_t b)
{
    return a < b ? a : b;
}

static void sum_without_outliers(Search *search)
{
    for (size_t i = 0; i < search->count; i++) {
        double median = search->values[i];
        if (search->count >= 3) {
            const double *three = search->values + lesser(i ? i - 1 : 0, search->count - 3);
            median = fmax(fmin(three[0], three[1]), fmin(fmax(three[0], three[1]), three[2]));
        }
        search->sums[i + 1] = search->sums[i] + median;
    }
}

/* Leaves the two sides sorted in the scratch space, at their own places. */
static Levels levels_of(Search *search, Step step)
{
    double *sorted = search->scratch;
    memcpy(sorted + step.from, search->values + step.from, (step.to - step.from) * sizeof *sorted);
    return (Levels){stats_median(sorted + step.from, step.at - step.from),
                    stats_median(sorted + step.at, step.to - step.at)};
}

/* Mann and Whitney's test on what levels_of left: it finds a small step between long levels. */
static double rank_chance(const Search *search, Step step)
{
    const double *sorted = search->scratch;
    double wins = 0;
    size_t below = step.from, not_above = step.from;
    for (size_t i = step.at; i < step.to; i++) {
        while (below < step.at && sorted[below] < sorted[i])
            below++;
        while (not_above < step.at && sorted[not_above] <= sorted[i])
            not_above++;
        wins += (double)(below + not_above - 2 * step.from) / 2;
    }
    double pairs = (double)(step.at - step.from) * (double)(step.to - step.at);
    double variance = pairs * (double)(step.to - step.from + 1) / 12;
    return erfc(fabs(wins - pairs / 2) / sqrt(2 * variance));
}

static bool is_known_step(const Search *search, size_t at)
{
    for (size_t i = 0; search->is_final && i < search->found.count; i++)
        if (search->found.steps[i].at == at)
            return true;
    return false;
}

/* The chance that one value lands `size` away by itself. It comes from the differences between
 * neighbours, which other steps hardly disturb. */
static double stray_rate(const Search *search, Step step, double size)
{
    size_t from = step.from - lesser(step.from, CONTEXT);
    size_t to = lesser(step.to + CONTEXT, search->count);
    double pairs = 0, jumps = 0, total = 0;
    for (size_t i = from + 1; i < to; i++) {
        double difference = fabs(search->values[i] - search->values[i - 1]);
        if (i == step.at || is_known_step(search, i))
            continue;
        pairs++;
        if (difference > 0.7 * size)
            jumps++;
        else
            total += difference;
    }
    /* Normal noise differs by 2 / sqrt(pi) deviations on average. */
    double deviation = fmax(search->scale.least_noise, 0.886 * total / fmax(pairs - jumps, 1));
    /* Values that stray with chance p jump at the rate 2p(1 - p). A count may be low by luck. */
    double rate = (jumps + sqrt(jumps)) / fmax(pairs, 1);
    double seen = (1 - sqrt(fmax(0, 1 - 2 * rate))) / 2;
    /* A short series has had little chance to show its tail, so a heavy one is assumed. */
    double z = size / deviation, unseen = 0.5 / (1 + z * z * fmax(pairs, 4) / 80);
    return fmin(0.5, seen + unseen);
}

/* That so many of the shorter side strayed at once (Chernoff's bound): it finds a large step with
 * a short side. */
static double stray_chance(const Search *search, Step step, Levels levels)
{
    bool after = step.to - step.at <= step.at - step.from;
    size_t from = after ? step.at : step.from, to = after ? step.to : step.at;
    double own = after ? levels.after : levels.before, other = after ? levels.before : levels.after;
    double count = (double)(to - from), strayed = 0;
    for (size_t i = from; i < to; i++)
        strayed += (search->values[i] - other) / (own - other) > 0.7;
    double p = stray_rate(search, step, fabs(own - other)), stayed = count - strayed;
    if (strayed <= p * count || strayed < fmin(count, STEP_SETTLED))
        return 1;
    return pow(p * count / strayed, strayed) * pow((1 - p) * count / fmax(stayed, 1), stayed);
}

/* How often noise alone would show such a step somewhere in the series. */
static double chance_of(Search *search, Step step)
{
    Levels levels = levels_of(search, step);
    if (fabs(levels.after - levels.before) < search->scale.least_step)
        return INFINITY;
    return (double)search->count *
           fmin(rank_chance(search, step), stray_chance(search, step, levels));
}

/* The split that most lowers the squared error; `at` is 0 when none is large enough to test. */
static Step best_split(const Search *search, size_t from, size_t to)
{
    Step best = {.from = from, .to = to, .confirmed = true};
    double most = 0;
    for (size_t at = from + STEP_SETTLED; at + STEP_SETTLED <= to; at++) {
        double left = (double)(at - from), right = (double)(to - at);
        double shift = (search->sums[to] - search->sums[at]) / right -
                       (search->sums[at] - search->sums[from]) / left;
        double gain = shift * shift * left * right;
        if (gain > most && fabs(shift) >= search->scale.least_step / 2) {
            most = gain;
            best.at = at;
        }
    }
    return best;
}

static size_t find_one(Search *search, size_t from, size_t to)
{
    for (size_t width = to - from; width >= 2 * (size_t)STEP_SETTLED; width /= 2) {
        for (size_t start = from; start + width / 2 < to; start += width / 2) {
            size_t end = lesser(start + width, to);
            Step step = best_split(search, end - width, end);
            if (step.at && chance_of(search, step) < FALSE_STEP_CHANCE)
                return step.at;
            if (end == to)
                break;
        }
    }
    return 0;
}

static void find_all(Search *search, size_t from, size_t to)
{
    for (size_t at; (at = find_one(search, from, to)); from = at) {
        find_all(search, from, at);
        *APPEND(search->found.steps, search->found.count) = (Step){.at = at, .confirmed = true};
    }
}

static void link_neighbours(Search *search)
{
    Step *steps = search->found.steps;
    for (size_t i = 0; i < search->found.count; i++) {
        steps[i].from = i ? steps[i - 1].at : 0;
        steps[i].to = i + 1 < search->found.count ? steps[i + 1].at : search->count;
    }
}

/* From the median distance to the level, on the noisier side. */
static double deviation_about(Search *search, Step step, Levels levels)
{
    double *distances = search->scratch;
    for (size_t i = step.from; i < step.to; i++)
        distances[i] = fabs(search->values[i] - (i < step.at ? levels.before : levels.after));
    double median = fmax(stats_median(distances + step.from, step.at - step.from),
                         stats_median(distances + step.at, step.to - step.at));
    return fmax(search->scale.least_noise, 1.4826 * median);
}

/* Moves the step to its likeliest place, and notes the places within a likelihood ratio of 30. */
static void locate(Search *search, Step *step)
{
    Levels levels = levels_of(search, *step);
    double shift = levels.after - levels.before, middle = levels.before + shift / 2;
    double deviation = deviation_about(search, *step, levels);
    double clip = fmax(fabs(shift) / 2, 2 * deviation), *cost = search->scratch;
    cost[step->from] = 0;
    for (size_t i = step->from; i + 1 < step->to; i++)
        cost[i + 1] = cost[i] + shift * fmax(-clip, fmin(clip, search->values[i] - middle));
    for (size_t i = step->from + 1; i < step->to; i++)
        if (cost[i] < cost[step->at])
            step->at = i;
    step->earliest = step->latest = step->at;
    for (size_t i = step->from + 1; i < step->to; i++) {
        if (cost[i] - cost[step->at] > log(30) * deviation * deviation)
            continue;
        step->earliest = lesser(step->earliest, i);
        step->latest = i > step->latest ? i : step->latest;
    }
}

static bool is_settled(Step step)
{
    return lesser(step.at - step.from, step.to - step.at) >= STEP_SETTLED;
}

static bool drop_weakest(Search *search)
{
    StepList *found = &search->found;
    size_t weakest = found->count;
    double most = FALSE_STEP_CHANCE;
    for (size_t i = 0; i < found->count; i++) {
        link_neighbours(search);
        locate(search, &found->steps[i]);
        double chance = is_settled(found->steps[i]) ? chance_of(search, found->steps[i]) : INFINITY;
        if (chance >= most) {
            most = chance;
            weakest = i;
        }
    }
    if (weakest == found->count)
        return false;
    found->count--;
    memmove(found->steps + weakest, found->steps + weakest + 1,
            (found->count - weakest) * sizeof *found->steps);
    return true;
}

/* A short side at one end of the level [from, to). */
static bool stands_apart(Search *search, Step step)
{
    Levels levels = levels_of(search, step);
    return fabs(levels.after - levels.before) >= search->scale.least_step &&
           stray_chance(search, step, levels) < FALSE_END_CHANCE;
}

static void add_unconfirmed(Search *search, size_t index, size_t at)
{
    StepList *found = &search->found;
    (void)APPEND(found->steps, found->count);
    memmove(found->steps + index + 1, found->steps + index,
            (found->count - 1 - index) * sizeof *found->steps);
    found->steps[index] = (Step){.at = at, .earliest = at, .latest = at};
}

static void check_ends(Search *search)
{
    const StepList *found = &search->found;
    size_t from = found->count ? found->steps[found->count - 1].at : 0, to = search->count;
    for (size_t side = STEP_SETTLED - 1; side > 0; side--) {
        if (2 * side <= to - from &&
            stands_apart(search, (Step){.from = from, .at = to - side, .to = to})) {
            add_unconfirmed(search, found->count, to - side);
            break;
        }
    }
    to = found->count ? found->steps[0].at : search->count;
    for (size_t side = STEP_SETTLED - 1; side > 0; side--) {
        if (2 * side < to && stands_apart(search, (Step){.at = side, .to = to})) {
            add_unconfirmed(search, 0, side);
            break;
        }
    }
}

StepList steps_find(const double *values, size_t count, StepScale scale)
{
    Search search = {values, count, scale, NEW(double, count + 1), NEW(double, count + 1)};
    sum_without_outliers(&search);
    find_all(&search, 0, count);
    while (drop_weakest(&search))
        continue;
    search.is_final = true;
    check_ends(&search);
    link_neighbours(&search);
    free(search.sums);
    free(search.scratch);
    return search.found;
}

/* The rates in docs/performance.md are what these print under --verbose. */
#include <criterion/criterion.h>
#include <math.h>

#include "base/memory.h"
#include "base/random.h"
#include "gate/steps.h"

enum { LONGEST = 1000 };

/* Every noise below has a spread of about 1, well above what the scale would excuse. */
static const StepScale SCALE = {.least_step = 0.5, .least_noise = 0.1};

static double normal(Random *random)
{
    double radius = sqrt(-2 * log(1 - random_unit(random)));
    return radius * cos(2 * M_PI * random_unit(random));
}

/* How the worst of many cases varies with the seed. */
static double gumbel(Random *random)
{
    return -0.78 * log(-log(fmax(random_unit(random), 1e-300)));
}

static double with_outliers(Random *random)
{
    return normal(random) + (random_below(random, 20) ? 0 : 30);
}

/* A fault that one seed in four finds. */
static double two_valued(Random *random)
{
    return random_below(random, 4) ? 0 : 2.3;
}

static const struct {
    const char *name;
    double (*draw)(Random *random);
} NOISES[] = {{"normal", normal},
              {"gumbel", gumbel},
              {"outliers", with_outliers},
              {"two-valued", two_valued}};

static StepList steps_in_noise(size_t noise, int trial, size_t count, size_t at, double size)
{
    Random random = random_stream(count + at, (uint64_t)trial);
    double values[LONGEST];
    for (size_t i = 0; i < count; i++)
        values[i] = NOISES[noise].draw(&random) + (i >= at ? size : 0);
    return steps_find(values, count, SCALE);
}

Test(steps, noise_alone_seldom_steps)
{
    static const int sizes[][2] = {{10, 2000}, {30, 2000}, {100, 1000}, {LONGEST, 200}};
    for (size_t noise = 0; noise < COUNT_OF(NOISES); noise++) {
        for (size_t i = 0; i < COUNT_OF(sizes); i++) {
            int count = sizes[i][0], trials = sizes[i][1], confirmed = 0, at_the_end = 0;
            for (int trial = 0; trial < trials; trial++) {
                StepList list = steps_in_noise(noise, trial, (size_t)count, 0, 0);
                bool any = false;
                for (size_t j = 0; j < list.count; j++)
                    any |= list.steps[j].confirmed;
                confirmed += any;
                at_the_end += list.count && !list.steps[list.count - 1].confirmed;
                free(list.steps);
            }
            cr_log_info("%s, %d values: %.2f%% step, %.2f%% unconfirmed", NOISES[noise].name, count,
                        100.0 * confirmed / trials, 100.0 * at_the_end / trials);
            cr_expect_leq(confirmed, trials / 100, "%s, %d", NOISES[noise].name, count);
            cr_expect_leq(at_the_end, trials / 10, "%s, %d", NOISES[noise].name, count);
        }
    }
}

Test(steps, finds_and_places_a_step)
{
    enum { TRIALS = 400 };
    static const struct {
        size_t count, at;
        double size;
    } cases[] = {{200, 100, 1.2}, {60, 30, 2}, {30, 15, 4}, {60, 52, 5}, {60, 55, 20}};
    for (size_t noise = 0; noise < 3; noise++) {
        for (size_t i = 0; i < COUNT_OF(cases); i++) {
            int found = 0, exact = 0, covered = 0;
            size_t at = cases[i].at;
            for (int trial = 0; trial < TRIALS; trial++) {
                StepList list = steps_in_noise(noise, trial, cases[i].count, at, cases[i].size);
                for (size_t j = 0; j < list.count; j++) {
                    Step step = list.steps[j];
                    if (!step.confirmed)
                        continue;
                    found++;
                    exact += step.at == at;
                    covered += step.earliest <= at && at <= step.latest;
                    break;
                }
                free(list.steps);
            }
            cr_log_info(
                "%s, %g at %zu of %zu: %.0f%% found; of those %.0f%% exact, %.0f%% in range",
                NOISES[noise].name, cases[i].size, at, cases[i].count, 100.0 * found / TRIALS,
                100.0 * exact / found, 100.0 * covered / found);
            cr_expect_geq(found, 0.85 * TRIALS, "%s, case %zu", NOISES[noise].name, i);
            cr_expect_geq(covered, 0.85 * found, "%s, case %zu", NOISES[noise].name, i);
        }
    }
}

/* A digit is a value in tens. The answer has | under a step and ? under an unconfirmed one. */
Test(steps, exact_series)
{
    static const char *const cases[][2] = {
        {"", ""},
        {"1", " "},
        {"15", " ?"},
        {"155", " ? "},
        {"1155", "  ? "},
        {"11555", "  ?  "},
        {"111555", "   |  "},
        {"1111111111", "          "},
        {"1111191111", "          "},
        {"1111991111", "          "},
        {"1111111115", "         ?"},
        {"1111111155", "        ? "},
        {"1111111555", "       |  "},
        {"1515151515", "          "},
        {"11111555552", "     |    ?"},
        /* With two outliers, so few values could split like this by chance. */
        {"11911111555555055", "                 "},
        {"119111111111115555555555055555", "              |               "},
        {"111113333355555999991111", "     |    |    |    |   "},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        double values[32];
        char marks[32] = {0};
        size_t count = 0;
        for (; cases[i][0][count]; count++) {
            values[count] = 10 * (cases[i][0][count] - '0');
            marks[count] = ' ';
        }
        StepList list = steps_find(values, count, SCALE);
        for (size_t j = 0; j < list.count; j++)
            marks[list.steps[j].at] = list.steps[j].confirmed ? '|' : '?';
        cr_expect_str_eq(marks, cases[i][1], "%s gave '%s'", cases[i][0], marks);
        free(list.steps);
    }
}

Test(steps, finds_a_short_plateau_in_a_long_series)
{
    Random random = random_stream(1, 1);
    double values[LONGEST];
    for (size_t i = 0; i < LONGEST; i++)
        values[i] = normal(&random) + (i >= 611 && i < 617 ? 12 : 0);
    StepList list = steps_find(values, LONGEST, SCALE);
    cr_assert_eq(list.count, 2);
    cr_expect_eq(list.steps[0].at, 611);
    cr_expect_eq(list.steps[1].at, 617);
    free(list.steps);
}

Test(steps, ignores_a_sure_but_small_step)
{
    double values[100];
    for (size_t i = 0; i < COUNT_OF(values); i++)
        values[i] = i < 50 ? 0 : 0.4;
    StepList list = steps_find(values, COUNT_OF(values), SCALE);
    cr_expect_eq(list.count, 0);
    free(list.steps);
}

#include <criterion/criterion.h>
#include <math.h>

#include "base/memory.h"
#include "harness/case.h"
#include "harness/histogram.h"

enum { TRIALS = 40000 };

static Trial trial;

static Trial *fresh(int number)
{
    trial_begin(&trial, number, 0, random_stream(1, (uint64_t)number));
    return &trial;
}

Test(draw, covers_the_range_and_favours_its_edges)
{
    int tenths[10] = {0}, low = 0, high = 0, zero = 0, beside = 0;
    for (int i = 0; i < TRIALS; i++) {
        double value = trial_draw(fresh(i), "x", -30, 70);
        cr_assert(value >= -30 && value <= 70);
        tenths[(int)fmin(9, (value + 30) / 10)]++;
        low += value == -30;
        high += value == 70;
        zero += value == 0;
        beside += value == nextafter(70, 0);
    }
    for (int i = 0; i < 10; i++)
        cr_expect_gt(tenths[i], TRIALS * 0.07);
    cr_expect(low > 200 && high > 200 && zero > 200 && beside > 20);
}

Test(draw, latitudes_are_even_on_a_sphere)
{
    int polar = 0;
    for (int i = 0; i < TRIALS; i++) {
        fresh(i)->edge_chance = 0;
        polar += fabs(trial_draw_latitude(&trial, "pitch")) > 30;
    }
    cr_expect_float_eq(polar / (double)TRIALS, 0.5, 0.01);
}

static double draw_stored(const cJSON *input, const char *const *labels, double high)
{
    fresh(0)->source = SOURCE_STORED;
    trial.stored = input;
    double sum = 100 * trial_choose(&trial, "pose", labels, 2);
    trial_scope(&trial, "to");
    sum += trial_draw(&trial, "x", 0, high);
    sum += 10 * trial_draw(&trial, "x", 0, high);
    trial_measure(&trial, 0);
    trial_end(&trial);
    return sum;
}

Test(draw, a_stored_input_goes_by_name_and_label)
{
    cJSON *input = cJSON_Parse("{\"to.x#2\": 2, \"pose\": \"fist\", \"to.x\": 3}");
    cr_expect_eq(draw_stored(input, (const char *[]){"fist", "flat"}, 5), 23);
    static const char *const reordered[] = {"flat", "fist"};
    cr_expect_eq(draw_stored(input, reordered, 5), 123);
    cr_expect_not(trial.record.adjusted);
    cJSON *again = case_input(&trial.record);
    cr_expect(cJSON_Compare(input, again, true));

    draw_stored(input, reordered, 2);
    cr_expect(trial.record.adjusted);
    draw_stored(input, (const char *[]){"flat", "grip"}, 5);
    cr_expect(trial.record.adjusted);
    cJSON_Delete(input);
    cJSON_Delete(again);
}

Test(histogram, quantiles_are_within_a_sixteenth)
{
    Histogram *histogram = NEW(Histogram, 1);
    cr_expect(isnan(histogram_quantile(histogram, 0.5)));
    for (int i = -100; i < 900; i++)
        histogram->counts[histogram_bin(i * 1e-12)]++;
    cr_expect_float_eq(histogram_quantile(histogram, 0), -100e-12, 100e-12 / 16);
    cr_expect_float_eq(histogram_quantile(histogram, 0.5), 399e-12, 399e-12 / 16);
    cr_expect_float_eq(histogram_quantile(histogram, 1), 899e-12, 899e-12 / 16);
    for (int bin = 0; bin < HISTOGRAM_BINS; bin++)
        cr_assert_eq(histogram_bin(histogram_bin_value(bin)), bin);
    free(histogram);
}

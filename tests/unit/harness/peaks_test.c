#include <criterion/criterion.h>
#include <stdlib.h>

#include "base/random.h"
#include "harness/peaks.h"

Test(peaks, give_the_worst_of_every_prefix_in_whatever_order_cases_come)
{
    enum { COUNT = 200, STRIDE = 77 };
    Random random = {1};
    double values[COUNT];
    for (int i = 0; i < COUNT; i++)
        values[i] = random_below(&random, (uint32_t)(2 + i / 4));
    Peaks peaks = {0};
    for (int i = 0; i < COUNT; i++)
        peaks_offer(&peaks, i * STRIDE % COUNT, values[i * STRIDE % COUNT]);
    cr_expect(isnan(peaks_worst(&peaks, 0)));
    double worst = -1;
    size_t rises = 0;
    for (int i = 0; i < COUNT; i++) {
        rises += values[i] > worst;
        worst = fmax(worst, values[i]);
        cr_expect_eq(peaks_worst(&peaks, i + 1), worst);
    }
    cr_expect_eq(peaks.count, rises);
    peaks_offer(&peaks, COUNT, NAN);
    cr_expect(peak_fails(peaks_worst(&peaks, COUNT + 1), NAN));
    free(peaks.items);
}

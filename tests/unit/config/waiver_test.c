#include "config/waiver.h"

#include <criterion/criterion.h>
#include <time.h>

Test(waiver, a_date_is_one_that_the_calendar_has)
{
    static const int years[] = {2000, 2027, 2028, 2100};
    for (int i = 0; i < 4 * 14 * 33; i++) {
        int year = years[i % 4], month = i / 4 % 14, day = i / 4 / 14;
        struct tm settled = {.tm_year = year - 1900, .tm_mon = month - 1, .tm_mday = day};
        timegm(&settled);
        char date[16];
        text_put(date, sizeof date, "%04d-%02d-%02d", year, month, day);
        cr_expect_eq(waiver_date_check(date, &(Error){0}),
                     settled.tm_mon == month - 1 && settled.tm_mday == day, "%s", date);
    }
}

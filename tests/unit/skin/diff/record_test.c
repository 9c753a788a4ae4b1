#include <criterion/criterion.h>

#include "base/random.h"
#include "skin/diff/diff.h"

Test(skin_record, a_damaged_one_is_refused_or_compared)
{
    Error error;
    Character *character = character_open("sample", NULL, &error);
    Text whole = {0};
    skin_record_make(character, &whole);
    Random random = random_stream(1, 1);
    int refused = 0;
    for (int i = 0; i < 24; i++) {
        Text damaged = {0};
        text_add_bytes(&damaged, whole.data, i % 4 ? whole.length : whole.length * i / 24);
        if (i % 4)
            damaged.data[(size_t)random_between(&random, 0, (double)whole.length / i)] ^= 0x55;
        SkinDiff *diff = skin_diff_new(&whole, &damaged, 2);
        cr_assert(i % 4 || !diff, "a record that is cut short was read");
        refused += !diff;
        skin_diff_free(diff);
        text_free(&damaged);
    }
    cr_assert_gt(refused, 6);
    text_free(&whole);
    character_free(character);
}

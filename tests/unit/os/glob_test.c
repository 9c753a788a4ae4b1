#include <criterion/criterion.h>
#include <fnmatch.h>
#include <stdlib.h>
#include <string.h>

#include "base/memory.h"
#include "os/glob.h"

static const char *pick(const char *const *items, size_t count, unsigned *seed)
{
    return items[(size_t)rand_r(seed) % count];
}

Test(glob, patterns_mean_what_they_do_to_fnmatch)
{
    static const char *const items[] = {"*",
                                        "*",
                                        "?",
                                        "a",
                                        "B",
                                        "b",
                                        "/",
                                        ".",
                                        "1",
                                        "]",
                                        "-",
                                        "!",
                                        "\xc3\xa9",
                                        "\\*",
                                        "\\a",
                                        "\\[",
                                        "[ab]",
                                        "[!a]",
                                        "[^B]",
                                        "[a-c]",
                                        "[A-C1]",
                                        "[]a]",
                                        "[!]]",
                                        "[a-]",
                                        "[-a]",
                                        "[\\]]",
                                        "[c-a]",
                                        "[[:digit:]]",
                                        "[![:upper:]a]",
                                        "[[]"};
    static const char *const letters[] = {"a", "a", "A", "b", "B", "1",  "/",
                                          ".", "*", "[", "]", "-", "\\", "\xc3\xa9"};
    static const char *const endings[] = {"", "", "", "", "[", "[a", "\\"};
    unsigned seed = 1;
    int matched = 0;
    for (int round = 0; round < 200000; round++) {
        char pattern[128] = "", text[16] = "", *at = pattern;
        for (int i = rand_r(&seed) % 5; i > 0; i--)
            at = stpcpy(at, pick(items, COUNT_OF(items), &seed));
        stpcpy(at, pick(endings, COUNT_OF(endings), &seed));
        at = text;
        for (int i = rand_r(&seed) % 5; i > 0; i--)
            at = stpcpy(at, pick(letters, COUNT_OF(letters), &seed));
        bool matches = fnmatch(pattern, text, 0) == 0;
        matched += matches;
        if (glob_matches(pattern, text) != matches ||
            glob_matches_any_case(pattern, text) != (fnmatch(pattern, text, FNM_CASEFOLD) == 0))
            cr_assert_fail("'%s' on '%s'", pattern, text);
    }
    cr_expect_gt(matched, 2000);
}

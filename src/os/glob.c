/* POSIX's fnmatch in the C locale, which Windows lacks. Both platforms use this one, so that a
 * pattern in a config means the same on each. */
#include "os/glob.h"

#include <ctype.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"

static int fold(char c, bool any_case)
{
    return any_case ? tolower((unsigned char)c) : (unsigned char)c;
}

/* Steps over a class such as [:digit:], if one is next. */
static bool take_class(const char **at, char c, bool *is_member)
{
    static const struct {
        const char *name;
        int (*holds)(int);
    } classes[] = {{"[:alnum:]", isalnum}, {"[:alpha:]", isalpha}, {"[:blank:]", isblank},
                   {"[:cntrl:]", iscntrl}, {"[:digit:]", isdigit}, {"[:graph:]", isgraph},
                   {"[:lower:]", islower}, {"[:print:]", isprint}, {"[:punct:]", ispunct},
                   {"[:space:]", isspace}, {"[:upper:]", isupper}, {"[:xdigit:]", isxdigit}};
    for (size_t i = 0; **at == '[' && i < COUNT_OF(classes); i++)
        if (text_starts_with(*at, classes[i].name)) {
            *is_member |= classes[i].holds((unsigned char)c) != 0;
            *at += strlen(classes[i].name);
            return true;
        }
    return false;
}

static int take_literal(const char **at, bool any_case)
{
    *at += **at == '\\' && (*at)[1];
    return fold(*(*at)++, any_case);
}

/* `at` is after the "[". Gives what follows the "]", or NULL if there is none. */
static const char *match_set(const char *at, char c, bool any_case, bool *matches)
{
    bool is_negated = *at == '!' || *at == '^', is_member = false;
    at += is_negated;
    for (const char *first = at; *at && (*at != ']' || at == first);) {
        if (take_class(&at, c, &is_member))
            continue;
        int low = take_literal(&at, any_case), high = low;
        if (*at == '-' && at[1] && at[1] != ']') {
            at++;
            high = take_literal(&at, any_case);
        }
        is_member |= low <= fold(c, any_case) && fold(c, any_case) <= high;
    }
    *matches = is_member != is_negated;
    return *at ? at + 1 : NULL;
}

/* Gives the rest of the pattern if its first item stands for `c`, or else NULL. */
static const char *match_one(const char *pattern, char c, bool any_case)
{
    bool matches;
    const char *rest = *pattern == '[' ? match_set(pattern + 1, c, any_case, &matches) : NULL;
    if (rest)
        return matches ? rest : NULL;
    if (*pattern == '?')
        return pattern + 1;
    if (!*pattern || (*pattern == '\\' && !pattern[1]))
        return NULL;
    return take_literal(&pattern, any_case) == fold(c, any_case) ? pattern : NULL;
}

/* Only the last star need ever take more, so the time is at most the product of the lengths. */
static bool match(const char *pattern, const char *text, bool any_case)
{
    const char *after_star = NULL, *star_end = NULL;
    while (*text) {
        if (*pattern == '*') {
            after_star = ++pattern;
            star_end = text;
        } else if ((pattern = match_one(pattern, *text, any_case))) {
            text++;
        } else if (after_star) {
            pattern = after_star;
            text = ++star_end;
        } else {
            return false;
        }
    }
    return !pattern[strspn(pattern, "*")];
}

bool glob_matches(const char *pattern, const char *text)
{
    return match(pattern, text, false);
}

bool glob_matches_any_case(const char *pattern, const char *text)
{
    return match(pattern, text, true);
}

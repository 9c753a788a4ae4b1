#include "harness/pattern.h"

#include <string.h>

#include "os/glob.h"

bool pattern_matches(const char *pattern, const char *name)
{
    if (text_starts_with(name, "selftest.") && !text_starts_with(pattern, "selftest"))
        return false;
    return glob_matches(pattern, name) ||
           (text_starts_with(name, pattern) && name[strlen(pattern)] == '.');
}

bool pattern_any_matches(const cJSON *patterns, const char *name)
{
    const cJSON *pattern;
    cJSON_ArrayForEach (pattern, patterns)
        if (cJSON_IsString(pattern) && pattern_matches(pattern->valuestring, name))
            return true;
    return false;
}

static size_t length_without_stars(const char *pattern)
{
    size_t length = 0;
    for (; *pattern; pattern++)
        length += *pattern != '*';
    return length;
}

/* The order of the keys must not count, since formatters sort them. */
const cJSON *pattern_limit_for(const cJSON *limits, const char *name)
{
    const cJSON *limit, *best = NULL;
    size_t best_length = 0;
    cJSON_ArrayForEach (limit, limits) {
        if (!pattern_matches(limit->string, name))
            continue;
        size_t length = length_without_stars(limit->string);
        if (!best || length > best_length ||
            (length == best_length && limit->valuedouble < best->valuedouble)) {
            best = limit;
            best_length = length;
        }
    }
    return best;
}

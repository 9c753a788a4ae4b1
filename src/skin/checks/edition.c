#include "skin/checks/edition.h"

#include "base/memory.h"
#include "harness/pattern.h"

static const char *const first_properties[] = {
    "skin.clips",          "skin.proof",           "skin.lint",         "skin.lever",
    "skin.ownership",      "skin.staged_poses",    "skin.named_seams",  "skin.random_seams",
    "skin.named_patches",  "skin.random_patches",  "skin.named_poses",  "skin.random_poses",
    "skin.named_collapse", "skin.random_collapse", "skin.named_travel", "skin.random_travel"};

static bool matches_first_edition(const char *pattern)
{
    for (size_t i = 0; i < COUNT_OF(first_properties); i++)
        if (pattern_matches(pattern, first_properties[i]))
            return true;
    return false;
}

const cJSON *property_limit_given(const cJSON *limits, const char *property)
{
    bool is_later =
        limits && text_starts_with(property, "skin.") && !matches_first_edition(property);
    return pattern_limit_for(limits, property, is_later ? matches_first_edition : NULL);
}

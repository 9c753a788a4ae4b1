/* Patterns that choose properties and benchmarks by name. */
#pragma once

#include "base/json.h"

/* A pattern is a glob, or the start of a name up to a dot. Self-tests fail on purpose, so only a
 * pattern that starts with "selftest" takes them. */
bool pattern_matches(const char *pattern, const char *name);
/* Whether any of a list does. The list may be NULL. */
bool pattern_any_matches(const cJSON *patterns, const char *name);
/* The entry of a config's `limits` that sets that property's, or NULL. */
const cJSON *pattern_limit_for(const cJSON *limits, const char *name);

/* Patterns as in a shell: *, ?, [a-z], [!a-z] and \. A slash is like any other character. */
#pragma once

#include <stdbool.h>

bool glob_matches(const char *pattern, const char *text);
bool glob_matches_any_case(const char *pattern, const char *text);

/* Runs and waivers record the edition of the skin checks that measured them, since the numbers of
 * two editions do not compare. Raise it in a release that changes a default or a measure. */
#pragma once

#include "base/json.h"

enum { FIRST_SKIN_EDITION = 1 /* release 0.1 */, SKIN_EDITION = 2 };

/* The entry of the config's `limits` for any property, or NULL. A pattern that also matches a skin
 * property of 0.1 was written in that one's unit, so it does not reach a later one. */
const cJSON *property_limit_given(const cJSON *limits, const char *property);

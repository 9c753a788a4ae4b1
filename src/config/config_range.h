/* One joint range, written as a flag, laid over a config. */
#pragma once

#include "base/json.h"

/* Sets the range that `text` gives, as in "wrist.flex=-80:80", for every body. The other ranges
 * stay. The config must have been checked. */
bool config_json_set_range(cJSON *json, const char *text, Error *error);

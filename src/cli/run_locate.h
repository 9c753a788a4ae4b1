/* What `run --locate` adds to each finding, so that a modelling tool can show it. */
#pragma once

#include "config/config.h"
#include "store/findings.h"

/* `json` is the array of the same findings, in a run that was made with that config. */
void findings_add_locations(const Config *config, const StoredFindings *findings, cJSON *json);

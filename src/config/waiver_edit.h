/* Writing waivers into a config file. */
#pragma once

#include "config/waiver.h"

/* A new entry for "waivers". */
cJSON *waiver_to_json(const Waiver *waiver);

/* Adds copies of the entries, whose paths start from the current folder, to the file, which need
 * not exist. An older waiver of the same failure gives way, and `replaced` counts those. All else
 * keeps its order and value. */
bool waivers_add_to_file(const char *path, const cJSON *entries, int *replaced, Error *error);
/* Turns each entry's input into one line of raw text, ready to print. */
void waivers_fold_inputs(cJSON *entries);

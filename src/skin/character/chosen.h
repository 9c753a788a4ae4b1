/* The joints that the user names, to be turned and judged as an arm's are. */
#pragma once

#include "skin/character/joint.h"

/* Marks the joints whose names fit `pattern`. One that fits none is an error. */
bool chosen_mark_one(const Body *body, const char *pattern, bool *is_chosen, Error *error);
/* The same for each of `patterns`, which may be NULL. */
bool chosen_mark(const Body *body, const cJSON *patterns, bool *is_chosen, Error *error);
/* Appends a joint for each chosen node that the list lacks. Linear in the nodes. */
void chosen_add_joints(const Body *body, const Skeleton *skeleton, const bool *is_chosen,
                       Joint **joints, size_t *count);

/* A model's JSON text as a tree. cJSON holds numbers as doubles and strings as C does, which is
 * enough to read a model but not to write it back. */
#pragma once

#include "base/json.h"

/* For reading. A character that a C string of UTF-8 cannot hold reads as U+FFFD. */
cJSON *gltf_tree_parse(const char *text, size_t length, Error *error);
/* Of two equal keys the later counts, as glTF asks. Leaves extras and unread extensions alone. */
void gltf_tree_drop_overridden(cJSON *json);

/* For rewriting a text that gltf_tree_parse took. Every value prints as the value that the text
 * has: one that otherwise would not is a raw item. */
cJSON *gltf_tree_parse_verbatim(const char *text, size_t length);
/* The number of an item of that tree, raw or not; NaN for anything else. */
double gltf_tree_number(const cJSON *item);

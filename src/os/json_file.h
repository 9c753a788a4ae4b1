/* The JSON files that people edit, such as a pose, rig or config. */
#pragma once

#include "base/json.h"

enum { JSON_MAX_EDITED_BYTES = 16 << 20 };

/* UTF-8 or UTF-16, parsed strictly. `hash`, unless NULL, gets the hash of the file's bytes. */
cJSON *json_read_file(const char *path, uint64_t *hash, Error *error);
/* The same for such a file's bytes. */
cJSON *json_parse_edited(const void *bytes, size_t count, Error *error);
/* Puts the path, and the line of the key that a checked reader's error names, in front of it. Gives
 * false, like error_at. */
bool json_error_in_file(const char *path, Error *error);
bool json_write_file(const char *path, const cJSON *json, Error *error);

/* Everything that commands print. Text from files cannot drive the terminal through these. */
#pragma once

#include "base/json.h"
#include "os/file.h"

/* Results, on stdout. */
void say(const char *format, ...) PRINTF_LIKE(1);
/* A verdict word padded to `width`, coloured on a terminal unless NO_COLOR is set. */
void say_verdict(const char *verdict, int width);
/* Prints the document and deletes it. */
void say_json(cJSON *json);
/* Deletes it either way. */
void say_json_if(bool wanted, cJSON *json);
void json_add_paths(cJSON *object, const char *key, const PathList *list);
#define WARNING_LEAD "rigproof: warning: "
/* One line on stderr, after that or "rigproof: ". */
void warn(const char *format, ...) PRINTF_LIKE(1);
void complain(const char *format, ...) PRINTF_LIKE(1);

/* A bar on stderr when that is a terminal; `done` runs from 0 to 1. */
void progress_show(const char *label, double done);
void progress_clear(void);

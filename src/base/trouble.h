/* Trouble with the machine or in our own code: nobody's fault, and no ground for a verdict. */
#pragma once

#include "base/error.h"

/* Starts an error, or a result's reason, that tells of trouble. */
#define TROUBLE_LEAD "no verdict: "

enum { TROUBLE_EXIT_CODE = 3 };

/* Whether an error tells of trouble: by that lead, or as the system and libraries word a shortage.
 */
bool trouble_is_told_in(const char *message);

/* Tells the cause and exits. For where a caller might take an error for a fault of what it judges.
 */
_Noreturn void trouble_end(const char *format, ...) PRINTF_LIKE(1);
/* Replaces the line on stderr by which trouble_end tells it. `tell` must not allocate. */
void trouble_tell_by(void (*tell)(const char *cause));
/* Writes `json_lead`, the cause as a JSON string, and "}\n", without allocating. */
void trouble_write_json(int file, const char *json_lead, const char *cause);

/* Whether a crash ends in trouble_end. Turn it off before running a user's code. */
void trouble_catch_crashes(bool catches);

/* Trouble with the machine or in our own code: nobody's fault, and no ground for a verdict. */
#pragma once

#include "base/error.h"

enum { TROUBLE_EXIT_CODE = 3 };

/* Tells the cause and exits. For where a caller might take an error for a fault of what it judges.
 */
_Noreturn void trouble_end(const char *format, ...) PRINTF_LIKE(1);
/* Replaces the line on stderr by which trouble_end tells it. `tell` must not allocate. */
void trouble_tell_by(void (*tell)(const char *cause));
void trouble_tell_on_stderr(const char *cause);

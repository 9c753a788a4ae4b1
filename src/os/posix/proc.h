/* Linux's /proc, for the files of this folder alone; see proc(5). */
#pragma once

#include "base/error.h"

typedef struct ProcFile {
    char text[4096];
} ProcFile;

/* The start of the file at that path below /proc; empty where there is none. */
ProcFile proc_read(const char *format, ...) PRINTF_LIKE(1);
/* Steps through a "children" file. Gives 0 at its end. */
int proc_next_child(char **at);

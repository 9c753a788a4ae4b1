/* Starting a process in a job object of its own. */
#pragma once

#include "os/process.h"
#include "os/windows/wide.h"

typedef struct Launch {
    const char *program;      /* a path */
    const char *command_line; /* all of it, quoted as the program expects */
    const char *folder;       /* or NULL for ours */
    /* Its stdin, stdout and stderr, with NULL for the device NUL. It inherits no other handle. */
    HANDLE streams[3];
} Launch;

/* Fills in the child, which has no channel yet. */
bool child_launch(Child *child, const Launch *launch, Error *error);

/* The absolute path in its usual form, unless it is too long for that: not every program and DLL
 * copes with finding itself after \\?\. A new string. */
wchar_t *wide_usual_path(const char *path);

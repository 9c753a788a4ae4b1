/* A shell command on three pipes, under a reaper process. When the command ends, is stopped, or
 * loses its owner, the reaper kills all that it started, in whatever group or session. */
#pragma once

#include "os/process.h"

typedef struct ShellJob {
    Child reaper; /* its pid is 0 when there is no job */
    /* The command's stdin, stdout and stderr. None blocks, and writing never raises SIGPIPE. */
    Channel input, output, log;
    Channel input_reader;
} ShellJob;

/* What is unread in `log` when its owner dies goes to the owner's stderr. */
bool shell_job_start(ShellJob *job, const char *command, Error *error);
/* Closes the command's input, allows `grace_s` to exit, then kills it. Safe without a job.
 * `log` stays open, to be read to its end and closed by the caller. */
ChildEnd shell_job_stop(ShellJob *job, double grace_s);

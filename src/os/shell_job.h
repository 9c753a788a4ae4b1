/* A command of /bin/sh, or of cmd.exe, on three pipes. When it ends, is stopped, or loses its
 * owner, all that it started is killed: by a reaper process, in whatever group or session, or by
 * its job object. */
#pragma once

#include "os/process.h"

typedef struct ShellJob {
    Child child; /* the reaper, or cmd.exe; its pid is 0 when there is no job */
    /* The command's stdin, stdout and stderr. None blocks, and writing never raises SIGPIPE. */
    Channel input, output, log;
    Channel input_reader; /* POSIX's */
    void *wait;           /* Windows': for the end of cmd.exe */
} ShellJob;

/* `folder` is where it runs, or NULL. When its owner dies, a reaper passes what is unread in `log`
 * on to the owner's stderr. */
bool shell_job_start(ShellJob *job, const char *command, const char *folder, Error *error);
/* Closes the command's input, allows `grace_s` to exit, then kills it. Safe without a job.
 * `log` stays open, to be read to its end and closed by the caller. */
ChildEnd shell_job_stop(ShellJob *job, double grace_s);

/* Child processes that leave nothing behind: each has a process group, or on Windows a job object,
 * and stopping it ends the whole group. The group also ends when the parent is killed. */
#pragma once

#include "os/channel.h"
#include "os/shared_memory.h"

typedef struct Child {
    int pid;              /* 0 when there is none */
    Channel channel;      /* both ways */
    SharedMemory trouble; /* of a worker: the Error that it gives to trouble_end */
    void *process, *job;  /* Windows' handles */
} Child;

typedef struct ChildEnd {
    bool succeeded;
    bool is_trouble;     /* it ended in trouble_end, or was killed from outside */
    bool is_out_of_time; /* by the limit that it set itself in self_confine */
    bool could_not_run;  /* says the shell of its command */
    int status;          /* 0 unless it exited with one */
    char text[256]; /* "exited with status 3", "was killed by signal 11 (Segmentation fault)" */
} ChildEnd;

/* Runs a program from PATH with the channel as its stdin and stdout. One that cannot be run is an
 * error on Windows, and elsewhere exits with 127. With `quiet` it gets no input, and its stderr is
 * dropped. */
bool child_spawn(Child *child, const char *const *arguments, bool quiet, Error *error);
/* Closes the channel, allows `grace_s` to exit, then kills the group. Safe without a child. */
ChildEnd child_stop(Child *child, double grace_s);

/* Gathers all that it writes, and stops it. Gives whether it exited with 0. */
bool child_gather(Child *child, Text *output);

/* Runs a program with no input and gathers its stdout. Gives whether it exited with 0. */
bool process_output(const char *const *arguments, Text *output);
/* The same for `program option`, which is given the script in a file that never outlives us. Gives
 * false only if that file cannot be written. */
bool process_script_output(const char *program, const char *option, const char *script,
                           Text *output, Error *error);

/* Child processes that leave nothing behind: each leads a process group, and stopping it ends the
 * whole group. The group also ends when the parent is killed. */
#pragma once

#include "os/channel.h"

typedef struct Child {
    int pid;         /* 0 when there is none */
    Channel channel; /* both ways */
    Error *trouble;  /* shared with it, for the cause that it gives to trouble_end */
} Child;

typedef struct ChildEnd {
    bool succeeded;
    bool is_trouble;     /* it ended in trouble_end, or was killed from outside */
    bool is_out_of_time; /* by the limit that it set itself in self_confine */
    int status;          /* 0 unless it exited with one */
    char text[256]; /* "exited with status 3", "was killed by signal 11 (Segmentation fault)" */
} ChildEnd;

/* Returns in both processes; in the child, `pid` is 0 and stdout goes to stderr. */
bool child_fork(Child *child, Error *error);
/* Runs a program from PATH with the channel as its stdin and stdout. It exits with 127 when it
 * cannot be started. With `quiet` its stderr is dropped. */
bool child_spawn(Child *child, const char *const *arguments, bool quiet, Error *error);
/* Closes the channel, allows `grace_s` to exit, then kills the group. Safe without a child. */
ChildEnd child_stop(Child *child, double grace_s);

/* Marks the end as trouble if that signal is one that no program brings on itself by a fault. */
void child_end_weigh_signal(ChildEnd *end, int signal_number);

/* Zeroed memory that this process shares with the children that it forks later. */
void *shared_memory_new(size_t bytes);
void shared_memory_free(void *memory, size_t bytes);

/* Runs a program with no input and gathers its stdout. Gives whether it exited with 0. */
bool process_output(const char *const *arguments, Text *output);
/* The same for `program option FILE`, where FILE holds the script and never outlives us. Gives
 * false only if that file cannot be written. */
bool process_script_output(const char *program, const char *option, const char *script,
                           Text *output, Error *error);

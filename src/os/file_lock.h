/* Locks on single bytes of a file. The system drops them however the process ends. */
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* Starts as {0}, and serves one path. */
typedef struct FileLocks {
    bool is_open;
    intptr_t file;
    int64_t *held; /* where the system cannot tell them from others' */
    size_t held_count;
} FileLocks;

void file_lock_byte(FileLocks *locks, const char *path, int64_t offset);
/* Whether someone else holds that byte. Gives false where locks do not work. */
bool file_lock_probe(FileLocks *locks, const char *path, int64_t offset, bool *is_held);
void file_locks_drop(FileLocks *locks);
/* Whether the call that failed last did so because its file system has no locks. */
bool file_locks_were_refused(void);

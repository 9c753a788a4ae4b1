/* Preloaded by test_locks.py. Each of SQLite's pauses counts as ten seconds, and LOCK_ERRNO makes
 * every lock fail with that error, as on a file system that has none. */
#define _GNU_SOURCE /* NOLINT(bugprone-reserved-identifier): the name is libc's */
#include <errno.h>
#include <fcntl.h>
#include <sqlite3.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/syscall.h>
#include <time.h>
#include <unistd.h>

/* NOLINTBEGIN(readability-inconsistent-declaration-parameter-name): libc's are reserved */
static time_t skipped_s;

int sqlite3_sleep(int milliseconds)
{
    skipped_s += 10;
    fputs("(a pause)\n", stderr);
    return milliseconds;
}

int clock_gettime(clockid_t clock, struct timespec *now)
{
    int status = (int)syscall(SYS_clock_gettime, clock, now);
    now->tv_sec += skipped_s;
    return status;
}

int fcntl64(int descriptor, int command, ...)
{
    va_list arguments;
    va_start(arguments, command);
    void *argument = va_arg(arguments, void *);
    va_end(arguments);
    const char *failure = getenv("LOCK_ERRNO");
    if (command != F_SETLK || !failure)
        return (int)syscall(SYS_fcntl, descriptor, command, argument);
    errno = (int)strtol(failure, NULL, 10);
    return -1;
}
/* NOLINTEND(readability-inconsistent-declaration-parameter-name) */

#include "os/clock.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "os/platform.h"
#include "os/posix/proc.h"

static int64_t read_ns(clockid_t clock)
{
    struct timespec now;
    clock_gettime(clock, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

int64_t clock_now_ns(void)
{
    return read_ns(CLOCK_MONOTONIC);
}

int64_t clock_cpu_ns(void)
{
    return read_ns(CLOCK_PROCESS_CPUTIME_ID);
}

double clock_queued_ns(void)
{
    ProcFile times = proc_read("thread-self/schedstat");
    return strtod(times.text + strcspn(times.text, " "), NULL);
}

void clock_sleep_s(double duration_s)
{
    nanosleep(&(struct timespec){(time_t)duration_s, (long)(fmod(duration_s, 1) * 1e9)}, NULL);
}

int64_t platform_unix_us(void)
{
    return read_ns(CLOCK_REALTIME) / 1000;
}

#pragma once

#include <stdint.h>

/* From an arbitrary start; never steps back. */
int64_t clock_now_ns(void);
double clock_now_s(void);
/* The processor time of this process. */
int64_t clock_cpu_ns(void);
/* How long this thread has been ready to run but without a core; 0 where the system won't say. */
double clock_queued_ns(void);
void clock_sleep_s(double duration_s);

typedef struct Timestamp {
    int64_t unix_us;
    char utc[32]; /* as 2030-12-31T23:59:59Z */
} Timestamp;

Timestamp clock_timestamp(void);

#include "os/clock.h"

#include <time.h>

#include "os/platform.h"

double clock_now_s(void)
{
    return (double)clock_now_ns() * 1e-9;
}

Timestamp clock_timestamp(void)
{
    Timestamp now = {platform_unix_us()};
    time_t unix_s = now.unix_us / 1000000;
    strftime(now.utc, sizeof now.utc, "%Y-%m-%dT%H:%M:%SZ", gmtime(&unix_s));
    return now;
}

#include "os/clock.h"

#include <math.h>

#include "os/platform.h"
#include "os/windows/wide.h"

/* Windows counts times in ticks of 100 ns. */
static int64_t ticks_of(FILETIME time)
{
    return (int64_t)time.dwHighDateTime << 32 | time.dwLowDateTime;
}

int64_t clock_now_ns(void)
{
    LARGE_INTEGER count, per_s;
    QueryPerformanceFrequency(&per_s);
    QueryPerformanceCounter(&count);
    return count.QuadPart / per_s.QuadPart * 1000000000 +
           count.QuadPart % per_s.QuadPart * 1000000000 / per_s.QuadPart;
}

/* It moves in steps of about 16 ms. */
int64_t clock_cpu_ns(void)
{
    FILETIME started, ended, kernel = {0}, user = {0};
    GetProcessTimes(GetCurrentProcess(), &started, &ended, &kernel, &user);
    return (ticks_of(kernel) + ticks_of(user)) * 100;
}

double clock_queued_ns(void)
{
    return 0;
}

/* Sleep rounds up to about 16 ms, but is all that there is before Windows 10 1803. */
void clock_sleep_s(double duration_s)
{
    enum { HIGH_RESOLUTION = 2 };
    HANDLE timer = CreateWaitableTimerExW(NULL, NULL, HIGH_RESOLUTION, TIMER_ALL_ACCESS);
    LARGE_INTEGER from_now = {.QuadPart = -(LONGLONG)(duration_s * 1e7)};
    if (timer && SetWaitableTimer(timer, &from_now, 0, NULL, NULL, FALSE))
        WaitForSingleObject(timer, INFINITE);
    else
        Sleep((DWORD)ceil(duration_s * 1000));
    if (timer)
        CloseHandle(timer);
}

int64_t platform_unix_us(void)
{
    const int64_t from_1601_to_1970_s = 11644473600;
    FILETIME now;
    GetSystemTimePreciseAsFileTime(&now);
    return ticks_of(now) / 10 - from_1601_to_1970_s * 1000000;
}

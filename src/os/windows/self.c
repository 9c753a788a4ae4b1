#include "os/self.h"

#include <fcntl.h>
#include <io.h>
#include <signal.h>

#include "base/memory.h"
#include "base/trouble.h"
#include "os/windows/wide.h"

#include <psapi.h>

char *self_program(void)
{
    enum { LONGEST_PATH = 1 << 15 };
    wchar_t *wide = NEW(wchar_t, LONGEST_PATH);
    GetModuleFileNameW(NULL, wide, LONGEST_PATH - 1);
    char *path = wide_to_path(wide);
    free(wide);
    return path;
}

static LONG WINAPI end_in_crash(EXCEPTION_POINTERS *crash)
{
    trouble_end("rigproof crashed with exception 0x%08lX; please report it",
                crash->ExceptionRecord->ExceptionCode);
}

static void end_in_abort(int signal_number)
{
    trouble_end("rigproof crashed with signal %d; please report it", signal_number);
}

/* With the exception as its status, and before any debugger is offered. */
static LONG WINAPI die(EXCEPTION_POINTERS *crash)
{
    TerminateProcess(GetCurrentProcess(), crash->ExceptionRecord->ExceptionCode);
    return EXCEPTION_EXECUTE_HANDLER;
}

void self_catch_crashes(bool catches)
{
    /* The stack itself may be what ran out. */
    SetThreadStackGuarantee(&(ULONG){1 << 16});
    SetUnhandledExceptionFilter(catches ? end_in_crash : die);
    signal(SIGABRT, catches ? end_in_abort : SIG_DFL);
}

/* Windows has no such limit. */
void self_survive_size_limit(void)
{
}

bool self_confine(size_t cpu_s, size_t more_bytes)
{
    enum { TICKS_PER_S = 10000000 };
    self_catch_crashes(false);
    _dup2(_open("NUL", _O_WRONLY), _fileno(stderr));
    /* The limit counts what it holds already. */
    PROCESS_MEMORY_COUNTERS held = {0};
    GetProcessMemoryInfo(GetCurrentProcess(), &held, sizeof held);
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {
        {.PerJobUserTimeLimit.QuadPart = (LONGLONG)cpu_s * TICKS_PER_S,
         .LimitFlags = JOB_OBJECT_LIMIT_JOB_TIME | JOB_OBJECT_LIMIT_PROCESS_MEMORY},
        .ProcessMemoryLimit = held.PagefileUsage + more_bytes};
    HANDLE job = CreateJobObjectW(NULL, NULL);
    return job &&
           SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits,
                                   sizeof limits) &&
           AssignProcessToJobObject(job, GetCurrentProcess());
}

#include "os/windows/launch.h"

#include <wchar.h>

#include "base/memory.h"

enum { STREAM_COUNT = 3 };

wchar_t *wide_usual_path(const char *path)
{
    wchar_t *wide = wide_path(path);
    size_t length = wcslen(wide);
    if (length >= MAX_PATH)
        return wide;
    if (wcsncmp(wide, L"\\\\?\\UNC\\", 8) == 0)
        wmemmove(wide + 2, wide + 8, length - 8 + 1);
    else if (wcsncmp(wide, L"\\\\?\\", 4) == 0)
        wmemmove(wide, wide + 4, length - 4 + 1);
    return wide;
}

/* Only we hold it, so the system ends its processes when we end, however that comes about. */
static HANDLE new_job(void)
{
    JOBOBJECT_EXTENDED_LIMIT_INFORMATION limits = {.BasicLimitInformation.LimitFlags =
                                                       JOB_OBJECT_LIMIT_KILL_ON_JOB_CLOSE |
                                                       JOB_OBJECT_LIMIT_DIE_ON_UNHANDLED_EXCEPTION};
    HANDLE job = CreateJobObjectW(NULL, NULL);
    if (!job ||
        SetInformationJobObject(job, JobObjectExtendedLimitInformation, &limits, sizeof limits))
        return job;
    CloseHandle(job);
    return NULL;
}

/* A new handle each time, since a child may close one stream and go on with another. */
static HANDLE inheritable(HANDLE stream)
{
    HANDLE self = GetCurrentProcess(), copy;
    if (stream && stream != INVALID_HANDLE_VALUE &&
        DuplicateHandle(self, stream, self, &copy, 0, TRUE, DUPLICATE_SAME_ACCESS))
        return copy;
    SECURITY_ATTRIBUTES inherited = {sizeof inherited, .bInheritHandle = TRUE};
    return CreateFileW(L"NUL", GENERIC_READ | GENERIC_WRITE, FILE_SHARE_READ | FILE_SHARE_WRITE,
                       &inherited, OPEN_EXISTING, 0, NULL);
}

static DWORD creation_flags(void)
{
    /* A group of its own keeps Ctrl-C from it, so that it is we who end, and it with us. If we
     * have no console, it would open a window for one. */
    return EXTENDED_STARTUPINFO_PRESENT | CREATE_NEW_PROCESS_GROUP |
           (GetConsoleCP() ? 0 : CREATE_NO_WINDOW);
}

/* Gives 0 or an errno. The process is in the job from the first, so no moment is left in which it
 * could outlive us. */
static int create(const Launch *launch, HANDLE *job, HANDLE streams[STREAM_COUNT],
                  PROCESS_INFORMATION *made)
{
    enum { ATTRIBUTE_COUNT = 2 };
    SIZE_T size = 0;
    InitializeProcThreadAttributeList(NULL, ATTRIBUTE_COUNT, 0, &size);
    LPPROC_THREAD_ATTRIBUTE_LIST list = memory_new(size, 1);
    if (!InitializeProcThreadAttributeList(list, ATTRIBUTE_COUNT, 0, &size))
        memory_exhausted();
    STARTUPINFOEXW start = {{sizeof start, .dwFlags = STARTF_USESTDHANDLES, .hStdInput = streams[0],
                             .hStdOutput = streams[1], .hStdError = streams[2]},
                            list};
    wchar_t *program = wide_usual_path(launch->program);
    wchar_t *line = wide_from_utf8(launch->command_line);
    wchar_t *folder = launch->folder ? wide_usual_path(launch->folder) : NULL;
    bool ok = UpdateProcThreadAttribute(list, 0, PROC_THREAD_ATTRIBUTE_HANDLE_LIST, streams,
                                        STREAM_COUNT * sizeof *streams, NULL, NULL) &&
              UpdateProcThreadAttribute(list, 0, PROC_THREAD_ATTRIBUTE_JOB_LIST, job, sizeof *job,
                                        NULL, NULL) &&
              CreateProcessW(program, line, NULL, NULL, TRUE, creation_flags(), NULL, folder,
                             &start.StartupInfo, made);
    int failure = ok ? 0 : windows_errno();
    DeleteProcThreadAttributeList(list);
    free(list);
    free(program);
    free(line);
    free(folder);
    return failure;
}

bool child_launch(Child *child, const Launch *launch, Error *error)
{
    /* What we have printed comes before what it prints. */
    fflush(NULL);
    /* It inherits this. Nobody is there to answer a dialog, which would pass for a hang. */
    SetErrorMode(SEM_FAILCRITICALERRORS | SEM_NOGPFAULTERRORBOX | SEM_NOOPENFILEERRORBOX);
    HANDLE job = new_job(), streams[STREAM_COUNT];
    if (!job)
        return error_system(error, windows_errno(), "cannot start a process");
    for (int i = 0; i < STREAM_COUNT; i++)
        streams[i] = inheritable(launch->streams[i]);
    PROCESS_INFORMATION made = {0};
    int failure = create(launch, &job, streams, &made);
    for (int i = 0; i < STREAM_COUNT; i++)
        CloseHandle(streams[i]);
    if (failure) {
        CloseHandle(job);
        return error_system(error, failure, "cannot start %s", launch->program);
    }
    CloseHandle(made.hThread);
    *child = (Child){(int)made.dwProcessId, NO_CHANNEL, .process = made.hProcess, .job = job};
    return true;
}

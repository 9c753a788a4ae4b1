#include "os/shell_job.h"

#include "base/memory.h"
#include "os/file.h"
#include "os/windows/launch.h"
#include "os/windows/pipe.h"

enum { CMD_CANNOT_FIND = 9009 };

/* What the command left running may hold its pipes, and so hide that it has ended. */
static void CALLBACK end_the_rest(void *job, BOOLEAN timed_out)
{
    (void)timed_out;
    TerminateJobObject(job, 1);
}

static bool start_shell(ShellJob *job, const char *command, Launch *launch, Error *error)
{
    wchar_t wide[MAX_PATH + 1] = L"";
    GetSystemDirectoryW(wide, MAX_PATH);
    char *folder = wide_to_path(wide), *program = path_join(folder, "cmd.exe");
    /* /d leaves out the user's AutoRun, which may print. /s strips just the outer quotes. */
    char *line = text_format("cmd.exe /d /s /c \"%s\"", command);
    launch->program = program;
    launch->command_line = line;
    bool ok = child_launch(&job->child, launch, error);
    free(folder);
    free(program);
    free(line);
    if (!ok || RegisterWaitForSingleObject(&job->wait, job->child.process, end_the_rest,
                                           job->child.job, INFINITE, WT_EXECUTEONLYONCE))
        return ok;
    error_write_system(error, windows_errno(), "cannot start a process");
    child_stop(&job->child, 0);
    return false;
}

bool shell_job_start(ShellJob *job, const char *command, const char *folder, Error *error)
{
    *job = (ShellJob){.input = NO_CHANNEL, .output = NO_CHANNEL, .log = NO_CHANNEL};
    if (folder && !folder_exists(folder))
        return error_set(error, "%s: no such folder to run the command in", folder);
    Launch launch = {.folder = folder};
    Channel *ours[] = {&job->input, &job->output, &job->log};
    size_t count = 0;
    while (count < COUNT_OF(ours) && pipe_open(ours[count], &launch.streams[count], false, error))
        count++;
    bool ok = count == COUNT_OF(ours) && start_shell(job, command, &launch, error);
    for (size_t i = 0; i < count; i++) {
        CloseHandle(launch.streams[i]);
        if (!ok)
            channel_close(*ours[i]);
    }
    return ok;
}

ChildEnd shell_job_stop(ShellJob *job, double grace_s)
{
    if (job->child.pid == 0)
        return (ChildEnd){0};
    channel_close(job->input);
    /* This waits for a call that is under way, which uses the job's handle. */
    UnregisterWaitEx(job->wait, INVALID_HANDLE_VALUE);
    ChildEnd end = child_stop(&job->child, grace_s);
    end.could_not_run = end.status == CMD_CANNOT_FIND;
    channel_close(job->output);
    return end;
}

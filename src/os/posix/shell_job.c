#include "os/shell_job.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/trouble.h"
#include "os/posix/proc.h"

static const double REAPER_GRACE_S = 2;
/* A shell exits with this plus the signal that killed its command. */
enum { SHELL_SIGNAL_BASE = 128 };

/* Gives whether /proc listed any. */
static bool kill_children(void)
{
    ProcFile children = proc_read("self/task/%d/children", getpid());
    char *at = children.text;
    for (int pid; (pid = proc_next_child(&at));)
        kill(pid, SIGKILL);
    return children.text[0];
}

/* Waits for the shell to end, or for the word to end it. Leaves it unreaped. */
static void wait_for_end(pid_t shell, const sigset_t *awaited)
{
    for (int signal_number; sigwait(awaited, &signal_number) == 0 && signal_number == SIGCHLD;) {
        siginfo_t info = {0};
        waitid(P_PID, (id_t)shell, &info, WEXITED | WNOHANG | WNOWAIT);
        if (info.si_pid)
            return;
    }
}

static _Noreturn void end_like(int status)
{
    if (WIFSIGNALED(status)) {
        sigset_t fatal;
        sigemptyset(&fatal);
        sigaddset(&fatal, WTERMSIG(status));
        setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        signal(WTERMSIG(status), SIG_DFL);
        sigprocmask(SIG_UNBLOCK, &fatal, NULL);
        raise(WTERMSIG(status));
    }
    _exit(WEXITSTATUS(status));
}

static _Noreturn void reap(const char *command, const int input[2], const int output[2],
                           const int log[2])
{
    pid_t owner = getppid();
    sigset_t awaited, before;
    sigemptyset(&awaited);
    sigaddset(&awaited, SIGCHLD);
    sigaddset(&awaited, SIGHUP);
    sigaddset(&awaited, SIGTERM);
    sigprocmask(SIG_BLOCK, &awaited, &before);
    /* Orphans become our children, so none can slip away by leaving the group. */
    prctl(PR_SET_CHILD_SUBREAPER, 1);
    pid_t shell = fork();
    if (shell < 0)
        trouble_end("cannot start a process: %s", strerror(errno));
    setpgid(shell, shell);
    if (shell == 0) {
        dup2(input[0], STDIN_FILENO);
        dup2(output[1], STDOUT_FILENO);
        dup2(log[1], STDERR_FILENO);
        sigprocmask(SIG_SETMASK, &before, NULL);
        execl("/bin/sh", "sh", "-c", command, (char *)NULL);
        _exit(127);
    }
    for (int end = 0; end < 2; end++) {
        close(input[end]);
        close(output[end]);
    }
    close(log[1]);
    wait_for_end(shell, &awaited);
    int status = 0;
    kill(-shell, SIGKILL);
    kill(shell, SIGKILL);
    waitpid(shell, &status, 0);
    while (kill_children() && wait(NULL) > 0)
        continue;
    Text unread = {0};
    if (getppid() != owner && channel_receive(log[0], &unread) > 0)
        fwrite(unread.data, 1, unread.length, stderr);
    end_like(status);
}

bool shell_job_start(ShellJob *job, const char *command, Error *error)
{
    int input[2] = {-1, -1}, output[2] = {-1, -1}, log[2] = {-1, -1};
    *job = (ShellJob){0};
    bool ok = ((pipe2(input, O_CLOEXEC) == 0 && pipe2(output, O_CLOEXEC) == 0 &&
                pipe2(log, O_CLOEXEC) == 0) ||
               error_system(error, errno, "cannot start a process")) &&
              child_fork(&job->reaper, error);
    if (!ok) {
        for (int end = 0; end < 2; end++) {
            channel_close(input[end]);
            channel_close(output[end]);
            channel_close(log[end]);
        }
        return false;
    }
    fcntl(log[0], F_SETFL, O_NONBLOCK);
    if (job->reaper.pid == 0)
        reap(command, input, output, log);
    close(log[1]);
    close(output[1]);
    /* Holding the reading end as well is what keeps SIGPIPE away. */
    *job = (ShellJob){job->reaper, input[1], output[0], log[0], input[0]};
    fcntl(job->input, F_SETFL, O_NONBLOCK);
    fcntl(job->output, F_SETFL, O_NONBLOCK);
    return true;
}

ChildEnd shell_job_stop(ShellJob *job, double grace_s)
{
    if (job->reaper.pid <= 0)
        return (ChildEnd){0};
    close(job->input);
    close(job->input_reader);
    /* The reaper's channel closes as it exits. */
    bool had_ended = channels_wait(&(ChannelWatch){job->reaper.channel}, 1, grace_s);
    kill(job->reaper.pid, SIGHUP);
    ChildEnd end = child_stop(&job->reaper, REAPER_GRACE_S);
    child_end_weigh_signal(&end, end.status - SHELL_SIGNAL_BASE);
    end.is_trouble &= had_ended;
    close(job->output);
    return end;
}

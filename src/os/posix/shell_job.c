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
#include "os/posix/child_end.h"
#include "os/posix/proc.h"
#include "os/shell_word.h"
#include "os/spawn_parts.h"

static const double REAPER_GRACE_S = 2;
/* A shell exits with this plus the signal that killed its command. */
enum { SHELL_SIGNAL_BASE = 128 };
enum { SHELL_CANNOT_EXECUTE = 126, SHELL_CANNOT_FIND = 127 };

/* The ends of the pipes that a reaper inherits. */
typedef enum End { INPUT_READER, OUTPUT_WRITER, LOG_WRITER, LOG_READER, END_COUNT } End;

static void set_inherited(const int ends[END_COUNT], bool is_inherited)
{
    for (End end = 0; end < END_COUNT; end++)
        fcntl(ends[end], F_SETFD, is_inherited ? 0 : FD_CLOEXEC);
}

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

static void reap(Channel channel, Unpacker *brief)
{
    (void)channel;
    const char *command = unpack_string(brief);
    int ends[END_COUNT];
    UNPACK(brief, ends);
    set_inherited(ends, false);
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
        dup2(ends[INPUT_READER], STDIN_FILENO);
        dup2(ends[OUTPUT_WRITER], STDOUT_FILENO);
        dup2(ends[LOG_WRITER], STDERR_FILENO);
        sigprocmask(SIG_SETMASK, &before, NULL);
        execl("/bin/sh", "sh", "-c", command, (char *)NULL);
        _exit(SHELL_CANNOT_FIND);
    }
    for (End end = 0; end < LOG_READER; end++)
        close(ends[end]);
    wait_for_end(shell, &awaited);
    int status = 0;
    kill(-shell, SIGKILL);
    kill(shell, SIGKILL);
    waitpid(shell, &status, 0);
    while (kill_children() && wait(NULL) > 0)
        continue;
    Text unread = {0};
    if (getppid() != owner && channel_receive(ends[LOG_READER], &unread) > 0)
        fwrite(unread.data, 1, unread.length, stderr);
    end_like(status);
}

static const WorkerRole reaper_role = {"reaper", reap};
const WorkerRole *const platform_roles[] = {&reaper_role, NULL};

static bool start_reaper(Child *reaper, const char *command, const char *folder,
                         const int ends[END_COUNT], Error *error)
{
    Text script = {0}, brief = {0};
    if (folder) {
        text_add(&script, "cd -- ");
        text_add_shell_word(&script, folder);
        text_add(&script, " || exit; ");
    }
    text_add(&script, command);
    pack_string(&brief, text_string(&script));
    text_add_bytes(&brief, ends, END_COUNT * sizeof *ends);
    set_inherited(ends, true);
    bool ok = spawn_worker(reaper, &reaper_role, &brief, error);
    set_inherited(ends, false);
    text_free(&script);
    text_free(&brief);
    return ok;
}

bool shell_job_start(ShellJob *job, const char *command, const char *folder, Error *error)
{
    int input[2] = {-1, -1}, output[2] = {-1, -1}, log[2] = {-1, -1};
    *job = (ShellJob){0};
    bool ok = ((pipe2(input, O_CLOEXEC) == 0 && pipe2(output, O_CLOEXEC) == 0 &&
                pipe2(log, O_CLOEXEC) == 0) ||
               error_system(error, errno, "cannot start a process")) &&
              start_reaper(&job->child, command, folder,
                           (const int[]){input[0], output[1], log[1], log[0]}, error);
    if (!ok) {
        for (int end = 0; end < 2; end++) {
            channel_close(input[end]);
            channel_close(output[end]);
            channel_close(log[end]);
        }
        return false;
    }
    fcntl(log[0], F_SETFL, O_NONBLOCK);
    close(log[1]);
    close(output[1]);
    /* Holding the reading end as well is what keeps SIGPIPE away. */
    *job = (ShellJob){job->child, input[1], output[0], log[0], input[0]};
    fcntl(job->input, F_SETFL, O_NONBLOCK);
    fcntl(job->output, F_SETFL, O_NONBLOCK);
    return true;
}

ChildEnd shell_job_stop(ShellJob *job, double grace_s)
{
    if (job->child.pid <= 0)
        return (ChildEnd){0};
    close(job->input);
    close(job->input_reader);
    /* The reaper's channel closes as it exits. */
    bool had_ended = channels_wait(&(ChannelWatch){job->child.channel}, 1, grace_s);
    kill(job->child.pid, SIGHUP);
    ChildEnd end = child_stop(&job->child, REAPER_GRACE_S);
    child_end_weigh_signal(&end, end.status - SHELL_SIGNAL_BASE);
    end.is_trouble &= had_ended;
    end.could_not_run = end.status == SHELL_CANNOT_EXECUTE || end.status == SHELL_CANNOT_FIND;
    close(job->output);
    return end;
}

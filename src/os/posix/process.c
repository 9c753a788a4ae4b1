#include "os/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/prctl.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "base/memory.h"
#include "os/clock.h"
#include "os/file.h"
#include "os/posix/child_end.h"
#include "os/self.h"
#include "os/spawn_parts.h"

static void end_own_group(int signal_number)
{
    (void)signal_number;
    kill(0, SIGKILL);
}

/* Returns in both processes. In the child `pid` is 0, and it must go on to exec. posix_spawn could
 * not tie the child to us, and would hold us up for as long as the child were stopped. */
static bool begin_child(Child *child, Error *error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM | SOCK_CLOEXEC, 0, ends) != 0)
        return error_system(error, errno, "cannot start a process");
    /* What we have printed comes before what it prints. */
    fflush(NULL);
    /* An inherited SIG_IGN would make children vanish without a status. */
    signal(SIGCHLD, SIG_DFL);
    pid_t parent = getpid(), pid = fork();
    if (pid < 0) {
        error_write_system(error, errno, "cannot start a process");
        close(ends[0]);
        close(ends[1]);
        return false;
    }
    /* Both sides set the group, since either may run first. */
    setpgid(pid, pid);
    close(ends[pid ? 1 : 0]);
    *child = (Child){pid, ends[pid ? 0 : 1]};
    if (pid > 0)
        return true;
    self_catch_crashes(false);
    signal(SIGHUP, SIG_DFL);
    prctl(PR_SET_PDEATHSIG, SIGHUP);
    if (getppid() != parent)
        _exit(1);
    /* Outside the terminal's group, printing could otherwise stop the process. */
    signal(SIGTTOU, SIG_IGN);
    return true;
}

static _Noreturn void become(const char *program, const char *const *arguments)
{
    execvp(program, (char *const *)arguments);
    _exit(127);
}

/* Only the link still leads to a program whose file has been replaced since it began. */
static char *own_program(void)
{
    static const char link[] = "/proc/self/exe";
    char *path = self_program();
    if (!file_exists(link) || file_same(path, link))
        return path;
    free(path);
    return text_copy(link);
}

bool spawn_self(Child *child, const char *role, const char *key, Error *error)
{
    if (!begin_child(child, error))
        return false;
    if (child->pid > 0)
        return true;
    char ticket[16];
    text_put(ticket, sizeof ticket, "%d", child->channel);
    fcntl(child->channel, F_SETFD, 0);
    dup2(STDERR_FILENO, STDOUT_FILENO);
    become(own_program(),
           (const char *[]){program_invocation_name, SPAWN_FLAG, role, key, ticket, NULL});
}

Channel spawn_arrive(const char *ticket)
{
    sigaction(SIGHUP, &(struct sigaction){.sa_handler = end_own_group}, NULL);
    Channel channel = (Channel)strtol(ticket, NULL, 10);
    fcntl(channel, F_SETFD, FD_CLOEXEC);
    return channel;
}

bool child_spawn(Child *child, const char *const *arguments, bool quiet, Error *error)
{
    if (!begin_child(child, error))
        return false;
    if (child->pid > 0) {
        if (quiet)
            shutdown(child->channel, SHUT_WR);
        return true;
    }
    dup2(child->channel, STDIN_FILENO);
    dup2(child->channel, STDOUT_FILENO);
    int nowhere = quiet ? open("/dev/null", O_WRONLY | O_CLOEXEC) : -1;
    if (nowhere >= 0)
        dup2(nowhere, STDERR_FILENO);
    become(arguments[0], arguments);
}

/* Leaves the child unreaped, so that its number still names its group. */
static bool has_exited(pid_t pid)
{
    siginfo_t info = {0};
    return waitid(P_PID, (id_t)pid, &info, WEXITED | WNOHANG | WNOWAIT) != 0 || info.si_pid != 0;
}

void child_end_weigh_signal(ChildEnd *end, int signal_number)
{
    static const int outside[] = {SIGKILL, SIGTERM, SIGINT, SIGHUP, SIGQUIT, SIGXCPU};
    for (size_t i = 0; i < COUNT_OF(outside); i++) {
        if (signal_number != outside[i])
            continue;
        end->is_trouble = true;
        text_put(end->text, sizeof end->text, "was killed from outside by signal %d (%s)%s",
                 signal_number, strsignal(signal_number),
                 signal_number == SIGKILL ? ", as when the machine runs out of memory" : "");
    }
}

ChildEnd child_stop(Child *child, double grace_s)
{
    ChildEnd end = {0};
    if (child->pid <= 0)
        return end;
    close(child->channel);
    double deadline_s = clock_now_s() + grace_s;
    while (!has_exited(child->pid) && clock_now_s() < deadline_s)
        clock_sleep_s(1e-4);
    bool had_exited = has_exited(child->pid);
    kill(-child->pid, SIGKILL);
    int status = 0;
    while (waitpid(child->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    int signal_number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    end.status = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
    end.succeeded = status == 0;
    end.is_out_of_time = signal_number == SIGXCPU;
    if (signal_number)
        text_put(end.text, sizeof end.text, "was killed by signal %d (%s)", signal_number,
                 strsignal(signal_number));
    else
        text_put(end.text, sizeof end.text, "exited with status %d", end.status);
    if (had_exited)
        child_end_weigh_signal(&end, signal_number);
    spawn_conclude(child, &end);
    return end;
}

bool process_script_output(const char *program, const char *option, const char *script,
                           Text *output, Error *error)
{
    const char *folder = getenv("TMPDIR");
    char *name = path_join(folder && *folder == '/' ? folder : "/tmp", "script");
    FILE *file = file_open_scratch(name, error);
    /* It has no name, so the program inherits it. */
    bool ok =
        file &&
        ((fputs(script, file) >= 0 && fflush(file) == 0 && fcntl(fileno(file), F_SETFD, 0) == 0) ||
         error_system(error, errno, "%s: cannot write", name));
    free(name);
    if (ok) {
        char path[32];
        text_put(path, sizeof path, "/dev/fd/%d", fileno(file));
        process_output((const char *[]){program, option, path, NULL}, output);
    }
    if (file)
        fclose(file);
    return ok;
}

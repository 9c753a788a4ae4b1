#include "os/process.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>
#ifdef __linux__
#include <sys/prctl.h>
#endif

#include "base/memory.h"
#include "base/trouble.h"
#include "os/clock.h"

static Error *trouble_for_parent;

static void tell_parent(const char *cause)
{
    error_write(trouble_for_parent, "%s", cause);
}

static void end_own_group(int signal_number)
{
    (void)signal_number;
    kill(0, SIGKILL);
}

static void follow_parent(pid_t parent)
{
    struct sigaction action = {.sa_handler = end_own_group};
    sigaction(SIGHUP, &action, NULL);
#ifdef __linux__
    prctl(PR_SET_PDEATHSIG, SIGHUP);
#endif
    if (getppid() != parent)
        _exit(1);
}

bool child_fork(Child *child, Error *error)
{
    int ends[2];
    if (socketpair(AF_UNIX, SOCK_STREAM, 0, ends) != 0)
        return error_set(error, "cannot start a process: %s", strerror(errno));
    fcntl(ends[0], F_SETFD, FD_CLOEXEC);
    fcntl(ends[1], F_SETFD, FD_CLOEXEC);
    Error *trouble =
        mmap(NULL, sizeof *trouble, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (trouble == MAP_FAILED)
        memory_exhausted();
    fflush(NULL);
    /* An inherited SIG_IGN would make children vanish without a status. */
    signal(SIGCHLD, SIG_DFL);
    pid_t parent = getpid(), pid = fork();
    if (pid < 0) {
        error_write(error, "cannot start a process: %s", strerror(errno));
        close(ends[0]);
        close(ends[1]);
        munmap(trouble, sizeof *trouble);
        return false;
    }
    /* Both sides set the group, since either may run first. */
    setpgid(pid, pid);
    close(ends[pid ? 1 : 0]);
    *child = (Child){pid, ends[pid ? 0 : 1], trouble};
    if (pid == 0) {
        trouble_for_parent = trouble;
        trouble_tell_by(tell_parent);
        /* The parent learns of a crash from the status, and knows whose it is. */
        trouble_catch_crashes(false);
        follow_parent(parent);
        /* Outside the terminal's group, printing could otherwise stop the process. */
        signal(SIGTTOU, SIG_IGN);
        dup2(STDERR_FILENO, STDOUT_FILENO);
    }
    return true;
}

bool child_spawn(Child *child, const char *const *arguments, bool quiet, Error *error)
{
    if (!child_fork(child, error))
        return false;
    if (child->pid > 0)
        return true;
    dup2(child->channel, STDIN_FILENO);
    dup2(child->channel, STDOUT_FILENO);
    int nowhere = quiet ? open("/dev/null", O_WRONLY | O_CLOEXEC) : -1;
    if (nowhere >= 0)
        dup2(nowhere, STDERR_FILENO);
    execvp(arguments[0], (char *const *)arguments);
    _exit(127);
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
        nanosleep(&(struct timespec){0, 100000}, NULL);
    bool had_exited = has_exited(child->pid);
    kill(-child->pid, SIGKILL);
    int status = 0;
    while (waitpid(child->pid, &status, 0) < 0 && errno == EINTR)
        continue;
    end.signal_number = WIFSIGNALED(status) ? WTERMSIG(status) : 0;
    end.status = WIFEXITED(status) ? WEXITSTATUS(status) : 0;
    end.succeeded = WIFEXITED(status) && WEXITSTATUS(status) == 0;
    if (WIFSIGNALED(status))
        text_put(end.text, sizeof end.text, "was killed by signal %d (%s)", WTERMSIG(status),
                 strsignal(WTERMSIG(status)));
    else
        text_put(end.text, sizeof end.text, "exited with status %d", WEXITSTATUS(status));
    if (had_exited)
        child_end_weigh_signal(&end, end.signal_number);
    if (child->trouble->message[0]) {
        end.is_trouble = true;
        text_put(end.text, sizeof end.text, "gave up: %.200s", child->trouble->message);
    }
    munmap(child->trouble, sizeof *child->trouble);
    *child = (Child){0};
    return end;
}

bool channel_read(int channel, void *bytes, size_t count)
{
    for (size_t done = 0; done < count;) {
        ssize_t got = read(channel, (char *)bytes + done, count - done);
        if (got == 0 || (got < 0 && errno != EINTR))
            return false;
        done += got > 0 ? (size_t)got : 0;
    }
    return true;
}

bool channel_write(int channel, const void *bytes, size_t count)
{
    for (size_t done = 0; done < count;) {
        ssize_t sent = send(channel, (const char *)bytes + done, count - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return false;
        done += sent > 0 ? (size_t)sent : 0;
    }
    return true;
}

bool process_output(const char *const *arguments, Text *output)
{
    Child child;
    Error ignored;
    if (!child_spawn(&child, arguments, true, &ignored))
        return false;
    shutdown(child.channel, SHUT_WR);
    char chunk[1 << 14];
    for (ssize_t got; (got = read(child.channel, chunk, sizeof chunk)) > 0;)
        text_add_bytes(output, chunk, (size_t)got);
    return child_stop(&child, 10).succeeded;
}

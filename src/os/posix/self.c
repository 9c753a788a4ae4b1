#include "os/self.h"

#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/resource.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/text.h"
#include "base/trouble.h"
#include "os/posix/proc.h"

static const int crashes[] = {SIGSEGV, SIGBUS, SIGFPE, SIGILL, SIGABRT};

char *self_program(void)
{
    char *path = realpath("/proc/self/exe", NULL);
    return path ? path : text_copy(program_invocation_name);
}

static void end_in_crash(int signal_number)
{
    trouble_end("rigproof crashed with signal %d; please report it", signal_number);
}

void self_catch_crashes(bool catches)
{
    /* The stack itself may be what ran out. */
    static char spare_stack[1 << 16];
    if (catches)
        sigaltstack(&(stack_t){.ss_sp = spare_stack, .ss_size = sizeof spare_stack}, NULL);
    for (size_t i = 0; i < COUNT_OF(crashes); i++) {
        struct sigaction action;
        sigaction(crashes[i], NULL, &action);
        /* A sanitiser's handler says more than ours. */
        if (action.sa_handler != SIG_DFL && action.sa_handler != end_in_crash)
            continue;
        action = (struct sigaction){.sa_handler = catches ? end_in_crash : SIG_DFL,
                                    .sa_flags = SA_ONSTACK | SA_RESETHAND};
        sigaction(crashes[i], &action, NULL);
    }
}

void self_survive_size_limit(void)
{
    signal(SIGXFSZ, SIG_IGN);
}

/* Gives whether that limit is now the tighter one. */
static bool lower_limit(int resource, rlim_t most)
{
    struct rlimit limit;
    /* At a hard limit on time the signal would be SIGKILL, which means trouble. */
    return getrlimit(resource, &limit) == 0 && most < limit.rlim_cur &&
           setrlimit(resource, &(struct rlimit){most, limit.rlim_max}) == 0;
}

bool self_confine(size_t cpu_s, size_t more_bytes)
{
    for (size_t i = 0; i < COUNT_OF(crashes); i++)
        signal(crashes[i], SIG_DFL);
    signal(SIGXCPU, SIG_DFL);
    int nowhere = open("/dev/null", O_WRONLY);
    if (nowhere >= 0)
        dup2(nowhere, STDERR_FILENO);
    lower_limit(RLIMIT_CORE, 0);
    lower_limit(RLIMIT_CPU, cpu_s);
    /* The limit counts what it holds already. */
    ProcFile sizes = proc_read("self/statm");
    rlim_t pages = strtoull(sizes.text, NULL, 10);
    return pages && lower_limit(RLIMIT_AS, pages * sysconf(_SC_PAGESIZE) + more_bytes);
}

#include "os/machine.h"

#include <malloc.h>
#include <sched.h>
#include <string.h>
#include <sys/utsname.h>
#include <unistd.h>

#include "base/text.h"
#include "os/posix/proc.h"

static cpu_set_t allowed; /* before pinning */
static bool is_pinned;

int machine_cores(void)
{
    cpu_set_t usable;
    if (sched_getaffinity(0, sizeof usable, &usable) == 0)
        return CPU_COUNT(&usable);
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (int)online : 1;
}

/* No host name: CI runners get a new one for every job, though the hardware is the same. */
char *machine_describe(void)
{
    struct utsname system = {0};
    uname(&system);
    ProcFile processors = proc_read("cpuinfo");
    const char *line = strstr(processors.text, "model name");
    const char *gap = line ? strstr(line, ": ") : NULL, *name = gap ? gap + 2 : "unknown processor";
    return text_format("%.*s, %d cores, %s %s", (int)strcspn(name, "\n"), name, machine_cores(),
                       system.sysname, system.machine);
}

void machine_pin_core(void)
{
    int core = sched_getcpu();
    if (is_pinned || core < 0 || sched_getaffinity(0, sizeof allowed, &allowed) != 0)
        return;
    cpu_set_t one;
    CPU_ZERO(&one);
    CPU_SET(core, &one);
    is_pinned = sched_setaffinity(0, sizeof one, &one) == 0;
}

void machine_unpin_core(void)
{
    if (is_pinned)
        sched_setaffinity(0, sizeof allowed, &allowed);
    is_pinned = false;
}

void machine_trim_memory(void)
{
#ifdef __GLIBC__
    malloc_trim(0);
#endif
}

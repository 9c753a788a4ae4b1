#include "run/provenance.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

#include "os/process.h"
#include "run/tracked.h"

int machine_cores(void)
{
#ifdef __linux__
    cpu_set_t allowed;
    if (sched_getaffinity(0, sizeof allowed, &allowed) == 0)
        return CPU_COUNT(&allowed);
#endif
    long online = sysconf(_SC_NPROCESSORS_ONLN);
    return online > 0 ? (int)online : 1;
}

static void read_processor_name(char *name, size_t size)
{
    FILE *file = fopen("/proc/cpuinfo", "r");
    if (!file)
        return;
    char line[256];
    while (fgets(line, sizeof line, file)) {
        const char *value = strstr(line, ": ");
        if (value && text_starts_with(line, "model name")) {
            text_put(name, size, "%.*s", (int)strcspn(value + 2, "\n"), value + 2);
            break;
        }
    }
    fclose(file);
}

/* No host name: CI runners get a new one for every job, though the hardware is the same. */
static char *describe_machine(void)
{
    const char *given = getenv("RIGPROOF_MACHINE");
    if (given && *given)
        return text_copy(given);
    struct utsname system = {0};
    uname(&system);
    char processor[128] = "unknown processor";
    read_processor_name(processor, sizeof processor);
    return text_format("%s, %d cores, %s %s", processor, machine_cores(), system.sysname,
                       system.machine);
}

static void read_git(Run *run)
{
    run->git_commit = tracked_commit(".");
    if (!run->git_commit)
        return;
    Text changes = {0};
    bool known = process_output(
        (const char *[]){"git", "--no-optional-locks", "status", "--porcelain", "-uno", NULL},
        &changes);
    run->git_dirty = !known || changes.length > 0;
    text_free(&changes);
}

void provenance_fill(Run *run)
{
    char stamp[32];
    time_t now = time(NULL);
    struct tm parts;
    strftime(stamp, sizeof stamp, "%Y-%m-%dT%H:%M:%SZ", gmtime_r(&now, &parts));
    run->started_at = text_copy(stamp);
    char *folder = getcwd(NULL, 0);
    run->folder = folder ? folder : text_copy(".");
    run->tool_version = text_copy(RIGPROOF_VERSION);
    run->machine = describe_machine();
    read_git(run);
}

#include "os/activity.h"

#include <dirent.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "os/posix/proc.h"

/* Gives the state's letter, and adds the processor time with that of ended children. */
static char read_stat(const char *folder, double *cpu_s)
{
    enum { FIRST_TIME = 14, LAST_TIME = 17 };
    ProcFile stat = proc_read("%s/stat", folder);
    const char *name_end = strrchr(stat.text, ')');
    if (!name_end || strlen(name_end) < 3)
        return '?';
    char *at = stat.text + (name_end - stat.text) + 3;
    for (int field = 4; field <= LAST_TIME; field++) {
        double ticks = (double)strtoll(at, &at, 10);
        *cpu_s += field >= FIRST_TIME ? ticks / (double)sysconf(_SC_CLK_TCK) : 0;
    }
    return name_end[2];
}

static void add_activity(int pid, Activity *activity)
{
    char folder[320];
    text_put(folder, sizeof folder, "%d", pid);
    read_stat(folder, &activity->cpu_s);
    text_put(folder, sizeof folder, "/proc/%d/task", pid);
    DIR *threads = opendir(folder);
    if (!threads)
        return;
    for (const struct dirent *thread; (thread = readdir(threads));) {
        if (thread->d_name[0] == '.')
            continue;
        text_put(folder, sizeof folder, "%d/task/%s", pid, thread->d_name);
        double counted_already = 0;
        char state = read_stat(folder, &counted_already);
        activity->runnable |= state == 'R';
        activity->halted |= state == 'T' || state == 't' || state == 'D';
        ProcFile children = proc_read("%s/children", folder);
        char *at = children.text;
        for (int child; (child = proc_next_child(&at));)
            add_activity(child, activity);
    }
    closedir(threads);
}

Activity activity_of(const Child *child, double earlier_cpu_s)
{
    (void)earlier_cpu_s;
    Activity activity = {0};
    add_activity(child->pid, &activity);
    return activity;
}

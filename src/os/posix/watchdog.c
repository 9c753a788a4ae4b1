#include "os/watchdog.h"

#include <dirent.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "os/clock.h"
#include "os/posix/proc.h"

/* A longer gap between two looks means that we stood still ourselves. */
static const double SHORTEST_GAP_S = 0.019, LONGEST_GAP_S = 0.2;
static const double LONGEST_HALT_S = 10;

typedef struct Activity {
    bool runnable, halted; /* some thread is */
    double cpu_s;
} Activity;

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

Watchdog watchdog_begin(int pid)
{
    return (Watchdog){pid, .looked_at_s = clock_now_s(), .cpu_s = NAN};
}

void watchdog_update(Watchdog *watchdog)
{
    double now_s = clock_now_s(), gap_s = fmin(now_s - watchdog->looked_at_s, LONGEST_GAP_S);
    if (gap_s < SHORTEST_GAP_S)
        return;
    Activity activity = {0};
    add_activity(watchdog->pid, &activity);
    double worked_s = fmin(fmax(activity.cpu_s - watchdog->cpu_s, 0), gap_s);
    watchdog->spent_s += activity.runnable || activity.halted ? worked_s : gap_s;
    if (worked_s > 0 || !(activity.runnable || activity.halted))
        watchdog->halted_s = 0;
    else if (activity.halted)
        watchdog->halted_s += gap_s;
    watchdog->looked_at_s = now_s;
    watchdog->cpu_s = activity.cpu_s;
}

bool watchdog_is_halted(const Watchdog *watchdog)
{
    return watchdog->halted_s > LONGEST_HALT_S;
}

bool watchdog_await(Watchdog *watchdog, Channel channel, double limit_s)
{
    bool is_ready = false;
    while (!is_ready && watchdog->spent_s < limit_s && !watchdog_is_halted(watchdog)) {
        is_ready = channels_wait(&(ChannelWatch){channel}, 1, WATCHDOG_SLICE_S);
        watchdog_update(watchdog);
    }
    return is_ready;
}

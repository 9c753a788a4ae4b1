#include "os/patience.h"

#include <dirent.h>
#include <fcntl.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "base/text.h"
#include "os/clock.h"

/* A longer gap between two looks means that we stood still ourselves. */
static const double SHORTEST_GAP_S = 0.019, LONGEST_GAP_S = 0.2;
static const double LONGEST_HALT_S = 10;

typedef struct Activity {
    bool runnable, halted; /* some thread is */
    double cpu_s;
} Activity;

typedef struct ProcFile {
    char text[1024];
} ProcFile;

/* Empty once the thread has gone. */
static ProcFile read_proc(const char *folder, const char *name)
{
    ProcFile file = {""};
    char path[384];
    text_put(path, sizeof path, "%s/%s", folder, name);
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return file;
    ssize_t length = read(descriptor, file.text, sizeof file.text - 1);
    file.text[length > 0 ? length : 0] = '\0';
    close(descriptor);
    return file;
}

/* Gives the state's letter, and adds the processor time with that of ended children; see proc(5).
 */
static char read_stat(const char *folder, double *cpu_s)
{
    enum { FIRST_TIME = 14, LAST_TIME = 17 };
    ProcFile stat = read_proc(folder, "stat");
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

static void add_activity(long pid, Activity *activity)
{
    char folder[320];
    text_put(folder, sizeof folder, "/proc/%ld", pid);
    read_stat(folder, &activity->cpu_s);
    text_put(folder, sizeof folder, "/proc/%ld/task", pid);
    DIR *threads = opendir(folder);
    if (!threads)
        return;
    for (const struct dirent *thread; (thread = readdir(threads));) {
        if (thread->d_name[0] == '.')
            continue;
        text_put(folder, sizeof folder, "/proc/%ld/task/%s", pid, thread->d_name);
        double counted_already = 0;
        char state = read_stat(folder, &counted_already);
        activity->runnable |= state == 'R';
        activity->halted |= state == 'T' || state == 't' || state == 'D';
        ProcFile children = read_proc(folder, "children");
        char *at = children.text;
        for (long child; (child = strtol(at, &at, 10)) > 0 && *at == ' ';)
            add_activity(child, activity);
    }
    closedir(threads);
}

Patience patience_begin(pid_t pid)
{
    return (Patience){pid, .looked_at_s = clock_now_s(), .cpu_s = NAN};
}

void patience_update(Patience *patience)
{
    double now_s = clock_now_s(), gap_s = fmin(now_s - patience->looked_at_s, LONGEST_GAP_S);
    if (gap_s < SHORTEST_GAP_S)
        return;
    Activity activity = {0};
    add_activity(patience->pid, &activity);
    double worked_s = fmin(fmax(activity.cpu_s - patience->cpu_s, 0), gap_s);
    patience->spent_s += activity.runnable || activity.halted ? worked_s : gap_s;
    if (worked_s > 0 || !(activity.runnable || activity.halted))
        patience->halted_s = 0;
    else if (activity.halted)
        patience->halted_s += gap_s;
    patience->looked_at_s = now_s;
    patience->cpu_s = activity.cpu_s;
}

bool patience_is_halted(const Patience *patience)
{
    return patience->halted_s > LONGEST_HALT_S;
}

/* What a child is doing, with all that it started. */
#pragma once

#include "os/process.h"

typedef struct Activity {
    bool runnable, halted; /* some thread is */
    double cpu_s;
} Activity;

/* `earlier_cpu_s` is that of the last look, for a platform that shows nothing but the time. */
Activity activity_of(const Child *child, double earlier_cpu_s);

/* What a signal says of how a process ended. */
#pragma once

#include "os/process.h"

/* Marks the end as trouble if that signal is one that no program brings on itself by a fault. */
void child_end_weigh_signal(ChildEnd *end, int signal_number);

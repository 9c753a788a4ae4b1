#pragma once

#include <stdbool.h>

/* Whether a clip's name says that it loops, as "Walk_Loop" and "runCycle" do, and "Loop_Start",
 * "NoLoop" and "Bicycle" do not. */
bool clip_is_named_as_loop(const char *name);

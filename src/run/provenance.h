/* Where and when a run is made. */
#pragma once

#include "store/runs.h"

/* Fills in the time, folder, git commit and dirty flag, tool version and machine. */
void provenance_fill(Run *run);

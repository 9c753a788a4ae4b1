/* The workers that reading a model may spawn. */
#pragma once

#include "os/spawn.h"

/* Ends in NULL. */
extern const WorkerRole *const format_roles[];

/* What a run's solver declared, and how near it came to its accuracy. */
#pragma once

#include "report/report.h"

enum { MISS_UNIT_COUNT = 2 };

/* "cm" and "deg" */
extern const char *const miss_units[MISS_UNIT_COUNT];

/* The largest miss in that unit. NULL if none was measured, or if any miss was too large. */
const Result *worst_miss(const ResultList *results, const char *unit);

/* New strings, or NULL when there is nothing to say, as of the built-in core. */
/* "Declares: accuracy 0.5 cm; takes pole, start" */
char *declared_line(const Run *run);
/* "Worst miss: 0.3 cm of 0.5 cm allowed, and 0.002 deg of 1 deg allowed" */
char *miss_line(const Report *report);

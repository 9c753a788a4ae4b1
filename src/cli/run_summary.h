/* A stored sweep in a few lines: what is wrong, and what to do next. run_print.h has the table. */
#pragma once

#include "os/file.h"
#include "report/report.h"

/* All but the verdict's line and the report's path. */
void run_summary_print(const Report *report);
/* On stderr: the first of a plan's warnings, and how many others there are. */
void run_summary_warn(const PathList *warnings, size_t body_count);

/* --junit and --markdown. */
#pragma once

#include "cli/command.h"
#include "report/report.h"

extern const Option summary_options[];

bool summaries_check(const Args *args, const Run *run, Error *error);
bool summaries_write(const Args *args, const Report *report, Error *error);

/* What the commands over the store share: its options, and telling of a stored run. */
#pragma once

#include "cli/command.h"
#include "report/report.h"

extern const Option database_options[], report_options[];

Store *database_open(const Args *args, StoreMode mode, Error *error);
Exit exit_for_verdict(Verdict verdict);

/* Refuses a page or a summary that would replace what it must not. */
bool report_check(const char *database, const Run *run, const Args *args, Error *error);
/* Where the report goes, as a new string, with its folder made; NULL if it cannot go there. */
char *report_path(const Store *store, const Run *run, const Args *args, Error *error);
bool report_write(const Args *args, const Report *report, const char *path, Error *error);
/* Writes the run's report, and prints its summary or its JSON. */
bool publish_run(Store *store, const char *run_name, const Args *args, Error *error);
/* The same for a report that is loaded. */
bool publish_report(const Store *store, const Report *report, const Args *args, Error *error);

/* What the commands over the store share: its options, and telling of a stored run. */
#pragma once

#include "cli/command.h"
#include "cli/run_print.h"

extern const Option baseline_options[], database_options[], report_options[], listing_options[],
    summary_options[];

Store *database_open(const Args *args, StoreMode mode, Error *error);
Exit exit_for_verdict(Verdict verdict);

/* For --junit and --markdown. Checking refuses a file that would replace what it must not. */
bool summaries_check(const Args *args, const Run *run, Error *error);
bool summaries_write(const Args *args, const Report *report, Error *error);
/* Checks the page too; preparing also makes its folder. */
bool report_check(const char *database, const Run *run, const Args *args, Error *error);
bool report_prepare(const char *database, const Run *run, const Args *args, Error *error);
/* Writes the page, and gives its path as a new string; or NULL. */
char *report_write(const Report *report, const Args *args, Error *error);
Listing listing_asked(const Args *args);
/* Writes the page and the summaries, and prints the run or its JSON. */
bool publish_report(const Report *report, const Args *args, Error *error);
/* The same for a stored run. Gives the exit code of its verdict. */
Exit publish_run(Store *store, const char *run_name, const Args *args, Error *error);

/* How what a solver declares differs between two runs. */
#pragma once

#include "store/runs.h"

typedef struct TermChange {
    char *text; /* as in "accuracy.cm went from 0.05 to 0.5" */
    bool is_looser;
    double before, after; /* NaN when there is no number */
} TermChange;

typedef struct TermChanges {
    TermChange *items;
    size_t count;
} TermChanges;

/* Whether `after` has an outside solver's terms, and `before` was strict by no one's choice: it
 * tested the built-in core, or any solver under release 0.1, which recorded no terms. */
bool terms_are_first_recorded(const Run *before, const Run *after);
bool terms_are_strict(const Run *run);
/* Against such a run, only what goes beyond our own defaults is a change. */
TermChanges term_changes(const Run *before, const Run *after);
void term_changes_free(TermChanges *changes);

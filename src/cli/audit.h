/* What the commands that judge one body share: the table's checks, and printing their verdict. */
#pragma once

#include "cli/command.h"
#include "skin/checks/table.h"

typedef struct Audit {
    const Character *character;
    Findings findings;
    const char *word; /* for the verdict, in place of pass, fail or inconclusive; or NULL */
    Text situation;   /* for people, after the body's size, as ", in fist" */
    Text report;      /* for people, after the verdict */
    cJSON *json;      /* the keys after those that every audit starts with; NULL without --json */
} Audit;

/* With no findings yet. */
Audit audit_new(const Args *args, const Character *character);
/* Makes the checks of that `skin` command. The inspection needs no inspector or outputs. */
Audit audit_make(const Args *args, const char *command, const Character *character,
                 Inspection inspection);
/* Adds to the report of a body at rest the command that repairs it, if a trial of that helps. */
void audit_advise_repair(const Args *args, Audit *audit);
/* Prints it, frees it, and gives its exit code. */
Exit audit_finish(Audit *audit);
void audit_free(Audit *audit);

/* All of a command that judges a body at rest. It frees the character, which is NULL after an
 * error. */
Exit audit_at_rest(const Args *args, const char *command, Character *character, HandSide side);

/* Nothing tears where nothing moves, so a pass would say little. */
void warn_of_dead_hands(const Character *character);

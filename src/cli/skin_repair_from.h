/* `skin repair --from`: opening the other file, and telling what it gave. */
#pragma once

#include "cli/audit.h"
#include "skin/repair/repair.h"

/* Leaves `from` NULL without --from. */
bool open_from(const Args *args, Character **from, Error *error);
/* Adds to the audit's JSON or its report. Without --from it adds nothing. */
void tell_transfer(const Args *args, const Repair *repair, Audit *audit);

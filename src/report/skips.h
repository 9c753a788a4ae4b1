/* The properties that a run did not check, told in a line for each kind and not a row for each. */
#pragma once

#include "report/report.h"

typedef enum SkipKind { SKIP_LEFT_OUT, SKIP_NOT_APPLYING, SKIP_IN_OTHER_SHARDS } SkipKind;
enum { SKIP_KIND_COUNT = SKIP_IN_OTHER_SHARDS + 1 };

bool is_skip_of(const Result *result, SkipKind kind);
/* "2 properties are left out: arm.blend.*", as a new string; NULL when there is none of the kind.
 * Where they have several reasons, it ends in `where_reasons_are`. */
char *skips_line(const Report *report, SkipKind kind, const char *where_reasons_are);

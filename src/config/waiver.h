/* The config's waivers: failures that may ship until a date. See docs/gate.md. */
#pragma once

#include "base/json.h"

/* Points into its JSON. */
typedef struct Waiver {
    const char *property; /* or NULL for a finding */
    const char *body;     /* or NULL */
    const char *reason;
    const char *until; /* YYYY-MM-DD: the last day on which it holds, in UTC */
    const cJSON *input;
    double value; /* what the input measured, within the region */
    /* With a body: the region, and how many of its vertices or bones were at fault. */
    const char *hand; /* "l", "r", or NULL for both */
    const cJSON *bones;
    int64_t extent;
    int64_t edition; /* of the skin checks that measured it */
    double ceiling;  /* without one: the most that a case may measure */
    /* Of a finding: its code and place, `bones` to blame, and for each rule what that measured.
     * One written by hand has no `faults` or `bones`, so holds at any size, and may lack `where`.
     */
    const char *finding, *where;
    const char *pose, *clip; /* the only one that it holds in, or NULL */
    const cJSON *faults;
} Waiver;

/* One entry of a config's "waivers". */
bool waiver_read(const cJSON *json, Waiver *waiver, Error *error);
/* `body` is NULL for a property that is about none. */
bool waiver_names(const Waiver *waiver, const char *property, const char *body);
/* Whether it is of that body, and covers its fault in every property. */
bool waiver_spans_body(const Waiver *waiver, const char *body);
/* Whether both name one finding, were they of one body. Its code and its name may have changed. */
bool waivers_share_finding(const Waiver *a, const Waiver *b);
bool waiver_has_bone(const Waiver *waiver, const char *name);
/* Its property, or its finding's code. */
const char *waiver_subject(const Waiver *waiver);
/* Adds what it covers, as "at the right hand on ring_02_r, ring_03_r". */
void waiver_add_scope(const Waiver *waiver, Text *text);

/* Whether `date` is a day of the calendar, as YYYY-MM-DD. */
bool waiver_date_check(const char *date, Error *error);
bool waiver_date_has_passed(const char *date);
/* If it has expired by today, a new string that says so and names the failure; else NULL. A run
 * judged its waivers on its own day, so a gate asks this of each entry in the run's config. */
char *waiver_expiry(const cJSON *entry);

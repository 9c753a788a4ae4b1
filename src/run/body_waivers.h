/* What finding_waivers.c and old_waivers.c share. */
#pragma once

#include "run/plan_waivers.h"
#include "suites/skin/exam.h"

/* The checks of one body. */
typedef struct BodyChecks {
    Plan *plan;
    size_t first, end;
    const SkinFixture *skin;
    SkinExam *exam;
} BodyChecks;

/* Takes the finding out of the checks. */
void finding_waive(const BodyChecks *checks, const Waiver *waiver, const Diagnosis *diagnosis);
void finding_refuse_waiver(const BodyChecks *checks, const Waiver *waiver,
                           const Diagnosis *diagnosis, const char *why);
/* Warns that the waiver `what`. */
void waiver_warn(const BodyChecks *checks, const Waiver *waiver, const char *what);

/* Whether it sees in a hand what it saw in release 0.1, and so needed its own waiver then. */
bool property_is_unchanged(const char *property);
void apply_old_waivers(const BodyChecks *checks, const Waiver *waivers, size_t count);

/* What finding_waivers.c and old_waivers.c share. */
#pragma once

#include "run/plan_waivers.h"
#include "suites/skin/exam.h"

/* The checks of one body. */
typedef struct Hearing {
    Plan *plan;
    size_t first, end;
    const SkinFixture *skin;
    SkinExam *exam;
} Hearing;

/* Takes the finding out of the checks. */
void hearing_grant(const Hearing *hearing, const Waiver *waiver, const Diagnosis *diagnosis);
void hearing_refuse(const Hearing *hearing, const Waiver *waiver, const Diagnosis *diagnosis,
                    const char *why);
/* Warns that the waiver `what`. */
void hearing_add_note(const Hearing *hearing, const Waiver *waiver, const char *what);

/* Whether it sees in a hand what it saw in the first edition, which so wrote it its own waiver. */
bool property_is_as_of_old(const char *property);
void hear_old_waivers(const Hearing *hearing, const Waiver *waivers, size_t count);

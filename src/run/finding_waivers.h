/* Waivers that speak for every property of a body: those that name a finding, and those of an
 * earlier edition, whose fault the present rules may see in other properties. */
#pragma once

#include "run/plan_waivers.h"
#include "suites/skin/exam.h"

/* Rules on those of the body whose checks start at number `first`. It must be held. */
void plan_settle_findings(const Config *config, Plan *plan, size_t first);

/* For each rule that shows the finding at the waiver's pose or clip, its `extent` and `harm_cm`, as
 * a new object. */
cJSON *waiver_measure_finding(const Waiver *waiver, const Diagnosis *diagnosis);

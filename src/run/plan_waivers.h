/* Waivers, settled before a sweep. Each one's stored input is replayed; while it holds, the check
 * judges only what the waiver does not cover, so the waived failure cannot mask another. */
#pragma once

#include "config/waiver.h"
#include "run/plan.h"
#include "suites/skin/view.h"

/* What the waivers of one check came to. */
typedef struct Ruling {
    size_t index; /* in the plan's checks */
    Check whole;  /* as it was before any waiver */
    Waiver *held; /* those that hold */
    size_t held_count;
    Text waived, breach, note; /* what they cover; why others fail the check; or are idle */
    Cover *covers;             /* of the findings that are waived */
    size_t cover_count;
    Text symptoms; /* what is waived, for the result */
    SkinView *view;
} Ruling;

/* The part of plan_open that rules on the config's waivers and narrows the checks. */
bool plan_settle_waivers(const Config *config, Plan *plan, Error *error);
/* Follows the fixture of check number `index`, when its body has been let go or read again. */
void plan_rebind_ruling(Plan *plan, size_t index);
/* For a worker, which narrows its own check as a ruling has narrowed this one, if one has. */
void plan_pack_ruling(const Plan *plan, const Check *check, Text *packed);
Check plan_unpack_ruling(Plan *plan, Check whole, Unpacker *from);
void plan_free_rulings(Plan *plan);
/* Of check number `index`, or NULL when no waiver names it. */
const Ruling *plan_ruling(const Plan *plan, size_t index);
/* The same, but made if there is none. */
Ruling *plan_need_ruling(Plan *plan, size_t index);
/* Starts a clause in one of a ruling's texts, and gives that. */
Text *ruling_clause(Text *text);
/* Takes the waiver's region, or its ceiling, out of the check. */
void ruling_hold(Ruling *ruling, const Waiver *waiver, double value);
void ruling_add_symptom(Ruling *ruling, const Waiver *waiver, Symptom symptom);

/* Refuses a property that no waiver can speak for. */
bool waiver_suits(const Property *property, Error *error);
Region waiver_region(const Waiver *waiver);
/* The regions of the waivers that hold, as a new array. `ruling` may be NULL. */
Region *ruling_regions(const Ruling *ruling);
/* What the stored input measures now, within the region if there is one. */
bool waiver_measure(const Waiver *waiver, const Check *check, RegionMeasure *measure, Error *error);

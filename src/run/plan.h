/* From a configuration to the checks that it asks for, with the rig, subject and bodies loaded. */
#pragma once

#include "config/failure.h"
#include "harness/check_source.h"
#include "harness/result.h"
#include "os/file.h"
#include "suites/arm/suite.h"
#include "suites/skin/suite.h"

typedef struct PlanBody PlanBody;

typedef struct Plan {
    const Config *config; /* the caller's */
    CheckList checks;
    PathList warnings;    /* for the user, one line each */
    FailureList failures; /* from files, to try first */
    CheckSource source;   /* of its checks, so a plan must not move */
    ArmRig rig;           /* the user's, which the subject is offered */
    Subject *subject;
    uint64_t answers_hash; /* if that is a file */
    ArmFixture *arm;
    bool moves_bodies; /* an outside solver reaches, and a chosen property asks it to on a body */
    PlanBody *bodies;
    size_t body_count;
    PathList texts;          /* see plan_keep_text */
    struct Ruling **rulings; /* see plan_waivers.h */
    size_t ruling_count;
} Plan;

/* The worker that runs a plan's checks. */
extern const WorkerRole plan_role;

/* Reads every input, so that bad input shows before anything is stored. Records the subject and
 * the inputs in `run`. Only the first few bodies stay in memory. Free the plan whether or not this
 * succeeds. */
bool plan_open(const Config *config, Plan *plan, Run *run, Error *error);
/* Only the rig and the subject, which is all that a benchmark needs. */
bool plan_open_subject(const Config *config, Plan *plan, Run *run, Error *error);
/* Readies the checks from number `first` up to the one that it gives, and lets go of the bodies
 * before them. A body that is no longer as plan_open read it gets checks that cannot tell. */
size_t plan_hold_from(Plan *plan, size_t first);
/* How many workers the bodies leave room for. */
size_t plan_most_jobs(const Plan *plan);
/* Gives waivers and staged poses their say in the results of the checks from number `first`. */
void plan_conclude(const Plan *plan, size_t first, ResultList *results);
void plan_free(Plan *plan);

/* Every property, to be described and not run. */
const CheckList *plan_catalogue(void);
/* These refuse a pattern that matches no property. plan_open does both. */
bool plan_check_suites(const Config *config, Error *error);
bool plan_check_limits(const Config *config, Error *error);

/* The parts of plan_open. Each appends all its suite's checks, and records its inputs in `run`. */
#pragma once

#include "run/plan.h"

/* Also names the subject in `run`. */
bool plan_open_arm(const Config *config, Plan *plan, Run *run, Error *error);
bool plan_open_bodies(const Config *config, Plan *plan, Run *run, Error *error);

/* Each appends a model's checks: those of a body, once; or ones that give a reason and never run.
 */
bool plan_add_body(Plan *plan, const char *path, Run *run, Error *error);
void plan_add_unjudged(Plan *plan, const char *path, const char *skip, const char *cannot_tell);

/* Lets workers make the checks again, by these pairs; see plan_source.c. To unpack appends checks
 * to the worker's own plan, a body's only the first time. The body must be held. */
void plan_become_source(Plan *plan);
void plan_pack_arm(const Plan *plan, Text *packed);
void plan_unpack_arm(Plan *plan, Unpacker *from);
void plan_pack_body(const Plan *plan, const char *path, Text *packed);
void plan_unpack_body(Plan *plan, const char *path, Unpacker *from);

/* Holds one body out of turn; `path` may be NULL. Gives whether to release it afterwards. */
bool plan_hold_body(Plan *plan, const char *path);
void plan_release_body(Plan *plan, const char *path);
/* Both are NULL unless that body is held. */
const SkinFixture *plan_fixture(const Plan *plan, const char *path);
const Character *plan_character(const Plan *plan, const char *path);
/* Ends the copies of the solver that this process has asked for reaches. */
void plan_stop_solvers(Plan *plan);
void plan_free_bodies(Plan *plan);

/* Another copy of the config's library or process, which is offered that rig. */
Subject *plan_start_solver(const Config *config, const ArmRig *rig, Error *error);
/* The check, ready for a crash or a hang of the config's solver. */
Check plan_guard_check(const Config *config, Check check);
/* The check that stands for an outside subject's start; with no subject, only to be listed. */
Check plan_start_check(const Subject *subject);
/* A copy that lasts as long as the plan, though its bodies come and go. NULL for NULL. */
const char *plan_keep_text(Plan *plan, const char *text);

/* Where the two halves meet: the run's solver, made ready to move one body's arms. */
#pragma once

#include "run/plan.h"
#include "suites/skin/reach.h"

/* NULL unless the plan's checks of bodies ask an outside solver for reaches. It does not borrow
 * from `skin`. */
Reacher *plan_open_reacher(Plan *plan, const SkinFixture *skin);
/* For a worker, whose plan has its arm. It may be NULL, and must be the last of its section. */
void reacher_pack(const Reacher *reacher, Text *packed);
Reacher *reacher_unpack(const Plan *plan, Unpacker *from);
/* Ends the copy of the solver that settling waivers may have started. Both allow NULL. */
void reacher_stop(Reacher *reacher);
void reacher_free(Reacher *reacher);

/* The report's pictures of bodies, drawn while those are in memory. */
#pragma once

#include "run/plan.h"
#include "store/illustrations.h"

/* Starts as {0}, and lasts for a run. */
typedef struct Illustrator {
    bool skips_poses;    /* they are the same in every shard */
    size_t lesser_count; /* of findings that are no errors, so far */
    Illustrations list;
} Illustrator;

/* `results` are those of one body, which is held. `repaired` is as for illustrate_findings. */
void plan_illustrate_body(const Plan *plan, const ResultList *results, const Text *repaired,
                          Illustrator *illustrator);

/* A run recommends repair only where it has tried that, and seen it help. */
#pragma once

#include "run/plan_illustrations.h"

/* For the results of the checks from number `first`, whose bodies are held. Unless `illustrator` is
 * NULL, each body is also drawn, while its trial repair is at hand. */
void plan_advise_repair(const Plan *plan, size_t first, ResultList *results,
                        Illustrator *illustrator);
/* For one failed case. */
void plan_advise_repair_of(const Plan *plan, const Check *check, Explanation *explanation);

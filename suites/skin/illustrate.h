/* What the report shows of a body: its findings, and its hands in each shipped pose. */
#pragma once

#include "store/illustrations.h"
#include "suites/skin/fixture.h"

/* Whether it has skin to show, and can be found again without the solver. */
bool finding_can_be_illustrated(const StoredFinding *finding);
/* Adds a turntable and stills for each. `repaired` is the file that a trial repair made, or empty.
 */
void illustrate_findings(const SkinFixture *skin, const StoredFinding *const *findings,
                         size_t count, const Text *repaired, Illustrations *list);
/* Adds a tile for each. They are smaller when a run has more bodies. */
void illustrate_poses(const SkinFixture *skin, const char *body, size_t body_count,
                      Illustrations *list);

/* The properties about a body, as the runner sees them: one for each claim in skin/checks/table.c,
 * and those of clips and staged poses. */
#pragma once

#include "suites/skin/fixture.h"

/* Appends a check for each property, with APPEND. The fixture must outlive them. With a NULL
 * fixture the checks only describe the properties, and must not be run. */
void skin_add_checks(const SkinFixture *skin, CheckList *list);

/* What they find in the named poses and the clips; with an engine's rule for weights, also at rest
 * and by proof. The fixture must have no staged poses, and must outlive the findings. */
Findings skin_judge_shipped(const SkinFixture *skin);

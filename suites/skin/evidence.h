/* What the explanation of a case shows. */
#pragma once

#include "suites/skin/fixture.h"

/* The inspection's report, which this empties. For a failure also its place, what is to blame, the
 * repair command and, if the trial is illustrating, pictures and a model. */
void evidence_tell(Trial *trial, const SkinFixture *skin, const Findings *findings,
                   const Inspection *inspection);

/* Poses for a fault that has none of its own. Only `local` is set. */
Posed *evidence_fists(const Character *character);
Posed *evidence_fists_and_bent_arms(const Character *character);

/* For a case that passed: each hand in clay and as a heat map, small, and its edges' lengths. */
void evidence_of_sound_pose(Trial *trial, const SkinFixture *skin, const Posed *posed);

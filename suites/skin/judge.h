/* One case of a skin property: the table's findings, told to the harness. */
#pragma once

#include "suites/skin/fixture.h"

/* With that row, or with NULL with every check of the occasion. */
void judge_case(Trial *trial, const SkinFixture *skin, const CheckRow *row, Inspection inspection);
/* For a case that is explained or observed: reports the warnings of another moment of it. Its
 * errors are told at its worst, which the picture shows. */
void judge_for_warnings(Trial *trial, const SkinFixture *skin, Inspection inspection);

/* Runs the check's fixed cases in this process, and gives the worst measure among those that fail,
 * or -INFINITY. A check with none runs random ones. */
double judge_every_case(const Check *check);

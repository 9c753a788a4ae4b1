/* The checks that make up lint. For lint.c alone. */
#pragma once

#include "skin/faults/lint.h"
#include "skin/faults/pieces.h"

/* Items of one code must come in rising order. */
void lint_note(Lint *lint, LintCode code, size_t item, double measure);

void lint_weights(const Character *character, Lint *lint);
void lint_parked(const Character *character, Lint *lint);
/* After lint_parked. */
void lint_adrift(const Character *character, const Pieces *pieces, Lint *lint);
/* After lint_adrift. */
void lint_slipped(const Character *character, const Pieces *pieces, Lint *lint);
void lint_skeleton(const Character *character, Lint *lint);
/* After lint_skeleton. */
void lint_rest(const Character *character, Lint *lint);

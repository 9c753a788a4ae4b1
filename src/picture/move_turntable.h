/* What moved, as a packed turntable of this build and the baseline. */
#pragma once

#include "skin/diff/diff.h"
#include "solver/answer_record.h"

/* Each fills an empty `packed`. */
void skin_move_turntable(const SkinDiff *diff, const Move *move, Text *packed);
void answer_move_turntable(const AnswerDiff *diff, Text *packed);

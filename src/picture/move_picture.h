/* What moved, as a PNG with a row for before and a row for after. */
#pragma once

#include "skin/diff/diff.h"
#include "solver/answer_record.h"

void skin_move_png(const SkinDiff *diff, const Move *move, Text *png);
void answer_move_png(const AnswerDiff *diff, Text *png);

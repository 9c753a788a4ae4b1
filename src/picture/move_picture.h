/* What moved, as a PNG with a row for before and a row for after. */
#pragma once

#include "skin/diff/diff.h"
#include "solver/answer_record.h"

/* The skin that is shown round a move. */
typedef struct MoveCrop {
    Vec3 place_cm; /* at rest */
    double radius_cm;
    double hottest_cm; /* the distance moved that gets the hottest colour */
    uint8_t lod;
} MoveCrop;

MoveCrop move_crop(const SkinDiff *diff, const Move *move);
bool move_crop_holds(const MoveCrop *crop, const RecordSurface *surface, const Triangle *triangle);

void skin_move_png(const SkinDiff *diff, const Move *move, Text *png);
void answer_move_png(const AnswerDiff *diff, Text *png);

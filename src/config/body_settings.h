/* How a body is judged: config keys that may stand at the top, or in one body's entry. */
#pragma once

#include "skin/character/character.h"

#define BODY_SETTING_KEYS                                                                          \
    "poses", "staged_poses", "clip_from", "layer", "size", "hands", "bones", "lacks", "engine",    \
        "thresholds", "ranges", "allow_outside"

typedef struct BodySettings {
    CharacterOptions character;
    Thresholds thresholds;
    JointRanges ranges;
    const char *poses, *staged_poses, *layer;
    const cJSON *clip_from;
} BodySettings;

/* Overwrites what `json` gives, and points into it. `json` may be NULL. */
bool body_settings_read(const cJSON *json, BodySettings *settings, Error *error);

/* The first step of finding hands: what each node claims to be, before the hierarchy is asked. */
#pragma once

#include "skin/body/body.h"
#include "skin/character/bone_name.h"

typedef enum LabelSource { LABEL_NAME, LABEL_VRM, LABEL_MAP } LabelSource;

typedef struct HandLabel {
    BoneName name;
    LabelSource source;
    int rank; /* rises along a finger; 0 when unknown */
} HandLabel;

/* A new array with a label for each node, or NULL if `map` is wrong. See hands_find. */
HandLabel *hand_labels_read(const Body *body, const cJSON *map, Error *error);

/* What the errors of a hand map start with. */
#define HAND_MAP_ERROR "hand map"

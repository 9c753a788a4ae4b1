/* How far the bones of one skeleton rest from those of another. */
#pragma once

#include "skin/pose/pose_file.h"

/* A body's rests, or else a rest file's. */
typedef struct Rests {
    Character *character;
    PoseFile file; /* of a body, its fingers */
} Rests;

typedef struct BoneDeviation {
    const char *name; /* the canonical one, which owns it */
    double angle_deg;
} BoneDeviation;

typedef struct RestDeviation {
    BoneDeviation *bones; /* those in both, largest first; free it */
    size_t bone_count;
    size_t skipped_count; /* canonical bones that the other lacks */
} RestDeviation;

/* Names match in any engine's spelling. */
RestDeviation rest_deviation(const Rests *canonical, const Rests *other);

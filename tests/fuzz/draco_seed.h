/* Packs a seed's mesh with Draco. Its attributes get the ids 0, 1 and 2. */
#pragma once

#include <stdint.h>

#include "base/text.h"

typedef struct DracoSeed {
    uint32_t vertex_count, triangle_count;
    const float *positions;
    const uint8_t *bones;
    const float *weights;
    const uint32_t *indices;
    bool sequential; /* or else Edgebreaker */
} DracoSeed;

void draco_seed(const DracoSeed *seed, Text *packed);

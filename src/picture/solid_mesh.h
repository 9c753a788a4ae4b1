/* Solids that move, as one mesh with a rigid binding for each. */
#pragma once

#include "picture/solids.h"
#include "picture/turntable.h"

/* `solids` has `count` for each frame, of the same kinds in the same order. */
TurntableMesh solid_mesh(const Solid *solids, size_t count, size_t frame_count);

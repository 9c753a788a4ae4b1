#pragma once

#include "skin/body/body.h"

/* Joins, in `sets`, the boundary vertices that compression has rounded apart. See weld_body. */
void weld_across_grids(const Body *body, const Vec3 *points_cm, double distance_cm,
                       const bool *only, uint32_t *sets);

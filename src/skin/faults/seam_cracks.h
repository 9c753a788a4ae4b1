#pragma once

#include "skin/body/boundary.h"
#include "skin/body/weld.h"

/* What seams.c knows of the vertices. */
typedef struct SeamSides {
    const Boundary *boundary;
    const Vec3 *points_cm;
    const Weld *weld;
    const uint32_t *side_of; /* the same for those in one place that are weighted alike */
    const bool *is_stiff;    /* it is in a piece that never bends */
} SeamSides;

/* Of the vertices that lie at one point, marks the sides between which the surface runs on, and so
 * would crack. `cracks` is indexed by side. Its work for one point is bounded. */
void seam_mark_cracks(const SeamSides *sides, IndexList point, bool *cracks);
/* Whether a face of one twin could run on into a face of the other. It needs no sides. */
bool seam_runs_on(const SeamSides *sides, uint32_t a, uint32_t b);

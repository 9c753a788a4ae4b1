/* Capsules: boxes with their edges rounded off, as a finger's are. */
#pragma once

#include "base/affine.h"

typedef struct Capsule {
    Vec3 from_cm, to_cm; /* the centres of its two ends */
    double radius_cm;
} Capsule;

/* The thickest capsule within a box as in boxes.h, along its longest side. */
Capsule capsule_in_box(const Affine *box);
/* The shortest move that would part them; 0 when they are apart or touch. */
double capsule_overlap_cm(const Capsule *a, const Capsule *b);

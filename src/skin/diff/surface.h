/* One of two records that are compared, as a surface in the baseline's frame. */
#pragma once

#include "skin/body/facet_tree.h"
#include "skin/diff/record_motion.h"

/* How one vertex compares with its place on the other surface. */
typedef struct Shift {
    double gap_cm;   /* to that surface; infinite if it has nothing of the kind */
    double reach_cm; /* how coarse that is there */
    double moved_cm; /* in the pose that parts the two most */
    int pose;
    Vec3 other_cm; /* where the other surface has it then */
} Shift;

typedef struct RecordSurface {
    SkinRecord record;
    double scale; /* from its own centimetres to the baseline's */
    Vec3 *places_cm;
    BoneMotion *motion;
    FacetTree tree;
    double most_reach_cm;
    Shift *shifts; /* for each vertex */
} RecordSurface;

/* Its record is already read. The other two are as for record_motion. */
void record_surface_place(RecordSurface *surface, const Affine *frame, const MotionGuide *guide);
/* Fills in the shifts of `own`. `size` is the baseline's. */
void record_surface_measure(RecordSurface *own, const RecordSurface *other, double size);
void record_surface_free(RecordSurface *surface);

/* The view fit: where a first-person arm is drawn, and how much of it is on screen.
 *
 * Eye space is arm space moved so that the eye is its origin: X is depth, Y right and Z up. The
 * arm is drawn shrunk toward the eye, which leaves its picture as it was but keeps it out of a
 * wall that the character stands against. The numbers are the rig's `view`. */
#pragma once

#include "arm/boxes.h"

static inline double arm_view_scale(const ArmRig *rig, bool jacking)
{
    return jacking ? rig->view.jack_depth_scale : rig->view.depth_scale;
}

/* Where a point of arm space is drawn, in eye space. */
static inline Vec3 arm_view_point(const ArmRig *rig, Vec3 point_cm, double scale)
{
    return vec3_scale(vec3_add(point_cm, arm_mirror_point(rig->side, rig->view.shoulder_cm)),
                      scale);
}

/* Depths as drawn; both are NaN if a box is not finite. */
typedef struct ArmViewFit {
    double furthest_cm; /* of the whole arm, on screen or not; compare with `wall_cm` */
    double nearest_cm;  /* of what is on screen, or infinite; compare with `near_cm` */
    ArmPartId furthest_part, nearest_part;
    int parts_on_screen;
} ArmViewFit;

/* Exact, also when the screen holds only an edge or a face of a box, and no corner. */
ArmViewFit arm_view_fit(const ArmRig *rig, const Affine boxes[ARM_PART_COUNT], double scale);

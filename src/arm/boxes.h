/* Placed boxes as transforms: each maps the cube from -1 to 1 onto its box. */
#pragma once

#include "arm/kinematics.h"
#include "base/affine.h"

static inline void arm_boxes(const ArmRig *rig, const ArmPose *pose, Affine boxes[ARM_PART_COUNT])
{
    ArmPlacement placement;
    arm_place(rig, pose, &placement);
    for (int part = 0; part < ARM_PART_COUNT; part++) {
        const ArmPlacedBox *box = &placement.boxes[part];
        boxes[part] = affine_from_parts(box->frame.origin_cm, box->frame.rotation, box->half_cm);
    }
}

/* How far the box extends from its centre along a unit vector. */
static inline double box_extent(const Affine *box, Vec3 direction)
{
    return fabs(vec3_dot(box->x, direction)) + fabs(vec3_dot(box->y, direction)) +
           fabs(vec3_dot(box->z, direction));
}

static inline bool box_is_finite(const Affine *box)
{
    return vec3_is_finite(box->x) && vec3_is_finite(box->y) && vec3_is_finite(box->z) &&
           vec3_is_finite(box->origin);
}

/* The body turned back into the pose in which it was bound. There the skin lies as it was modelled,
 * whatever its weights, so that is where to ask which bone it lies on. Linear in the body. */
#pragma once

#include "skin/body/skeleton.h"

typedef struct BindPose {
    Affine *world;
    Vec3 *vertices_cm; /* the body's own `rest_cm` if it rests in this pose */
    /* For each node: how far its joint lies from where its bind and its parent's put it. No turn of
     * a joint explains that, so such a joint is left as it rests. */
    double *slip_cm;
} BindPose;

BindPose bind_pose_of(const Body *body, const Skeleton *skeleton);
/* The same, but skin keeps any scale that its joints rest with, since no turn undoes that. It has
 * no `slip_cm`. */
BindPose bind_pose_scaled(const BindPose *bind, const Body *body, const Skeleton *skeleton);
void bind_pose_free(BindPose *pose, const Body *body);

/* From the world at rest to the world in this pose, for what moves with the node. */
Affine bind_pose_carry(const BindPose *pose, const Body *body, int node);

static inline Vec3 bind_pose_point(const BindPose *pose, const Body *body, int node, Vec3 rest_cm)
{
    Affine carry = bind_pose_carry(pose, body, node);
    return affine_point(&carry, rest_cm);
}

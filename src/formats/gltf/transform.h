/* A node's place in its parent. */
#pragma once

#include "base/affine.h"

typedef struct Transform {
    Vec3 translation; /* metres in a Gltf, centimetres in a Body */
    Quat rotation;    /* unit */
    Vec3 scale;
} Transform;

static inline Affine transform_to_affine(const Transform *transform)
{
    return affine_from_parts(transform->translation, transform->rotation, transform->scale);
}

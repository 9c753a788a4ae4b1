/* Where a node lies in its parent, by FBX's rule, which reads from the right:
 *
 *   T · Roff · Rp · Rpre · R · Rpost⁻¹ · Rp⁻¹ · Soff · Sp · S · Sp⁻¹
 *
 * The offsets and pivots only move it, so the whole is still a translation, rotation and scale.
 * Lengths are in the file's unit, and angles in degrees. */
#pragma once

#include "formats/fbx/objects.h"
#include "formats/model/model.h"

/* How a node takes its parent's scale. The values are the file's. */
typedef enum FbxInherit {
    INHERIT_ALONG_OWN_AXES, /* RrSs: with no shear */
    INHERIT_AS_MATRIX,      /* RSrs: as in glTF */
    INHERIT_NO_SCALE,       /* Rrs: Maya's segment scale compensation */
} FbxInherit;

/* The properties that takes drive, in the order of TrackPath. */
enum { FBX_PATH_COUNT = 3 };
extern const char *const fbx_path_names[FBX_PATH_COUNT];

typedef struct FbxPlacement {
    double own[FBX_PATH_COUNT][3];
    double rotation_offset[3], rotation_pivot[3], scaling_offset[3], scaling_pivot[3];
    double pre_rotation[3], post_rotation[3];
    double geometric[FBX_PATH_COUNT][3]; /* moves its mesh, and not its children */
    double order, is_rotation_active, is_for_limits_only, inherit, visibility, inherits_visibility;
    Quat before, after; /* Rpre and Rpost⁻¹ */
} FbxPlacement;

/* `defaults` is what a template gave, or NULL for the template itself. */
FbxPlacement fbx_placement_read(const FbxRecord *record, const FbxPlacement *defaults);
FbxInherit fbx_placement_inherit(const FbxPlacement *placement);
/* R, from Euler angles in the node's order. */
Quat fbx_placement_turn(const FbxPlacement *placement, const double angles_deg[3]);
/* Its T, R and S when no take plays. */
Transform fbx_placement_own(const FbxPlacement *placement);
Transform fbx_placement_local(const FbxPlacement *placement, const Transform *own);
Affine fbx_placement_geometric(const FbxPlacement *placement);

static inline Vec3 vec3_times(Vec3 a, Vec3 b)
{
    return vec3(a.x * b.x, a.y * b.y, a.z * b.z);
}

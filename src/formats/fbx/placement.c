#include "formats/fbx/placement.h"

#include "base/memory.h"
#include "formats/model/clip.h"

const char *const fbx_path_names[FBX_PATH_COUNT] = {
    [TRACK_TRANSLATION] = "Lcl Translation",
    [TRACK_ROTATION] = "Lcl Rotation",
    [TRACK_SCALE] = "Lcl Scaling",
};

/* The axis that turns first comes first. */
static const char orders[][4] = {"XYZ", "XZY", "YZX", "YXZ", "ZXY", "ZYX"};

static Quat from_euler(const double angles_deg[3], const char *order)
{
    Quat turn = quat_identity();
    for (; *order; order++) {
        int axis = *order - 'X';
        Vec3 about = vec3(axis == 0, axis == 1, axis == 2);
        turn = quat_mul(quat_about(about, radians(angles_deg[axis])), turn);
    }
    return turn;
}

/* Without it, the order and the pre- and post-rotation are stored but not used. */
static bool uses_rotation_space(const FbxPlacement *placement)
{
    return placement->is_rotation_active != 0 && placement->is_for_limits_only == 0;
}

FbxPlacement fbx_placement_read(const FbxRecord *record, const FbxPlacement *defaults)
{
    static const FbxPlacement plain = {.own[TRACK_SCALE] = {1, 1, 1},
                                       .geometric[TRACK_SCALE] = {1, 1, 1},
                                       .is_rotation_active = 1,
                                       .inherit = INHERIT_AS_MATRIX,
                                       .visibility = 1,
                                       .inherits_visibility = 1};
    FbxPlacement it = defaults ? *defaults : plain;
    const FbxProperty properties[] = {
        {fbx_path_names[TRACK_TRANSLATION], it.own[TRACK_TRANSLATION], 3},
        {fbx_path_names[TRACK_ROTATION], it.own[TRACK_ROTATION], 3},
        {fbx_path_names[TRACK_SCALE], it.own[TRACK_SCALE], 3},
        {"RotationOffset", it.rotation_offset, 3},
        {"RotationPivot", it.rotation_pivot, 3},
        {"ScalingOffset", it.scaling_offset, 3},
        {"ScalingPivot", it.scaling_pivot, 3},
        {"PreRotation", it.pre_rotation, 3},
        {"PostRotation", it.post_rotation, 3},
        {"GeometricTranslation", it.geometric[TRACK_TRANSLATION], 3},
        {"GeometricRotation", it.geometric[TRACK_ROTATION], 3},
        {"GeometricScaling", it.geometric[TRACK_SCALE], 3},
        {"RotationOrder", &it.order, 1},
        {"RotationActive", &it.is_rotation_active, 1},
        {"RotationSpaceForLimitOnly", &it.is_for_limits_only, 1},
        {"InheritType", &it.inherit, 1},
        {"Visibility", &it.visibility, 1},
        {"Visibility Inheritance", &it.inherits_visibility, 1},
        {0},
    };
    fbx_read_properties(record, properties);
    it.before = it.after = quat_identity();
    if (uses_rotation_space(&it)) {
        it.before = from_euler(it.pre_rotation, orders[0]);
        it.after = quat_inverse(from_euler(it.post_rotation, orders[0]));
    }
    return it;
}

FbxInherit fbx_placement_inherit(const FbxPlacement *placement)
{
    return fbx_is_index(placement->inherit, INHERIT_NO_SCALE + 1) ? (FbxInherit)placement->inherit
                                                                  : INHERIT_AS_MATRIX;
}

Quat fbx_placement_turn(const FbxPlacement *placement, const double angles_deg[3])
{
    bool has_order =
        uses_rotation_space(placement) && fbx_is_index(placement->order, COUNT_OF(orders));
    return from_euler(angles_deg, orders[has_order ? (size_t)placement->order : 0]);
}

Transform fbx_placement_own(const FbxPlacement *placement)
{
    return (Transform){vec3_from(placement->own[TRACK_TRANSLATION]),
                       fbx_placement_turn(placement, placement->own[TRACK_ROTATION]),
                       vec3_from(placement->own[TRACK_SCALE])};
}

Transform fbx_placement_local(const FbxPlacement *placement, const Transform *own)
{
    Quat turn = quat_mul(placement->before, quat_mul(own->rotation, placement->after));
    Vec3 rotation_pivot = vec3_from(placement->rotation_pivot);
    Vec3 scaling_pivot = vec3_from(placement->scaling_pivot);
    Vec3 scaled = vec3_add(vec3_sub(scaling_pivot, vec3_times(own->scale, scaling_pivot)),
                           vec3_from(placement->scaling_offset));
    Vec3 turned = vec3_add(quat_rotate(turn, vec3_sub(scaled, rotation_pivot)), rotation_pivot);
    Vec3 moved = vec3_add(own->translation, vec3_from(placement->rotation_offset));
    return (Transform){vec3_add(turned, moved), turn, own->scale};
}

Affine fbx_placement_geometric(const FbxPlacement *placement)
{
    return affine_from_parts(vec3_from(placement->geometric[TRACK_TRANSLATION]),
                             from_euler(placement->geometric[TRACK_ROTATION], orders[0]),
                             vec3_from(placement->geometric[TRACK_SCALE]));
}

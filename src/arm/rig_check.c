/* What makes a rig consistent. Errors name fields as the rig file spells them. */
#include "arm/rig.h"

/* Far outside any character, and far inside what squares of doubles can hold. */
#define SHORTEST_CM 1e-3
#define LONGEST_CM 1e5

const Field arm_limits_fields[] = {
    {FIELD_OF(ArmLimits, shoulder_cone_deg), JSON_OPTIONAL, 0, 180},
    {FIELD_AT("elbow_flex_deg", ArmLimits, elbow_flex_deg, FIELD_RANGE), JSON_OPTIONAL, 0, 180},
    {FIELD_AT("wrist_roll_deg", ArmLimits, wrist_roll_deg, FIELD_RANGE), JSON_OPTIONAL, -180, 180},
    {FIELD_AT("wrist_flex_deg", ArmLimits, wrist_flex_deg, FIELD_RANGE), JSON_OPTIONAL, -180, 180},
    {0},
};

const Field arm_recipe_fields[] = {
    {FIELD_OF(ArmRecipe, pivot_cm), JSON_REQUIRED, -LONGEST_CM, LONGEST_CM},
    {FIELD_OF(ArmRecipe, elbow_out_deg), JSON_OPTIONAL, -180, 180},
    {FIELD_OF(ArmRecipe, wrist_roll_deg), JSON_OPTIONAL, -180, 180},
    {FIELD_OF(ArmRecipe, wrist_flex_deg), JSON_OPTIONAL, -180, 180},
    {FIELD_OF(ArmRecipe, finger_curl), JSON_OPTIONAL, 0, 1},
    {FIELD_OF(ArmRecipe, shoulder_shift_cm), JSON_OPTIONAL, -LONGEST_CM, LONGEST_CM,
     .omits_zero = true},
    {0},
};

const Field arm_view_fields[] = {
    {FIELD_OF(ArmView, shoulder_cm)},
    {FIELD_OF(ArmView, depth_scale), JSON_OPTIONAL, 0.001, 1},
    {FIELD_OF(ArmView, jack_depth_scale), JSON_OPTIONAL, 0.001, 1},
    {FIELD_OF(ArmView, wall_cm), JSON_OPTIONAL, 1e-6, 1e6},
    {FIELD_OF(ArmView, near_cm), JSON_OPTIONAL, 1e-6, 1e6},
    {FIELD_OF(ArmView, fov_deg), JSON_OPTIONAL, 1, 179},
    {FIELD_OF(ArmView, aspect)},
    {0},
};

static bool check_vector(const char *field, Vec3 v, double low_cm, Error *error)
{
    return field_check_within(field, v.x, low_cm, LONGEST_CM, error) &&
           field_check_within(field, v.y, low_cm, LONGEST_CM, error) &&
           field_check_within(field, v.z, low_cm, LONGEST_CM, error);
}

static int parent_of(int part)
{
    if (part == ARM_ROD)
        return ARM_FOREARM;
    bool knuckle = part >= ARM_FIRST_PHALANX && (part - ARM_FIRST_PHALANX) % ARM_PHALANX_COUNT == 0;
    return knuckle ? ARM_HAND : part - 1;
}

static bool is_own_ancestor(const ArmRig *rig, int id)
{
    int above = rig->parts[id].parent;
    for (int step = 0; step < ARM_PART_COUNT && above >= 0 && above != id; step++)
        above = rig->parts[above].parent;
    return above == id;
}

/* The solver's closed forms hold only for a chain that is straight at rest. */
static bool check_chain_part(const ArmPart *part, int id, Error *error)
{
    static const Vec3 axes[] = {
        [ARM_FOREARM] = {0, -1, 0}, [ARM_WRIST] = {-1, 0, 0}, [ARM_HAND] = {0, 1, 0}};
    if (vec3_length(quat_vector(part->rest)) != 0)
        return error_set(error, "rest: the arm must lie along +X at rest; give [0, 0, 0, 1]");
    if (id < ARM_FOREARM)
        return vec3_length(part->offset_cm) == 0 ||
               error_set(error, "offset_cm: the shoulder is the origin; give [0, 0, 0]");
    if (part->offset_cm.y != 0 || part->offset_cm.z != 0)
        return error_set(error, "offset_cm: the arm must lie along +X at rest; give Y and Z as 0");
    if (vec3_distance(part->axis, axes[id]) != 0)
        return error_set(error, "axis: this joint's axis is fixed; give [%g, %g, %g]", axes[id].x,
                         axes[id].y, axes[id].z);
    return field_check_within("offset_cm", part->offset_cm.x, id == ARM_HAND ? 0 : SHORTEST_CM,
                              LONGEST_CM, error);
}

static bool check_phalanx(const ArmRig *rig, int id, Error *error)
{
    const ArmPart *part = &rig->parts[id];
    int number = id - ARM_FIRST_PHALANX;
    if (vec3_length(part->offset_cm) < SHORTEST_CM)
        return error_set(error, "offset_cm: has no length; give the joint's place on its parent");
    if (number % ARM_PHALANX_COUNT == ARM_PHALANX_COUNT - 1 &&
        !field_check_within("tip_cm", rig->tip_cm[number / ARM_PHALANX_COUNT], SHORTEST_CM,
                            LONGEST_CM, error))
        return false;
    return field_check_within("curl_deg", part->curl_deg, -180, 180, error);
}

static bool check_part(const ArmRig *rig, int id, Error *error)
{
    const ArmPart *part = &rig->parts[id];
    int parent = parent_of(id);
    if (part->parent != parent)
        return error_set(error, "parent: %s; give %s",
                         is_own_ancestor(rig, id) ? "makes a cycle"
                                                  : "does not fit the arm's shape",
                         parent < 0 ? "null" : arm_part_names[parent]);
    if (!(fabs(quat_dot(part->rest, part->rest) - 1) < 1e-12))
        return error_set(error, "rest: is not a rotation; give a quaternion [x, y, z, w]");
    if (!(fabs(vec3_length(part->axis) - 1) < 1e-12))
        return error_set(error, "axis: is not a direction; give a vector of length 1");
    if (!check_vector("offset_cm", part->offset_cm, -LONGEST_CM, error) ||
        !check_vector("box: centre_cm", part->box.centre_cm, -LONGEST_CM, error) ||
        !check_vector("box: half_cm", part->box.half_cm, id == ARM_ROOT ? 0 : SHORTEST_CM, error))
        return false;
    if (id <= ARM_HAND)
        return check_chain_part(part, id, error);
    return id == ARM_ROD || check_phalanx(rig, id, error);
}

static bool check_effectors(const Vec3 *effector_cm, Error *error)
{
    if (vec3_length(effector_cm[ARM_PIVOT]) != 0)
        return error_set(error, "pivot: is the hand's origin; give [0, 0, 0]");
    if (vec3_length(effector_cm[ARM_FINGERTIP]) < SHORTEST_CM)
        return error_set(error, "fingertip: has no length; give its place in the hand's frame");
    return check_vector("palm", effector_cm[ARM_PALM], -LONGEST_CM, error) &&
           check_vector("fingertip", effector_cm[ARM_FINGERTIP], -LONGEST_CM, error);
}

static bool check_view(ArmView view, Error *error)
{
    if (!fields_check(arm_view_fields, &view, error))
        return false;
    double ratio = view.aspect[0] / view.aspect[1];
    if (!(view.aspect[0] > 0 && ratio >= 0.01 && ratio <= 100))
        return error_set(error, "aspect: is not a screen's shape; give its width and height, such "
                                "as [16, 9]");
    if (!(vec3_length(view.shoulder_cm) <= 1e6))
        return error_set(error, "shoulder_cm: is too far from the eye; give it in centimetres");
    return view.near_cm < view.wall_cm ||
           error_set(error, "near_cm: %g leaves no room before the wall; give less than %g",
                     view.near_cm, view.wall_cm);
}

static bool is_span(double from, double to)
{
    return from >= 0 && to <= 1 && to - from >= 1e-6;
}

static bool check_palm(const ArmRig *rig, Error *error)
{
    for (int i = 0; i < rig->palm_piece_count; i++) {
        Vec3 from = rig->palm_pieces[i].from, to = rig->palm_pieces[i].to;
        if (!is_span(from.x, to.x) || !is_span(from.y, to.y) || !is_span(from.z, to.z))
            return error_set(error,
                             "palm_shape: item %d: is not a piece of the hand's box; give shares "
                             "from 0 to 1, with `from` below `to` on each axis",
                             i);
    }
    return true;
}

bool arm_rig_check(const ArmRig *rig, Error *error)
{
    for (int i = 0; i < ARM_PART_COUNT; i++)
        if (!check_part(rig, i, error))
            return error_at(error, "parts: %s", arm_part_names[i]);
    if (!fields_check(arm_limits_fields, &rig->limits, error))
        return error_at(error, "limits");
    if (!check_effectors(rig->effector_cm, error))
        return error_at(error, "effectors_cm");
    for (int i = 0; i < ARM_RECIPE_COUNT; i++)
        if (!fields_check(arm_recipe_fields, &rig->recipes[i], error))
            return error_at(error, "recipes: %s", arm_pose_names[i]);
    return check_palm(rig, error) && (check_view(rig->view, error) || error_at(error, "view")) &&
           field_check_within("rod_stroke_cm", rig->rod_stroke_cm, 0, LONGEST_CM, error) &&
           field_check_within("recipe_arm_cm", rig->recipe_arm_cm, SHORTEST_CM, 3 * LONGEST_CM,
                              error);
}

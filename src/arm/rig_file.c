/* The rig file. Reading takes the file's shape; rig_check.c judges its values. */
#include "arm/json_vector.h"
#include "arm/rig_fit.h"
#include "os/json_file.h"

enum { RIG_VERSION = 1 };

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

static bool is_phalanx(int part)
{
    return part >= ARM_FIRST_PHALANX && part < ARM_ROD;
}

/* The finger that `part` ends, or -1. */
static int finger_ended_by(int part)
{
    int number = part - ARM_FIRST_PHALANX;
    bool last = is_phalanx(part) && number % ARM_PHALANX_COUNT == ARM_PHALANX_COUNT - 1;
    return last ? number / ARM_PHALANX_COUNT : -1;
}

/* What is already unit keeps its bits, so that a written rig reads back the same. */
static double unit_factor(double square)
{
    return isnormal(square) && fabs(square - 1) > 2e-15 ? 1 / sqrt(square) : 1;
}

static bool read_name(const cJSON *object, const char *key, const char *what,
                      const char *const *names, int count, int *index, Error *error)
{
    const char *word = NULL;
    return json_read_string(object, key, JSON_REQUIRED, &word, error) &&
           (arm_name_find(word, what, names, count, index, error) || error_at(error, "%s", key));
}

static bool read_box(const cJSON *part, ArmBox *box, Error *error)
{
    const cJSON *json = NULL;
    if (!json_read_object(part, "box", JSON_REQUIRED, &json, error))
        return false;
    return (json_check_keys(json, KEYS("centre_cm", "half_cm"), error) &&
            arm_read_vector(json, "centre_cm", JSON_REQUIRED, &box->centre_cm, error) &&
            arm_read_vector(json, "half_cm", JSON_REQUIRED, &box->half_cm, error)) ||
           error_at(error, "box");
}

static bool check_part_keys(const cJSON *json, int id, Error *error)
{
    const char *keys[] = {"name", "parent",   "offset_cm", "rest", "axis",
                          "box",  "curl_deg", "tip_cm",    NULL};
    int unused = id == ARM_ROOT ? 3 : !is_phalanx(id) ? 2 : finger_ended_by(id) < 0;
    keys[sizeof keys / sizeof *keys - 1 - unused] = NULL;
    return json_check_keys(json, keys, error);
}

static bool read_part(const cJSON *json, int id, ArmRig *rig, Error *error)
{
    ArmPart *part = &rig->parts[id];
    *part = (ArmPart){.parent = -1, .axis = {1, 0, 0}};
    double rest[4] = {0, 0, 0, 1};
    const cJSON *parent = json_get(json, "parent");
    bool hinged = id >= ARM_FOREARM && id != ARM_ROD;
    int finger = finger_ended_by(id);
    if (!check_part_keys(json, id, error) ||
        (parent && !cJSON_IsNull(parent) &&
         !read_name(json, "parent", "part", arm_part_names, ARM_PART_COUNT, &part->parent,
                    error)) ||
        !arm_read_vector(json, "offset_cm", id < ARM_FOREARM ? JSON_OPTIONAL : JSON_REQUIRED,
                         &part->offset_cm, error) ||
        !json_read_numbers(json, "rest", JSON_OPTIONAL, rest, 4, error) ||
        !arm_read_vector(json, "axis", hinged ? JSON_REQUIRED : JSON_OPTIONAL, &part->axis,
                         error) ||
        (id != ARM_ROOT && !read_box(json, &part->box, error)) ||
        (is_phalanx(id) &&
         !json_read_number(json, "curl_deg", JSON_REQUIRED, &part->curl_deg, error)) ||
        (finger >= 0 &&
         !json_read_number(json, "tip_cm", JSON_REQUIRED, &rig->tip_cm[finger], error)))
        return false;
    part->rest = quat_from(rest);
    part->rest = quat_scale(part->rest, unit_factor(quat_dot(part->rest, part->rest)));
    part->axis = vec3_scale(part->axis, unit_factor(vec3_dot(part->axis, part->axis)));
    return true;
}

static bool read_parts(const cJSON *parts, ArmRig *rig, Error *error)
{
    bool seen[ARM_PART_COUNT] = {0};
    int number = 0;
    const cJSON *json;
    cJSON_ArrayForEach (json, parts) {
        int id = 0;
        if (!read_name(json, "name", "part", arm_part_names, ARM_PART_COUNT, &id, error))
            return error_at(error, "item %d", number);
        if (seen[id])
            return error_set(error, "%s: is given twice; remove one", arm_part_names[id]);
        if (!read_part(json, id, rig, error))
            return error_at(error, "%s", arm_part_names[id]);
        seen[id] = true;
        number++;
    }
    for (int id = 0; id < ARM_PART_COUNT; id++)
        if (!seen[id])
            return error_set(error, "%s: is missing; a rig has all %d parts", arm_part_names[id],
                             ARM_PART_COUNT);
    return true;
}

static bool read_range(const cJSON *limits, const char *key, ArmRange *range, Error *error)
{
    double ends[2] = {range->min, range->max};
    if (!json_read_numbers(limits, key, JSON_OPTIONAL, ends, 2, error))
        return false;
    *range = (ArmRange){ends[0], ends[1]};
    return true;
}

static bool read_limits(const cJSON *json, ArmLimits *limits, Error *error)
{
    *limits = (ArmLimits){180, {0, 180}, {-180, 180}, {-180, 180}};
    return !json || (json_check_keys(json,
                                     KEYS("shoulder_cone_deg", "elbow_flex_deg", "wrist_roll_deg",
                                          "wrist_flex_deg"),
                                     error) &&
                     json_read_number(json, "shoulder_cone_deg", JSON_OPTIONAL,
                                      &limits->shoulder_cone_deg, error) &&
                     read_range(json, "elbow_flex_deg", &limits->elbow_flex_deg, error) &&
                     read_range(json, "wrist_roll_deg", &limits->wrist_roll_deg, error) &&
                     read_range(json, "wrist_flex_deg", &limits->wrist_flex_deg, error));
}

static bool read_effectors(const cJSON *json, Vec3 *effector_cm, Error *error)
{
    if (!json_check_keys(json, KEYS("pivot", "palm", "fingertip"), error))
        return false;
    for (int i = 0; i < ARM_EFFECTOR_COUNT; i++)
        if (!arm_read_vector(json, arm_effector_names[i],
                             i == ARM_PIVOT ? JSON_OPTIONAL : JSON_REQUIRED, &effector_cm[i],
                             error))
            return false;
    return true;
}

static bool read_recipe(const cJSON *json, ArmRecipe *recipe, Error *error)
{
    return json_check_keys(json,
                           KEYS("pivot_cm", "elbow_out_deg", "wrist_roll_deg", "wrist_flex_deg",
                                "finger_curl", "shoulder_shift_cm"),
                           error) &&
           arm_read_vector(json, "pivot_cm", JSON_REQUIRED, &recipe->pivot_cm, error) &&
           json_read_number(json, "elbow_out_deg", JSON_OPTIONAL, &recipe->elbow_out_deg, error) &&
           json_read_number(json, "wrist_roll_deg", JSON_OPTIONAL, &recipe->wrist_roll_deg,
                            error) &&
           json_read_number(json, "wrist_flex_deg", JSON_OPTIONAL, &recipe->wrist_flex_deg,
                            error) &&
           json_read_numbers(json, "finger_curl", JSON_OPTIONAL, recipe->finger_curl,
                             ARM_FINGER_COUNT, error) &&
           arm_read_vector(json, "shoulder_shift_cm", JSON_OPTIONAL, &recipe->shoulder_shift_cm,
                           error);
}

static bool read_recipes(const cJSON *json, ArmRecipe *recipes, Error *error)
{
    const char *keys[ARM_RECIPE_COUNT + 1] = {0};
    for (int i = 0; i < ARM_RECIPE_COUNT; i++)
        keys[i] = arm_pose_names[i];
    if (!json_check_keys(json, keys, error))
        return false;
    for (int i = 0; i < ARM_RECIPE_COUNT; i++) {
        const cJSON *recipe = NULL;
        if (!json_read_object(json, keys[i], JSON_REQUIRED, &recipe, error))
            return false;
        if (!read_recipe(recipe, &recipes[i], error))
            return error_at(error, "%s", keys[i]);
    }
    return true;
}

static bool read_heading(const cJSON *json, ArmRig *rig, Error *error)
{
    if (!text_equal(json_string_or(json, "format", NULL), ARM_RIG_FORMAT))
        return error_set(error, "format: this is not a rig file; one has \"format\": \"%s\"",
                         ARM_RIG_FORMAT);
    int64_t version = 0;
    if (!json_read_integer(json, "version", JSON_REQUIRED, 1, INT32_MAX, &version, error))
        return false;
    if (version > RIG_VERSION)
        return error_set(error, "version: %d is newer than this program's %d; update rigproof",
                         (int)version, RIG_VERSION);
    const char *name = "unnamed";
    int side = ARM_RIGHT;
    if (!json_check_keys(json,
                         KEYS("format", "version", "name", "side", "soft", "parts", "effectors_cm",
                              "limits", "rod_stroke_cm", "recipe_arm_cm", "recipes", "palm_shape",
                              "view"),
                         error) ||
        !json_read_string(json, "name", JSON_OPTIONAL, &name, error) ||
        !json_read_bool(json, "soft", JSON_OPTIONAL, &rig->soft, error) ||
        (json_get(json, "side") &&
         !read_name(json, "side", "side", arm_side_names, 2, &side, error)))
        return false;
    text_put(rig->name, sizeof rig->name, "%s", name);
    rig->side = (ArmSide)side;
    return text_equal(rig->name, name) ||
           error_set(error, "name: is too long; keep it under %zu bytes", sizeof rig->name);
}

bool arm_rig_from_json(const cJSON *json, ArmRig *rig, Error *error)
{
    ArmRig read = {0};
    const cJSON *parts = NULL, *effectors = NULL, *limits = NULL, *recipes = NULL;
    if (!read_heading(json, &read, error) ||
        !json_read_array(json, "parts", JSON_REQUIRED, &parts, error) ||
        !json_read_object(json, "effectors_cm", JSON_REQUIRED, &effectors, error) ||
        !json_read_object(json, "limits", JSON_OPTIONAL, &limits, error) ||
        !json_read_object(json, "recipes", JSON_REQUIRED, &recipes, error) ||
        !json_read_number(json, "rod_stroke_cm", JSON_REQUIRED, &read.rod_stroke_cm, error))
        return false;
    if (!read_parts(parts, &read, error))
        return error_at(error, "parts");
    if (!read_effectors(effectors, read.effector_cm, error))
        return error_at(error, "effectors_cm");
    if (!read_limits(limits, &read.limits, error))
        return error_at(error, "limits");
    if (!read_recipes(recipes, read.recipes, error))
        return error_at(error, "recipes");
    read.recipe_arm_cm = arm_upper_cm(&read) + arm_lower_cm(&read);
    if (!json_read_number(json, "recipe_arm_cm", JSON_OPTIONAL, &read.recipe_arm_cm, error) ||
        !arm_rig_read_fit(json, &read, error) || !arm_rig_check(&read, error))
        return false;
    *rig = read;
    return true;
}

static void add_part(cJSON *json, const ArmRig *rig, int id)
{
    const ArmPart *part = &rig->parts[id];
    json_add_string(json, "name", arm_part_names[id]);
    json_add_string(json, "parent", part->parent < 0 ? NULL : arm_part_names[part->parent]);
    arm_add_vector(json, "offset_cm", part->offset_cm);
    json_add_numbers(json, "rest",
                     (double[]){part->rest.x, part->rest.y, part->rest.z, part->rest.w}, 4);
    arm_add_vector(json, "axis", part->axis);
    if (is_phalanx(id))
        cJSON_AddNumberToObject(json, "curl_deg", part->curl_deg);
    if (finger_ended_by(id) >= 0)
        cJSON_AddNumberToObject(json, "tip_cm", rig->tip_cm[finger_ended_by(id)]);
    if (id != ARM_ROOT) {
        cJSON *box = cJSON_AddObjectToObject(json, "box");
        arm_add_vector(box, "centre_cm", part->box.centre_cm);
        arm_add_vector(box, "half_cm", part->box.half_cm);
    }
}

static void add_range(cJSON *json, const char *key, ArmRange range)
{
    json_add_numbers(json, key, (double[]){range.min, range.max}, 2);
}

static void add_recipe(cJSON *json, const ArmRecipe *recipe)
{
    arm_add_vector(json, "pivot_cm", recipe->pivot_cm);
    cJSON_AddNumberToObject(json, "elbow_out_deg", recipe->elbow_out_deg);
    cJSON_AddNumberToObject(json, "wrist_roll_deg", recipe->wrist_roll_deg);
    cJSON_AddNumberToObject(json, "wrist_flex_deg", recipe->wrist_flex_deg);
    json_add_numbers(json, "finger_curl", recipe->finger_curl, ARM_FINGER_COUNT);
    arm_add_vector(json, "shoulder_shift_cm", recipe->shoulder_shift_cm);
}

cJSON *arm_rig_to_json(const ArmRig *rig)
{
    cJSON *json = cJSON_CreateObject();
    json_add_string(json, "format", ARM_RIG_FORMAT);
    cJSON_AddNumberToObject(json, "version", RIG_VERSION);
    json_add_string(json, "name", rig->name);
    json_add_string(json, "side", arm_side_names[rig->side]);
    if (rig->soft)
        cJSON_AddTrueToObject(json, "soft");
    cJSON *parts = cJSON_AddArrayToObject(json, "parts");
    for (int i = 0; i < ARM_PART_COUNT; i++)
        add_part(json_append_object(parts), rig, i);
    cJSON *effectors = cJSON_AddObjectToObject(json, "effectors_cm");
    for (int i = 0; i < ARM_EFFECTOR_COUNT; i++)
        arm_add_vector(effectors, arm_effector_names[i], rig->effector_cm[i]);
    cJSON *limits = cJSON_AddObjectToObject(json, "limits");
    cJSON_AddNumberToObject(limits, "shoulder_cone_deg", rig->limits.shoulder_cone_deg);
    add_range(limits, "elbow_flex_deg", rig->limits.elbow_flex_deg);
    add_range(limits, "wrist_roll_deg", rig->limits.wrist_roll_deg);
    add_range(limits, "wrist_flex_deg", rig->limits.wrist_flex_deg);
    cJSON_AddNumberToObject(json, "rod_stroke_cm", rig->rod_stroke_cm);
    cJSON_AddNumberToObject(json, "recipe_arm_cm", rig->recipe_arm_cm);
    cJSON *recipes = cJSON_AddObjectToObject(json, "recipes");
    for (int i = 0; i < ARM_RECIPE_COUNT; i++)
        add_recipe(cJSON_AddObjectToObject(recipes, arm_pose_names[i]), &rig->recipes[i]);
    arm_rig_add_fit(json, rig);
    return json;
}

bool arm_rig_read(const char *path, ArmRig *rig, uint64_t *hash, Error *error)
{
    cJSON *json = json_read_file(path, hash, error);
    if (!json)
        return false;
    bool ok = arm_rig_from_json(json, rig, error) || json_error_in_file(path, error);
    cJSON_Delete(json);
    return ok;
}

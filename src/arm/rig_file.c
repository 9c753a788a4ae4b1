/* The rig file. Reading takes the file's shape; rig_check.c judges its values. */
#include <string.h>

#include "arm/mount.h"
#include "os/json_file.h"

enum { RIG_VERSION = 1 };

#define KEYS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* For an arm of the built-in length. */
static const ArmView default_view = {.shoulder_cm = {-5, 19, -24},
                                     .depth_scale = 0.45,
                                     .jack_depth_scale = 1,
                                     .wall_cm = 34,
                                     .near_cm = 10,
                                     .fov_deg = 72,
                                     .aspect = {16, 9}};

static const Field box_fields[] = {
    {FIELD_OF(ArmBox, centre_cm), JSON_REQUIRED}, {FIELD_OF(ArmBox, half_cm), JSON_REQUIRED}, {0}};

static const Field palm_piece_fields[] = {{FIELD_OF(ArmPalmPiece, from), JSON_REQUIRED},
                                          {FIELD_OF(ArmPalmPiece, to), JSON_REQUIRED},
                                          {0}};

static const Field effector_fields[] = {
    {FIELD_AT("pivot", ArmRig, effector_cm[ARM_PIVOT], FIELD_NUMBERS)},
    {FIELD_AT("palm", ArmRig, effector_cm[ARM_PALM], FIELD_NUMBERS), JSON_REQUIRED},
    {FIELD_AT("fingertip", ArmRig, effector_cm[ARM_FINGERTIP], FIELD_NUMBERS), JSON_REQUIRED},
    {0},
};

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

static bool read_object(const cJSON *parent, const char *key, JsonNeed need, const Field *fields,
                        void *record, Error *error)
{
    const cJSON *json = NULL;
    return json_read_object(parent, key, need, &json, error) &&
           (!json || fields_read_strictly(json, fields, record, error) ||
            error_at(error, "%s", key));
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
    *part = (ArmPart){.parent = -1, .rest = quat_identity(), .axis = {1, 0, 0}};
    const cJSON *parent = json_get(json, "parent");
    bool hinged = id >= ARM_FOREARM && id != ARM_ROD;
    int finger = finger_ended_by(id);
    const Field joint[] = {
        {FIELD_OF(ArmPart, offset_cm), id < ARM_FOREARM ? JSON_OPTIONAL : JSON_REQUIRED},
        {FIELD_OF(ArmPart, rest)},
        {FIELD_OF(ArmPart, axis), hinged ? JSON_REQUIRED : JSON_OPTIONAL},
        {0}};
    if (!check_part_keys(json, id, error) ||
        (parent && !cJSON_IsNull(parent) &&
         !read_name(json, "parent", "part", arm_part_names, ARM_PART_COUNT, &part->parent,
                    error)) ||
        !fields_read(json, joint, part, error) ||
        (id != ARM_ROOT &&
         !read_object(json, "box", JSON_REQUIRED, box_fields, &part->box, error)) ||
        (is_phalanx(id) &&
         !json_read_number(json, "curl_deg", JSON_REQUIRED, &part->curl_deg, error)) ||
        (finger >= 0 &&
         !json_read_number(json, "tip_cm", JSON_REQUIRED, &rig->tip_cm[finger], error)))
        return false;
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

static bool read_recipes(const cJSON *json, ArmRecipe *recipes, Error *error)
{
    const char *keys[ARM_RECIPE_COUNT + 1] = {0};
    memcpy(keys, arm_pose_names, ARM_RECIPE_COUNT * sizeof *keys);
    bool ok = json_check_keys(json, keys, error);
    for (int i = 0; ok && i < ARM_RECIPE_COUNT; i++)
        ok = read_object(json, keys[i], JSON_REQUIRED, arm_recipe_fields, &recipes[i], error);
    return ok;
}

static bool read_palm(const cJSON *pieces, ArmRig *rig, Error *error)
{
    const cJSON *json;
    cJSON_ArrayForEach (json, pieces) {
        if (rig->palm_piece_count == ARM_MAX_PALM_PIECES)
            return error_set(error, "has too many pieces; give at most %d", ARM_MAX_PALM_PIECES);
        if (!fields_read_strictly(json, palm_piece_fields, &rig->palm_pieces[rig->palm_piece_count],
                                  error))
            return error_at(error, "item %d", rig->palm_piece_count);
        rig->palm_piece_count++;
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
    ArmRig read = {.limits = {180, {0, 180}, {-180, 180}, {-180, 180}}};
    const cJSON *parts = NULL, *recipes = NULL, *palm = NULL;
    if (!read_heading(json, &read, error) ||
        !json_read_array(json, "parts", JSON_REQUIRED, &parts, error) ||
        !read_object(json, "effectors_cm", JSON_REQUIRED, effector_fields, &read, error) ||
        !read_object(json, "limits", JSON_OPTIONAL, arm_limits_fields, &read.limits, error) ||
        !json_read_object(json, "recipes", JSON_REQUIRED, &recipes, error) ||
        !json_read_number(json, "rod_stroke_cm", JSON_REQUIRED, &read.rod_stroke_cm, error) ||
        !(read_parts(parts, &read, error) || error_at(error, "parts")) ||
        !(read_recipes(recipes, read.recipes, error) || error_at(error, "recipes")))
        return false;
    read.recipe_arm_cm = arm_length_cm(&read);
    read.view = arm_view_scaled(default_view, arm_scene_scale(&read));
    if (!json_read_number(json, "recipe_arm_cm", JSON_OPTIONAL, &read.recipe_arm_cm, error) ||
        !read_object(json, "view", JSON_OPTIONAL, arm_view_fields, &read.view, error) ||
        !json_read_array(json, "palm_shape", JSON_OPTIONAL, &palm, error) ||
        !(read_palm(palm, &read, error) || error_at(error, "palm_shape")) ||
        !arm_rig_check(&read, error))
        return false;
    *rig = read;
    return true;
}

static void add_part(cJSON *json, const ArmRig *rig, int id)
{
    const ArmPart *part = &rig->parts[id];
    json_add_string(json, "name", arm_part_names[id]);
    json_add_string(json, "parent", part->parent < 0 ? NULL : arm_part_names[part->parent]);
    json_add_vec3(json, "offset_cm", part->offset_cm);
    json_add_numbers(json, "rest",
                     (double[]){part->rest.x, part->rest.y, part->rest.z, part->rest.w}, 4);
    json_add_vec3(json, "axis", part->axis);
    if (is_phalanx(id))
        cJSON_AddNumberToObject(json, "curl_deg", part->curl_deg);
    if (finger_ended_by(id) >= 0)
        cJSON_AddNumberToObject(json, "tip_cm", rig->tip_cm[finger_ended_by(id)]);
    if (id != ARM_ROOT)
        fields_add(cJSON_AddObjectToObject(json, "box"), box_fields, &part->box);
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
    fields_add(cJSON_AddObjectToObject(json, "effectors_cm"), effector_fields, rig);
    fields_add(cJSON_AddObjectToObject(json, "limits"), arm_limits_fields, &rig->limits);
    cJSON_AddNumberToObject(json, "rod_stroke_cm", rig->rod_stroke_cm);
    cJSON_AddNumberToObject(json, "recipe_arm_cm", rig->recipe_arm_cm);
    cJSON *recipes = cJSON_AddObjectToObject(json, "recipes");
    for (int i = 0; i < ARM_RECIPE_COUNT; i++)
        fields_add(cJSON_AddObjectToObject(recipes, arm_pose_names[i]), arm_recipe_fields,
                   &rig->recipes[i]);
    cJSON *pieces = cJSON_AddArrayToObject(json, "palm_shape");
    for (int i = 0; i < rig->palm_piece_count; i++)
        fields_add(json_append_object(pieces), palm_piece_fields, &rig->palm_pieces[i]);
    fields_add(cJSON_AddObjectToObject(json, "view"), arm_view_fields, &rig->view);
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

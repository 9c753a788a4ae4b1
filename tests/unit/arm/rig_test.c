#include <criterion/criterion.h>
#include <string.h>

#include "base/embedded.h"
#include "base/memory.h"
#include "tests/unit/arm/reach_judge.h"

static bool parse_rig(const char *text, ArmRig *rig, Error *error)
{
    cJSON *json = json_parse(text, strlen(text), error);
    cr_assert_not_null(json, "%s", error->message);
    bool ok = arm_rig_from_json(json, rig, error);
    cJSON_Delete(json);
    return ok;
}

Test(arm_rig, any_rig_reads_back_exactly)
{
    ArmRig model = arm_rig_default();
    for (int i = 0; i < 20; i++) {
        Random random = random_stream(3, i);
        ArmRig rig = draw_rig(&random, &model), read;
        Error error;
        cJSON *json = arm_rig_to_json(&rig);
        char *text = json_print(json, JSON_PRETTY);
        cr_assert(parse_rig(text, &read, &error), "%s", error.message);
        cJSON *again = arm_rig_to_json(&read);
        char *text_again = json_print(again, JSON_PRETTY);
        cr_assert_str_eq(text, text_again);
        cr_assert_arr_eq(&read.limits, &rig.limits, sizeof rig.limits);
        cr_assert_eq(arm_lower_cm(&read), arm_lower_cm(&rig));
        free(text);
        free(text_again);
        cJSON_Delete(json);
        cJSON_Delete(again);
    }
}

Test(arm_rig, a_fault_is_named_by_its_field)
{
    static const struct {
        const char *good, *bad, *message;
    } faults[] = {
        {"rigproof-rig", "gltf", "format: "},
        {"\"version\": 1", "\"version\": 2", "version: 2 is newer"},
        {"\"right\"", "\"rihgt\"", "side: unknown side"},
        {"[30, 0, 0]", "[0, 0, 0]", "parts: forearm: offset_cm: "},
        {"[30, 0, 0]", "[30, 1, 0]", "parts: forearm: offset_cm: "},
        {"[0, -1, 0]", "[0, 0, 0]", "parts: forearm: axis: "},
        {"\"parent\": \"upper_arm\"", "\"parent\": \"hand\"", "parts: forearm: parent: "},
        {"{\"name\": \"root\", \"parent\": null},", "", "parts: root: is missing"},
        {"\"name\": \"ring_2\"", "\"name\": \"ring_1\"", "parts: ring_1: is given twice"},
        {"[15, 3.6, 3.6]", "[15, -1, 3.6]", "parts: upper_arm: box: half_cm: "},
        {"[-40, 70]", "[70, -40]", "limits: wrist_flex_deg: [70, -40] is reversed"},
        {"shoulder_cone_deg", "shoulder_cone", "shoulder_cone_deg"},
        {"[0.2, 0.3,", "[2, 0.3,", "recipes: hidden: finger_curl: "},
        {"[0, 0.13, 0]", "[0, 1.3, 0]", "palm_shape: item 0: is not a piece"},
        {"{\"from\": [0, 0, 0], ", "{", "palm_shape: item 1: "},
        {"\"fov_deg\": 72", "\"fov_deg\": 180", "view: fov_deg: 180 is out of range"},
        {"\"depth_scale\": 0.45", "\"depth_scale\": 0", "view: depth_scale: "},
        {"\"near_cm\": 10", "\"near_cm\": 40", "view: near_cm: 40 leaves no room"},
        {"[16, 9]", "[16, 0]", "view: aspect: "},
        {"wall_cm", "wall", "view: unknown key 'wall'"},
    };
    const char *good = embedded_text("fixtures/rigs/default.json");
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        const char *place = strstr(good, faults[i].good);
        cr_assert_not_null(place, "%s", faults[i].good);
        char *text = text_format("%.*s%s%s", (int)(place - good), good, faults[i].bad,
                                 place + strlen(faults[i].good));
        ArmRig rig;
        Error error;
        cr_assert_not(parse_rig(text, &rig, &error), "%s", faults[i].bad);
        cr_assert_not_null(strstr(error.message, faults[i].message), "%s", error.message);
        free(text);
    }
}

Test(arm_rig, a_missing_limit_is_no_limit)
{
    ArmRig rig = arm_rig_default();
    Error error;
    cJSON *json = arm_rig_to_json(&rig);
    cJSON_DeleteItemFromObject(json_get(json, "limits"), "shoulder_cone_deg");
    cr_assert(arm_rig_from_json(json, &rig, &error));
    cr_assert(is_legal(&rig, &(ArmPose){180}));
    cJSON_Delete(json);
}

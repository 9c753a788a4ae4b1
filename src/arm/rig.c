#include "arm/rig.h"

#include <assert.h>
#include <string.h>

#include "arm/mount.h"
#include "base/embedded.h"

const char *const arm_side_names[2] = {"right", "left"};
const char *const arm_finger_names[ARM_FINGER_COUNT] = {"thumb", "index", "middle", "ring",
                                                        "little"};
const char *const arm_part_names[ARM_PART_COUNT] = {
    "root",    "upper_arm", "forearm", "wrist",    "hand",     "thumb_1",  "thumb_2",
    "thumb_3", "index_1",   "index_2", "index_3",  "middle_1", "middle_2", "middle_3",
    "ring_1",  "ring_2",    "ring_3",  "little_1", "little_2", "little_3", "rod"};
const char *const arm_effector_names[ARM_EFFECTOR_COUNT] = {"pivot", "palm", "fingertip"};
const char *const arm_pose_names[ARM_POSE_NAME_COUNT] = {"hidden", "idle", "reach",     "grip",
                                                         "point",  "plug", "hold_tool", "zero"};

bool arm_name_find(const char *word, const char *what, const char *const *names, int count,
                   int *index, Error *error)
{
    Suggestion suggestion = {word};
    for (int i = 0; i < count; i++) {
        if (text_equal(word, names[i])) {
            *index = i;
            return true;
        }
        suggestion_offer(&suggestion, names[i]);
    }
    Text known = {0};
    for (int i = 0; i < count; i++)
        text_addf(&known, "%s%s", i ? ", " : "", names[i]);
    error_write(error, "unknown %s '%s' (one of %s)", what, word, text_string(&known));
    text_free(&known);
    suggestion_explain(&suggestion, error);
    return false;
}

ArmRig arm_rig_default(void)
{
    const char *text = embedded_text("fixtures/rigs/default.json");
    Error error;
    ArmRig rig;
    cJSON *json = json_parse(text, strlen(text), &error);
    bool is_sound = json && arm_rig_from_json(json, &rig, &error);
    assert(is_sound);
    cJSON_Delete(json);
    return rig;
}

/* Lengths follow the part's own segment, and thicknesses the hand, to stay clear of it. */
static Vec3 stretched(Vec3 v, double along, double across)
{
    return vec3(v.x * along, v.y * across, v.z * across);
}

ArmView arm_view_scaled(ArmView view, double factor)
{
    view.shoulder_cm = vec3_scale(view.shoulder_cm, factor);
    view.wall_cm *= factor;
    view.near_cm *= factor;
    return view;
}

ArmRig arm_rig_resized(const ArmRig *model, ArmMeasurements size)
{
    ArmRig rig = *model;
    double lower = size.lower_cm / arm_lower_cm(model);
    double hand = size.hand_cm / vec3_length(model->effector_cm[ARM_FINGERTIP]);
    double along[ARM_PART_COUNT];
    for (int i = 0; i < ARM_PART_COUNT; i++)
        along[i] = hand;
    along[ARM_UPPER_ARM] = size.upper_cm / arm_upper_cm(model);
    along[ARM_FOREARM] = along[ARM_WRIST] = along[ARM_ROD] = lower;

    for (int i = ARM_UPPER_ARM; i < ARM_PART_COUNT; i++) {
        ArmPart *part = &rig.parts[i];
        part->offset_cm = stretched(part->offset_cm, along[part->parent], hand);
        part->box.centre_cm = stretched(part->box.centre_cm, along[i], hand);
        part->box.half_cm = stretched(part->box.half_cm, along[i], hand);
    }
    for (int i = 0; i < ARM_FINGER_COUNT; i++)
        rig.tip_cm[i] *= hand;
    for (int i = 0; i < ARM_EFFECTOR_COUNT; i++)
        rig.effector_cm[i] = vec3_scale(rig.effector_cm[i], hand);
    rig.rod_stroke_cm *= lower;
    rig.view = arm_view_scaled(model->view, arm_scene_scale(&rig) / arm_scene_scale(model));
    return rig;
}

/* The solver's side of the protocol, answered by the built-in core. */
#include "arm/json_vector.h"
#include "base/memory.h"
#include "solver/protocol.h"
#include "solver/protocol_json.h"

/* Each operation adds the members of its answer, and adds nothing if it fails. */
typedef bool Serve(Subject *core, const cJSON *request, Text *answer, Error *error);

static void add_joints(Text *answer, const Subject *core, const ArmPose *pose)
{
    wire_add_joints(answer, "\"joints\":", &core->rig, pose,
                    wire_has_shift(pose->shoulder_shift_cm));
}

static bool read_pose(const cJSON *object, const char *key, ArmPose *pose, Error *error)
{
    const cJSON *joints = NULL;
    return json_read_object(object, key, JSON_REQUIRED, &joints, error) &&
           (arm_pose_from_json(joints, pose, error) || error_at(error, "%s", key));
}

/* Leaves `index` as it was when the key is absent. */
static bool read_name(const cJSON *object, const char *key, const char *const *names, int count,
                      int *index, Error *error)
{
    const char *word = NULL;
    return json_read_string(object, key, JSON_OPTIONAL, &word, error) &&
           (!word || arm_name_find(word, key, names, count, index, error));
}

static bool serve_hello(Subject *core, const cJSON *request, Text *answer, Error *error)
{
    int64_t version = PROTOCOL_VERSION;
    const cJSON *json = json_get(request, "rig");
    ArmRig rig = arm_rig_default();
    if (!json_read_integer(request, "version", JSON_OPTIONAL, 1, PROTOCOL_VERSION, &version, error))
        return false;
    if (json && !arm_rig_from_json(json, &rig, error))
        return error_at(error, "rig");
    core->rig = rig;
    text_add(answer, "\"name\":\"rigproof\",\"version\":\"" RIGPROOF_VERSION "\",\"ops\":"
                     "[\"reach\",\"forward\",\"blend\",\"retarget\",\"recipe\",\"named_pose\","
                     "\"jack\"],\"shoulder_shift\":true");
    return true;
}

static bool read_orientation(const cJSON *json, Quat *orientation, Error *error)
{
    double q[4];
    if (!json_read_numbers(json, "orientation", JSON_REQUIRED, q, 4, error))
        return false;
    *orientation = quat_from(q);
    return q[0] != 0 || q[1] != 0 || q[2] != 0 || q[3] != 0 ||
           error_set(error, "orientation: is all zeros; give a quaternion [x, y, z, w]");
}

static bool read_reach(const cJSON *json, ReachRequest *request, Error *error)
{
    int effector = ARM_FINGERTIP;
    const cJSON *orientation = json_get(json, "orientation");
    *request = (ReachRequest){.has_orientation = orientation && !cJSON_IsNull(orientation),
                              .orientation = quat_identity()};
    if (!read_name(json, "effector", arm_effector_names, ARM_EFFECTOR_COUNT, &effector, error) ||
        !arm_read_vector(json, "target_cm", JSON_REQUIRED, &request->target_cm, error) ||
        !arm_read_vector(json, "shoulder_shift_cm", JSON_OPTIONAL, &request->shoulder_shift_cm,
                         error))
        return false;
    request->effector = (ArmEffector)effector;
    return !request->has_orientation || read_orientation(json, &request->orientation, error);
}

static bool serve_reach(Subject *core, const cJSON *json, Text *answer, Error *error)
{
    ReachRequest request;
    ReachAnswer found;
    if (!read_reach(json, &request, error) ||
        !core->operations->reach(core, &request, &found, error))
        return false;
    add_joints(answer, core, &found.pose);
    text_add(answer, found.reachable ? ",\"reachable\":true" : ",\"reachable\":false");
    text_add(answer, found.limited ? ",\"limited\":true" : ",\"limited\":false");
    wire_add_number(answer, ",\"error_cm\":", found.error_cm);
    if (request.has_orientation) {
        wire_add_number(answer, ",\"hand_dir_error_deg\":", found.hand_dir_error_deg);
        wire_add_number(answer, ",\"twist_error_deg\":", found.twist_error_deg);
    }
    wire_add_vector(answer, ",\"elbow_cm\":", found.elbow_cm);
    wire_add_vector(answer, ",\"hand_cm\":", found.hand_cm);
    return true;
}

static bool serve_forward(Subject *core, const cJSON *request, Text *answer, Error *error)
{
    int side = (int)core->rig.side;
    ArmPose pose;
    ArmPlacement placement;
    if (!read_name(request, "side", arm_side_names, 2, &side, error) ||
        !read_pose(request, "joints", &pose, error) ||
        !core->operations->forward(core, (ArmSide)side, &pose, &placement, error))
        return false;
    for (int i = 0; i < ARM_PART_COUNT; i++) {
        text_add(answer, i ? "}," : "\"parts\":[");
        wire_add_vector(answer, "{\"origin_cm\":", placement.parts[i].origin_cm);
        wire_add_rotation(answer, ",\"rotation\":", placement.parts[i].rotation);
    }
    for (int i = 0; i < ARM_FINGER_COUNT; i++)
        wire_add_vector(answer, i ? "," : "}],\"tips_cm\":[", placement.tip_cm[i]);
    text_add(answer, "]");
    return true;
}

static bool read_goal(const cJSON *json, ArmPose *to, double *duration_s, Error *error)
{
    return read_pose(json, "to", to, error) &&
           json_read_number(json, "duration_s", JSON_REQUIRED, duration_s, error) &&
           (*duration_s >= 0 || error_set(error, "duration_s: must not be negative"));
}

static bool read_retarget(const cJSON *json, BlendRequest *request, Error *error)
{
    int64_t after = 0;
    bool ok = json_read_integer(json, "after_steps", JSON_REQUIRED, 0, request->step_count, &after,
                                error) &&
              read_goal(json, &request->retarget_to, &request->retarget_duration_s, error);
    request->retargets = true;
    request->retarget_after = (int)after;
    return ok || error_at(error, "retarget");
}

static bool read_steps(const cJSON *json, double *steps_s, int count, Error *error)
{
    if (!json_read_numbers(json, "steps_s", JSON_REQUIRED, steps_s, (size_t)count, error))
        return false;
    for (int i = 0; i < count; i++)
        if (steps_s[i] < 0)
            return error_set(error, "steps_s: item %d must not be negative", i);
    return true;
}

static bool serve_blend(Subject *core, const cJSON *json, Text *answer, Error *error)
{
    int count = cJSON_GetArraySize(json_get(json, "steps_s"));
    double *steps_s = NEW(double, (size_t)count + 1);
    BlendRequest request = {.steps_s = steps_s, .step_count = count};
    const cJSON *retarget = json_get(json, "retarget");
    ArmPose pose;
    bool ok = read_pose(json, "from", &request.from, error) &&
              read_goal(json, &request.to, &request.duration_s, error) &&
              read_steps(json, steps_s, count, error) &&
              (!retarget || read_retarget(retarget, &request, error)) &&
              core->operations->blend(core, &request, &pose, error);
    free(steps_s);
    if (ok)
        add_joints(answer, core, &pose);
    return ok;
}

static bool serve_recipe(Subject *core, const cJSON *json, Text *answer, Error *error)
{
    ArmRecipe recipe = {0};
    ArmPose pose;
    if (!arm_read_vector(json, "pivot_cm", JSON_REQUIRED, &recipe.pivot_cm, error) ||
        !json_read_number(json, "elbow_out_deg", JSON_OPTIONAL, &recipe.elbow_out_deg, error) ||
        !json_read_number(json, "wrist_roll_deg", JSON_OPTIONAL, &recipe.wrist_roll_deg, error) ||
        !json_read_number(json, "wrist_flex_deg", JSON_OPTIONAL, &recipe.wrist_flex_deg, error) ||
        !json_read_numbers(json, "finger_curl", JSON_OPTIONAL, recipe.finger_curl, ARM_FINGER_COUNT,
                           error) ||
        !arm_read_vector(json, "shoulder_shift_cm", JSON_OPTIONAL, &recipe.shoulder_shift_cm,
                         error) ||
        !core->operations->recipe(core, &recipe, &pose, error))
        return false;
    add_joints(answer, core, &pose);
    return true;
}

static bool serve_named_pose(Subject *core, const cJSON *request, Text *answer, Error *error)
{
    const char *name = NULL;
    ArmPose pose;
    if (!json_read_string(request, "name", JSON_REQUIRED, &name, error) ||
        !core->operations->named_pose(core, name, &pose, error))
        return false;
    add_joints(answer, core, &pose);
    return true;
}

static bool serve_jack(Subject *core, const cJSON *json, Text *answer, Error *error)
{
    int side = (int)core->rig.side;
    JackRequest request = {.standoff_cm = jack_standoff_cm(&core->rig)};
    double time_s = 0;
    JackState state;
    if (!read_name(json, "side", arm_side_names, 2, &side, error) ||
        !read_pose(json, "from", &request.from, error) ||
        !read_pose(json, "home", &request.home, error) ||
        !arm_read_vector(json, "socket_cm", JSON_REQUIRED, &request.socket.position_cm, error) ||
        !read_orientation(json, &request.socket.orientation, error) ||
        !json_read_number(json, "standoff_cm", JSON_OPTIONAL, &request.standoff_cm, error) ||
        !(request.standoff_cm >= 0 || error_set(error, "standoff_cm: must not be negative")) ||
        !json_read_number(json, "time_s", JSON_REQUIRED, &time_s, error) ||
        !core->operations->jack(core, (ArmSide)side, &request, time_s, &state, error))
        return false;
    add_joints(answer, core, &state.pose);
    text_addf(answer, ",\"phase\":\"%s\",\"reachable\":%s", jack_phase_names[state.phase],
              state.reachable ? "true" : "false");
    wire_add_number(answer, ",\"error_cm\":", state.reach_error_cm);
    return true;
}

static bool serve(Subject *core, const cJSON *request, Text *answer, Error *error)
{
    static const struct {
        const char *op;
        Serve *serve;
    } ops[] = {{"reach", serve_reach},   {"forward", serve_forward},       {"blend", serve_blend},
               {"recipe", serve_recipe}, {"named_pose", serve_named_pose}, {"jack", serve_jack},
               {"hello", serve_hello}};
    Suggestion suggestion = {0};
    if (!json_read_string(request, "op", JSON_REQUIRED, &suggestion.word, error))
        return false;
    for (size_t i = 0; i < COUNT_OF(ops); i++)
        if (text_equal(suggestion.word, ops[i].op))
            return ops[i].serve(core, request, answer, error);
    for (size_t i = 0; i < COUNT_OF(ops); i++)
        suggestion_offer(&suggestion, ops[i].op);
    error_write(error, "unknown op '%s'", suggestion.word);
    return suggestion_explain(&suggestion, error);
}

void protocol_serve(Subject *core, Line request, Text *answer)
{
    Error error;
    cJSON *json = wire_parse(request.text, request.length, &error);
    text_add(answer, "{");
    if (!json || !serve(core, json, answer, &error)) {
        text_add(answer, "\"error\":");
        json_add_text(answer, &(cJSON){.type = cJSON_String, .valuestring = error.message},
                      JSON_COMPACT);
    }
    const cJSON *id = json_get(json, "id");
    if (id) {
        text_add(answer, ",\"id\":");
        json_add_text(answer, id, JSON_COMPACT);
    }
    text_add(answer, "}\n");
    cJSON_Delete(json);
}

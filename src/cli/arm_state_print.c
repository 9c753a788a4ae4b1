#include "cli/arm_state.h"
#include "cli/output.h"
#include "suites/arm/judge.h"

static const char *pose_name(const ArmController *arm)
{
    return arm->custom ? "custom" : arm_pose_names[arm->named];
}

static Vec3 shoulder_world_m(const ArmController *arm)
{
    ArmFrame root = arm_local_frame(&arm->rig, &arm->pose, ARM_ROOT);
    return arm_point_to_world_m(&arm->mount, root.origin_cm);
}

static double target_pose_distance_deg(const ArmController *arm)
{
    return arm_blend_is_active(&arm->blend)
               ? judge_pose_gap_deg(&arm->rig, &arm->pose, &arm->blend.to)
               : 0;
}

static Vec3 target_arm_m(const ArmState *state)
{
    return vec3_scale(state->request.target_cm, 0.01);
}

/* Without a target the keys are still there, as null. */
static void add_reach(cJSON *json, const ArmState *state)
{
    const ReachResult *reach = &state->reach;
    cJSON *object = cJSON_AddObjectToObject(json, "reach");
    json_add_string(object, "source", state->reach_source);
    if (state->reach_source)
        json_add_vec3(object, "target_arm_m", target_arm_m(state));
    else
        cJSON_AddNullToObject(object, "target_arm_m");
    const struct {
        const char *key;
        double value;
        bool is_flag;
    } fields[] = {{"error_cm", reach->error_cm},
                  {"reachable", reach->reachable, true},
                  {"limited", reach->limited, true},
                  {"distance_cm", reach->distance_cm},
                  {"max_reach_cm", reach->max_reach_cm},
                  {"hand_dir_error_deg", reach->hand_dir_error_deg},
                  {"twist_error_deg", reach->twist_error_deg}};
    for (size_t i = 0; i < sizeof fields / sizeof *fields; i++)
        cJSON_AddItemToObject(object, fields[i].key,
                              !state->reach_source ? cJSON_CreateNull()
                              : fields[i].is_flag  ? cJSON_CreateBool(fields[i].value != 0)
                                                   : cJSON_CreateNumber(fields[i].value));
    cJSON_AddNumberToObject(object, "tolerance_cm", REACH_TOLERANCE_CM);
}

cJSON *arm_state_to_json(const ArmState *state)
{
    const ArmController *arm = &state->arm;
    cJSON *json = cJSON_CreateObject();
    json_add_string(json, "pose", pose_name(arm));
    json_add_string(json, "side", arm_side_names[arm->rig.side]);
    json_add_vec3(json, "fingertip_world_m", arm_controller_effector_world_m(arm, ARM_FINGERTIP));
    json_add_vec3(json, "shoulder_world_m", shoulder_world_m(arm));
    cJSON *effectors = cJSON_AddObjectToObject(json, "effectors_cm");
    for (int i = 0; i < ARM_EFFECTOR_COUNT; i++)
        json_add_vec3(effectors, arm_effector_names[i],
                      arm_effector_cm(&arm->rig, &arm->pose, (ArmEffector)i));

    cJSON *blend = cJSON_AddObjectToObject(json, "blend");
    cJSON_AddBoolToObject(blend, "blending", arm_blend_is_active(&arm->blend));
    cJSON_AddNumberToObject(blend, "progress", arm_blend_progress(&arm->blend));
    cJSON_AddNumberToObject(blend, "weight", arm_blend_weight(&arm->blend));
    cJSON_AddNumberToObject(json, "target_pose_distance", target_pose_distance_deg(arm));
    cJSON_AddItemToObject(json, "joints", arm_pose_to_json(&arm->rig, &arm->pose));
    add_reach(json, state);

    const JackState *now = &arm->jack.state;
    cJSON *jack = cJSON_AddObjectToObject(json, "jack");
    cJSON_AddBoolToObject(jack, "active", arm->jack.active);
    json_add_string(jack, "phase", state->has_port ? jack_phase_names[now->phase] : "none");
    cJSON_AddNumberToObject(jack, "time_s", arm->jack.time_s);
    cJSON_AddBoolToObject(jack, "feeding", arm->jack.active && now->phase == JACK_FEED);
    cJSON_AddBoolToObject(jack, "aborted", state->aborted);
    cJSON_AddNumberToObject(jack, "reach_error_cm", arm->jack.active ? now->reach_error_cm : 0);
    return json;
}

/* So that rounding never prints as -0.00. */
static double shown(double value)
{
    return fabs(value) < 5e-3 ? 0 : value;
}

static void add_outcome(const ArmState *state, Text *text)
{
    const ReachResult *reach = &state->reach;
    if (reach->reachable)
        text_addf(text, "reached, %.2g cm off", reach->error_cm);
    else
        text_addf(text, "unreachable, %.*g cm %s", reach->error_cm < 100 ? 4 : 5, reach->error_cm,
                  reach->distance_cm > reach->max_reach_cm ? "short" : "off");
    if (worse(reach->hand_dir_error_deg, reach->twist_error_deg) > REACH_TOLERANCE_DEG)
        text_addf(text, "; direction %.1f and twist %.1f degrees off", reach->hand_dir_error_deg,
                  reach->twist_error_deg);
    else if (reach->reachable && reach->limited)
        text_add(text, "; a limit held a joint");
}

void arm_state_caption(const ArmState *state, Text *caption)
{
    const ArmController *arm = &state->arm;
    text_addf(caption, "%s arm, ", arm_side_names[arm->rig.side]);
    if (state->has_port)
        text_addf(caption, "jack-in %sat %.2f s (%s)", state->aborted ? "aborted " : "",
                  arm->jack.time_s, jack_phase_names[arm->jack.state.phase]);
    else
        text_addf(caption, "%s pose", pose_name(arm));
    if (arm_blend_is_active(&arm->blend))
        text_addf(caption, ", %.0f%% of the way %s", 100 * arm_blend_weight(&arm->blend),
                  state->aborted ? "back" : "there");
    if (state->reach_source && !state->aborted) {
        text_add(caption, state->has_port ? ": socket " : ": target ");
        add_outcome(state, caption);
    }
}

void arm_state_say(const ArmState *state)
{
    const ArmController *arm = &state->arm;
    const ArmPose *pose = &arm->pose;
    Text caption = {0};
    arm_state_caption(state, &caption);
    say("%s\n\n", caption.data);
    text_free(&caption);
    say("shoulder   yaw %.2f°, pitch %.2f°, roll %.2f°\n", shown(pose->shoulder_yaw_deg),
        shown(pose->shoulder_pitch_deg), shown(pose->shoulder_roll_deg));
    say("elbow      flex %.2f°, rod %.2f cm\n", shown(pose->elbow_flex_deg),
        shown(arm_rod_slide_cm(&arm->rig, pose)));
    say("wrist      roll %.2f°, flex %.2f°\n", shown(pose->wrist_roll_deg),
        shown(pose->wrist_flex_deg));
    say("curls      ");
    for (int i = 0; i < ARM_FINGER_COUNT; i++)
        say("%s %.2f%s", arm_finger_names[i], shown(pose->finger_curl[i]),
            i + 1 < ARM_FINGER_COUNT ? ", " : "\n");
    for (int i = 0; i < ARM_EFFECTOR_COUNT; i++) {
        Vec3 cm = arm_effector_cm(&arm->rig, pose, (ArmEffector)i);
        Vec3 m = arm_point_to_world_m(&arm->mount, cm);
        say("%-10s (%.2f, %.2f, %.2f) cm; in the world (%.4f, %.4f, %.4f) m\n",
            arm_effector_names[i], shown(cm.x), shown(cm.y), shown(cm.z), shown(100 * m.x) / 100,
            shown(100 * m.y) / 100, shown(100 * m.z) / 100);
    }
    say("blend      %.2f° from the target pose\n", target_pose_distance_deg(arm));
    if (!state->reach_source)
        return;
    Vec3 m = target_arm_m(state);
    say("target     %.5g cm from the shoulder; the %s gets to %.5g cm\n", state->reach.distance_cm,
        arm_effector_names[state->request.effector], state->reach.max_reach_cm);
    say("source     %s, for (%.4f, %.4f, %.4f) m in arm space\n", state->reach_source,
        shown(100 * m.x) / 100, shown(100 * m.y) / 100, shown(100 * m.z) / 100);
}

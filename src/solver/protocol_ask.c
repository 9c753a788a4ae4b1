/* A subject's operations, as requests to a solver and the reading of its answers. */
#include "arm/blend.h"
#include "solver/protocol.h"
#include "solver/protocol_json.h"

static Text *begin_request(Text *line, const char *op)
{
    line->length = 0;
    text_add(line, "{\"op\":\"");
    text_add(line, op);
    text_add(line, "\"");
    return line;
}

static void lose_step(Remote *remote)
{
    if (remote->lose_step)
        remote->lose_step(remote);
}

static cJSON *exchange_for_object(Remote *remote, Line *line, Error *error)
{
    if (!remote->exchange(remote, line, error))
        return NULL;
    cJSON *answer = wire_parse(line->text, line->length, error);
    if (!answer) {
        error_write(error, "%s; write each answer as one line on stdout, and logs on stderr",
                    error->message);
        lose_step(remote);
        return NULL;
    }
    const char *refusal = json_string_or(answer, "error", "");
    if (!*refusal)
        return answer;
    error_write(error, "it answered with an error: %.300s", refusal);
    cJSON_Delete(answer);
    return NULL;
}

static cJSON *ask_for_line(Remote *remote, Line *line, Error *error)
{
    cJSON *answer = exchange_for_object(remote, line, error);
    if (remote->settle)
        remote->settle(remote, answer != NULL);
    return answer;
}

cJSON *remote_ask(Remote *remote, Error *error)
{
    Line line;
    return ask_for_line(remote, &line, error);
}

typedef bool ReadAnswer(const cJSON *json, void *result, Error *error);

static bool ask(Remote *remote, ReadAnswer *read, void *result, Error *error)
{
    Line line;
    cJSON *json = ask_for_line(remote, &line, error);
    if (!json)
        return false;
    bool ok = read(json, result, error);
    cJSON_Delete(json);
    if (!ok) {
        error_prepend(error, "in the line '%s'", wire_excerpt(line.text, line.length).text);
        lose_step(remote);
    }
    return ok;
}

static bool read_pose(const cJSON *json, void *pose, Error *error)
{
    return wire_read_joints(json, pose, error);
}

void protocol_write_reach(Text *line, const ReachRequest *request)
{
    text_add(begin_request(line, "reach"), ",\"effector\":\"");
    text_add(line, arm_effector_names[request->effector]);
    wire_add_vector(line, "\",\"target_cm\":", request->target_cm);
    if (request->has_orientation)
        wire_add_rotation(line, ",\"orientation\":", request->orientation);
    if (wire_has_shift(request->shoulder_shift_cm))
        wire_add_vector(line, ",\"shoulder_shift_cm\":", request->shoulder_shift_cm);
    text_add(line, "}\n");
}

typedef struct ReachReading {
    unsigned fields, unseen;
    ReachAnswer *answer;
} ReachReading;

/* A key left out of easy answers would go unjudged just where it matters. */
static bool expect_absent(const cJSON *json, bool unseen, const char *key, Error *error)
{
    return !unseen || !json_get(json, key) ||
           error_set(error,
                     "%s: is here, but not in its answers to easy reaches; give it in every "
                     "answer, also when it is false or 0",
                     key);
}

static bool read_reach(const cJSON *json, void *result, Error *error)
{
    const ReachReading *reading = result;
    ReachAnswer *answer = reading->answer;
    unsigned lacks = ~reading->fields;
    return expect_absent(json, reading->unseen & SUBJECT_REACHABLE, "reachable", error) &&
           expect_absent(json, reading->unseen & SUBJECT_LIMITED, "limited", error) &&
           expect_absent(json, reading->unseen & SUBJECT_ERROR, "error_cm", error) &&
           expect_absent(json, reading->unseen & SUBJECT_ANGLE_ERRORS, "hand_dir_error_deg",
                         error) &&
           expect_absent(json, reading->unseen & SUBJECT_ANGLE_ERRORS, "twist_error_deg", error) &&
           ((lacks & SUBJECT_JOINTS) || wire_read_joints(json, &answer->pose, error)) &&
           ((lacks & SUBJECT_POINTS) ||
            (wire_read_vector(json, "elbow_cm", &answer->elbow_cm, error) &&
             wire_read_vector(json, "hand_cm", &answer->hand_cm, error))) &&
           ((lacks & SUBJECT_REACHABLE) ||
            json_read_bool(json, "reachable", JSON_REQUIRED, &answer->reachable, error)) &&
           ((lacks & SUBJECT_LIMITED) ||
            json_read_bool(json, "limited", JSON_REQUIRED, &answer->limited, error)) &&
           ((lacks & SUBJECT_ERROR) ||
            wire_read_number(json, "error_cm", &answer->error_cm, error)) &&
           ((lacks & SUBJECT_ANGLE_ERRORS) ||
            (wire_read_number(json, "hand_dir_error_deg", &answer->hand_dir_error_deg, error) &&
             wire_read_number(json, "twist_error_deg", &answer->twist_error_deg, error)));
}

bool remote_reach(Subject *subject, const ReachRequest *request, ReachAnswer *answer, Error *error)
{
    Remote *remote = subject->state;
    protocol_write_reach(&remote->request, request);
    *answer = (ReachAnswer){.pose.shoulder_shift_cm = request->shoulder_shift_cm};
    ReachReading reading = {subject->abilities, remote->unseen, answer};
    if (!request->has_orientation) {
        reading.fields &= ~(unsigned)SUBJECT_ANGLE_ERRORS;
        reading.unseen &= ~(unsigned)SUBJECT_ANGLE_ERRORS;
    }
    return ask(remote, read_reach, &reading, error);
}

static bool read_list(const cJSON *json, const char *key, int count, const cJSON **first,
                      Error *error)
{
    const cJSON *list = json_get(json, key);
    if (!list || !cJSON_IsArray(list) || cJSON_GetArraySize(list) != count)
        return error_set(error, "%s: must be an array of %d", key, count);
    *first = list->child;
    return true;
}

static bool read_placement(const cJSON *json, void *result, Error *error)
{
    ArmPlacement *placement = result;
    const cJSON *part, *tip;
    if (!read_list(json, "parts", ARM_PART_COUNT, &part, error) ||
        !read_list(json, "tips_cm", ARM_FINGER_COUNT, &tip, error))
        return false;
    for (int i = 0; part; i++, part = part->next)
        if (!wire_read_vector(part, "origin_cm", &placement->parts[i].origin_cm, error) ||
            !wire_read_rotation(part, "rotation", &placement->parts[i].rotation, error))
            return error_at(error, "parts: %s", arm_part_names[i]);
    for (int i = 0; tip; i++, tip = tip->next)
        if (!wire_to_vector(tip, &placement->tip_cm[i], error))
            return error_at(error, "tips_cm: %s", arm_finger_names[i]);
    return true;
}

bool remote_forward(Subject *subject, ArmSide side, const ArmPose *pose, ArmPlacement *placement,
                    Error *error)
{
    Remote *remote = subject->state;
    Text *line = begin_request(&remote->request, "forward");
    text_add(line, ",\"side\":\"");
    text_add(line, arm_side_names[side]);
    wire_add_joints(line, "\",\"joints\":", &subject->rig, pose,
                    wire_has_shift(pose->shoulder_shift_cm));
    text_add(line, "}\n");
    if (!ask(remote, read_placement, placement, error))
        return false;
    /* Boxes are the rig's data, so they are hung on the solver's parts rather than sent. */
    for (int i = 0; i < ARM_PART_COUNT; i++) {
        const ArmBox *box = &subject->rig.parts[i].box;
        ArmFrame frame = placement->parts[i];
        frame.origin_cm = arm_frame_point(&frame, arm_mirror_point(side, box->centre_cm));
        placement->boxes[i] = (ArmPlacedBox){frame, box->half_cm};
    }
    return true;
}

static Vec3 blended_shift_cm(const BlendRequest *request)
{
    ArmBlend blend = arm_blend_start(&request->from, &request->to, request->duration_s);
    for (int step = 0; step <= request->step_count; step++) {
        if (request->retargets && step == request->retarget_after)
            arm_blend_retarget(&blend, &request->retarget_to, request->retarget_duration_s);
        if (step < request->step_count)
            arm_blend_advance(&blend, request->steps_s[step]);
    }
    return arm_blend_pose(&blend).shoulder_shift_cm;
}

bool remote_blend(Subject *subject, const BlendRequest *request, ArmPose *pose, Error *error)
{
    Remote *remote = subject->state;
    const ArmRig *rig = &subject->rig;
    Text *line = begin_request(&remote->request, "blend");
    wire_add_joints(line, ",\"from\":", rig, &request->from, remote->blends_shift);
    wire_add_joints(line, ",\"to\":", rig, &request->to, remote->blends_shift);
    wire_add_number(line, ",\"duration_s\":", request->duration_s);
    wire_add_numbers(line, ",\"steps_s\":", request->steps_s, request->step_count);
    if (request->retargets) {
        wire_add_number(line, ",\"retarget\":{\"after_steps\":", request->retarget_after);
        wire_add_joints(line, ",\"to\":", rig, &request->retarget_to, remote->blends_shift);
        wire_add_number(line, ",\"duration_s\":", request->retarget_duration_s);
        text_add(line, "}");
    }
    text_add(line, "}\n");
    *pose = (ArmPose){0};
    if (!ask(remote, read_pose, pose, error))
        return false;
    /* A solver that was never told of the shift is not judged on it. */
    if (!remote->blends_shift)
        pose->shoulder_shift_cm = blended_shift_cm(request);
    return true;
}

bool remote_recipe(Subject *subject, const ArmRecipe *recipe, ArmPose *pose, Error *error)
{
    Remote *remote = subject->state;
    Text *line = begin_request(&remote->request, "recipe");
    wire_add_vector(line, ",\"pivot_cm\":", recipe->pivot_cm);
    wire_add_number(line, ",\"elbow_out_deg\":", recipe->elbow_out_deg);
    wire_add_number(line, ",\"wrist_roll_deg\":", recipe->wrist_roll_deg);
    wire_add_number(line, ",\"wrist_flex_deg\":", recipe->wrist_flex_deg);
    wire_add_numbers(line, ",\"finger_curl\":", recipe->finger_curl, ARM_FINGER_COUNT);
    if (wire_has_shift(recipe->shoulder_shift_cm))
        wire_add_vector(line, ",\"shoulder_shift_cm\":", recipe->shoulder_shift_cm);
    text_add(line, "}\n");
    *pose = (ArmPose){0};
    return ask(remote, read_pose, pose, error);
}

bool remote_named_pose(Subject *subject, const char *name, ArmPose *pose, Error *error)
{
    Remote *remote = subject->state;
    text_addf(begin_request(&remote->request, "named_pose"), ",\"name\":\"%s\"}\n", name);
    *pose = (ArmPose){0};
    return ask(remote, read_pose, pose, error);
}

static bool read_jack(const cJSON *json, void *result, Error *error)
{
    JackState *state = result;
    const char *word = NULL;
    int phase = 0;
    bool ok = wire_read_joints(json, &state->pose, error) &&
              json_read_string(json, "phase", JSON_REQUIRED, &word, error) &&
              arm_name_find(word, "phase", jack_phase_names, JACK_PHASE_COUNT, &phase, error) &&
              json_read_bool(json, "reachable", JSON_REQUIRED, &state->reachable, error) &&
              wire_read_number(json, "error_cm", &state->reach_error_cm, error);
    state->phase = (JackPhase)phase;
    return ok;
}

bool remote_jack(Subject *subject, ArmSide side, const JackRequest *request, double time_s,
                 JackState *state, Error *error)
{
    Remote *remote = subject->state;
    Text *line = begin_request(&remote->request, "jack");
    text_add(line, ",\"side\":\"");
    text_add(line, arm_side_names[side]);
    wire_add_joints(line, "\",\"from\":", &subject->rig, &request->from, false);
    wire_add_joints(line, ",\"home\":", &subject->rig, &request->home, false);
    wire_add_vector(line, ",\"socket_cm\":", request->socket.position_cm);
    wire_add_rotation(line, ",\"orientation\":", request->socket.orientation);
    wire_add_number(line, ",\"standoff_cm\":", request->standoff_cm);
    wire_add_number(line, ",\"time_s\":", time_s);
    text_add(line, "}\n");
    *state = (JackState){0};
    return ask(remote, read_jack, state, error);
}

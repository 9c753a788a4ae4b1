#include "solver/library_calls.h"

#include <stddef.h>
#include <string.h>

#include "base/memory.h"

/* Values that hold only doubles are copied whole. The public ones are frozen, so a change to ours
 * stops the build here. */
#define COPY(to, from)                                                                             \
    do {                                                                                           \
        _Static_assert(sizeof(to) == sizeof(from), "the public header differs");                   \
        memcpy(&(to), &(from), sizeof(to));                                                        \
    } while (0)

_Static_assert((int)RIGPROOF_LEFT == (int)ARM_LEFT && (int)RIGPROOF_PALM == (int)ARM_PALM &&
                   (int)RIGPROOF_FINGERTIP == (int)ARM_FINGERTIP &&
                   (int)RIGPROOF_JACK_DONE == (int)JACK_DONE,
               "the public header differs");

/* All ones is NaN as a double and -1 as an integer: neither passes for an answer. */
enum { UNSET_BYTE = 0xff, UNSET_FLAG = -1 };

LibraryRig library_rig_new(const ArmRig *rig)
{
    cJSON *json = arm_rig_to_json(rig);
    LibraryRig made = {{.size = sizeof made.value,
                        .side = (int32_t)rig->side,
                        .upper_cm = arm_upper_cm(rig),
                        .lower_cm = arm_lower_cm(rig),
                        .json = json_print(json, JSON_COMPACT)}};
    cJSON_Delete(json);
    COPY(made.value.effector_cm, rig->effector_cm);
    COPY(made.value.limits, rig->limits);
    return made;
}

void library_rig_free(LibraryRig *rig)
{
    free((char *)rig->value.json);
    rig->value.json = NULL;
}

ArmLimits library_limits(const RigproofLimits *limits)
{
    ArmLimits ours;
    COPY(ours, *limits);
    return ours;
}

static const Library *loaded_library(const Subject *subject, Error *error)
{
    const Library *library = subject->state;
    if (!library->loaded)
        *error = library->load_error;
    return library->loaded ? library : NULL;
}

static bool answered(RigproofStatus status, Error *error)
{
    return !status || error_set(error, "it said \"%.500s\"", status);
}

static bool take_flag(bool declared, const char *name, int32_t value, bool *flag, Error *error)
{
    if (declared && value == UNSET_FLAG)
        return error_set(error, "it left '%s' unset; set it to 1 or 0, or do not declare it", name);
    *flag = declared && value != 0;
    return true;
}

/* What was not declared stays zero, so that it cannot be mistaken for a fault. */
static bool take_answer(unsigned abilities, const RigproofAnswer *given, ReachAnswer *answer,
                        Error *error)
{
    *answer = (ReachAnswer){0};
    if (abilities & SUBJECT_JOINTS)
        COPY(answer->pose, given->pose);
    if (abilities & SUBJECT_POINTS) {
        COPY(answer->elbow_cm, given->elbow_cm);
        COPY(answer->hand_cm, given->hand_cm);
    }
    if (abilities & SUBJECT_ERROR)
        answer->error_cm = given->error_cm;
    if (abilities & SUBJECT_ANGLE_ERRORS) {
        answer->hand_dir_error_deg = given->hand_dir_error_deg;
        answer->twist_error_deg = given->twist_error_deg;
    }
    return take_flag(abilities & SUBJECT_REACHABLE, "reachable", given->reachable,
                     &answer->reachable, error) &&
           take_flag(abilities & SUBJECT_LIMITED, "limited", given->limited, &answer->limited,
                     error);
}

bool library_reach(Subject *subject, const ReachRequest *request, ReachAnswer *answer, Error *error)
{
    const Library *library = loaded_library(subject, error);
    if (!library)
        return false;
    WITH_SPARE(RigproofReach) asked = {{sizeof asked.value, (int32_t)request->effector}};
    COPY(asked.value.target_cm, request->target_cm);
    COPY(asked.value.shoulder_shift_cm, request->shoulder_shift_cm);
    COPY(asked.value.orientation, request->orientation);
    asked.value.has_orientation = request->has_orientation;

    WITH_SPARE(RigproofAnswer) given = {0};
    memset(&given.value, UNSET_BYTE, sizeof given.value);
    given.value.size = sizeof given.value;
    given.value.reserved = 0;
    memset(given.value.pose.finger_curl, 0, sizeof given.value.pose.finger_curl);
    given.value.pose.shoulder_shift_cm = asked.value.shoulder_shift_cm;
    return answered(library->declared.reach(&library->judged.value, &asked.value, &given.value),
                    error) &&
           take_answer(subject->abilities, &given.value, answer, error);
}

bool library_forward(Subject *subject, ArmSide side, const ArmPose *pose, ArmPlacement *placement,
                     Error *error)
{
    const Library *library = loaded_library(subject, error);
    if (!library)
        return false;
    RigproofPose asked;
    COPY(asked, *pose);
    WITH_SPARE(RigproofPlacement) given = {0};
    memset(&given.value, UNSET_BYTE, sizeof given.value);
    given.value.size = sizeof given.value;
    given.value.reserved = 0;
    RigproofStatus status =
        library->declared.forward(&library->judged.value, (int32_t)side, &asked, &given.value);
    COPY(placement->parts, given.value.parts);
    COPY(placement->boxes, given.value.boxes);
    COPY(placement->tip_cm, given.value.tip_cm);
    return answered(status, error);
}

static RigproofPose unset_pose(void)
{
    RigproofPose pose;
    memset(&pose, UNSET_BYTE, sizeof pose);
    return pose;
}

static bool take_pose(RigproofStatus status, const RigproofPose *given, ArmPose *pose, Error *error)
{
    COPY(*pose, *given);
    return answered(status, error);
}

bool library_blend(Subject *subject, const BlendRequest *request, ArmPose *pose, Error *error)
{
    const Library *library = loaded_library(subject, error);
    if (!library)
        return false;
    WITH_SPARE(RigproofBlend) asked = {{sizeof asked.value, request->step_count, request->steps_s}};
    COPY(asked.value.from, request->from);
    COPY(asked.value.to, request->to);
    asked.value.duration_s = request->duration_s;
    if (request->retargets) {
        asked.value.retargets = 1;
        asked.value.retarget_after = request->retarget_after;
        COPY(asked.value.retarget_to, request->retarget_to);
        asked.value.retarget_duration_s = request->retarget_duration_s;
    }
    RigproofPose given = unset_pose();
    return take_pose(library->declared.blend(&library->judged.value, &asked.value, &given), &given,
                     pose, error);
}

bool library_recipe(Subject *subject, const ArmRecipe *recipe, ArmPose *pose, Error *error)
{
    const Library *library = loaded_library(subject, error);
    if (!library)
        return false;
    WITH_SPARE(RigproofRecipe) asked = {{sizeof asked.value}};
    COPY(asked.value.pivot_cm, recipe->pivot_cm);
    asked.value.elbow_out_deg = recipe->elbow_out_deg;
    asked.value.wrist_roll_deg = recipe->wrist_roll_deg;
    asked.value.wrist_flex_deg = recipe->wrist_flex_deg;
    COPY(asked.value.finger_curl, recipe->finger_curl);
    COPY(asked.value.shoulder_shift_cm, recipe->shoulder_shift_cm);
    RigproofPose given = unset_pose();
    return take_pose(library->declared.recipe(&library->judged.value, &asked.value, &given), &given,
                     pose, error);
}

bool library_named_pose(Subject *subject, const char *name, ArmPose *pose, Error *error)
{
    const Library *library = loaded_library(subject, error);
    if (!library)
        return false;
    RigproofPose given = unset_pose();
    return take_pose(library->declared.named_pose(&library->judged.value, name, &given), &given,
                     pose, error);
}

bool library_jack(Subject *subject, ArmSide side, const JackRequest *request, double time_s,
                  JackState *state, Error *error)
{
    const Library *library = loaded_library(subject, error);
    if (!library)
        return false;
    WITH_SPARE(RigproofJack) asked = {{sizeof asked.value, (int32_t)side}};
    COPY(asked.value.from, request->from);
    COPY(asked.value.home, request->home);
    COPY(asked.value.socket_cm, request->socket.position_cm);
    COPY(asked.value.orientation, request->socket.orientation);
    asked.value.standoff_cm = request->standoff_cm;
    asked.value.time_s = time_s;

    WITH_SPARE(RigproofJackAnswer) given = {0};
    memset(&given.value, UNSET_BYTE, sizeof given.value);
    given.value.size = sizeof given.value;
    given.value.reserved = 0;
    given.value.pose.shoulder_shift_cm = (RigproofVec3){0};
    if (!answered(library->declared.jack(&library->judged.value, &asked.value, &given.value),
                  error))
        return false;
    if (given.value.phase < RIGPROOF_JACK_RAISE || given.value.phase > RIGPROOF_JACK_DONE)
        return error_set(error, "its 'phase' is %d; set it to a RIGPROOF_JACK_ value",
                         (int)given.value.phase);
    if (given.value.reachable == UNSET_FLAG)
        return error_set(error, "it left 'reachable' unset; set it to 1 or 0");
    COPY(state->pose, given.value.pose);
    state->phase = (JackPhase)given.value.phase;
    state->reachable = given.value.reachable != 0;
    state->reach_error_cm = given.value.error_cm;
    return true;
}

/* `jack`: one moment of plugging the fingers into a socket. */
#include "solver/codec.h"

#define ASKED(key, member, kind) FIELD_AT(key, JackMomentRequest, member, kind)

static const Field request_fields[] = {
    {FIELD_NAMED("side", JackMomentRequest, side, arm_side_names)},
    {FIELD_POSE("from", JackMomentRequest, jack.from)},
    {FIELD_POSE("home", JackMomentRequest, jack.home)},
    {ASKED("socket_cm", jack.socket.position_cm, FIELD_NUMBERS), JSON_REQUIRED},
    {ASKED("orientation", jack.socket.orientation, FIELD_ROTATION), JSON_REQUIRED},
    {ASKED("standoff_cm", jack.standoff_cm, FIELD_NUMBERS)},
    {FIELD_OF(JackMomentRequest, time_s), JSON_REQUIRED},
    {0},
};

static const Field answer_fields[] = {
    {FIELD_POSE("joints", JackState, pose)},
    {FIELD_NAMED("phase", JackState, phase, jack_phase_names), .need = JSON_REQUIRED},
    {FIELD_AT("reachable", JackState, reachable, FIELD_FLAG), JSON_REQUIRED},
    {FIELD_AT("error_cm", JackState, reach_error_cm, FIELD_NUMBERS), JSON_REQUIRED},
    {0},
};

static bool read_request(Wire *wire, const cJSON *json, void *request, Error *error)
{
    JackMomentRequest *moment = request;
    moment->side = wire->subject->rig.side;
    moment->jack.standoff_cm = jack_standoff_cm(&wire->subject->rig);
    return fields_read(json, request_fields, moment, error) &&
           (moment->jack.standoff_cm >= 0 || error_set(error, "standoff_cm: must not be negative"));
}

static void answer_builtin(const ArmRig *rig, const void *request, void *answer)
{
    const JackMomentRequest *moment = request;
    ArmRig other;
    *(JackState *)answer =
        jack_state_at(rig_on_side(rig, moment->side, &other), &moment->jack, moment->time_s);
}

static bool call_library(const Library *library, const void *request, void *answer, Error *error)
{
    const JackMomentRequest *moment = request;
    WITH_SPARE(RigproofJack) asked = {{sizeof asked.value, (int32_t)moment->side}};
    COPY(asked.value.from, moment->jack.from);
    COPY(asked.value.home, moment->jack.home);
    COPY(asked.value.socket_cm, moment->jack.socket.position_cm);
    COPY(asked.value.orientation, moment->jack.socket.orientation);
    asked.value.standoff_cm = moment->jack.standoff_cm;
    asked.value.time_s = moment->time_s;

    WITH_SPARE(RigproofJackAnswer) given = {0};
    UNSET(given.value);
    given.value.pose.shoulder_shift_cm = (RigproofVec3){0};
    if (!library_answered(
            library->declared.jack(&library->judged.value, &asked.value, &given.value), error))
        return false;
    if (given.value.phase < RIGPROOF_JACK_RAISE || given.value.phase > RIGPROOF_JACK_DONE)
        return error_set(error, "its 'phase' is %d; set it to a RIGPROOF_JACK_ value",
                         (int)given.value.phase);
    if (given.value.reachable == UNSET_FLAG)
        return error_set(error, "it left 'reachable' unset; set it to 1 or 0");
    JackState *state = answer;
    COPY(state->pose, given.value.pose);
    state->phase = (JackPhase)given.value.phase;
    state->reachable = given.value.reachable != 0;
    state->reach_error_cm = given.value.error_cm;
    return true;
}

const Operation jack_operation = {
    "jack", SUBJECT_JACK, "the subject has no jack-in operation",
    CODEC(jack, JackMomentRequest, request_fields, JackState, answer_fields),
    .read_request = read_request};

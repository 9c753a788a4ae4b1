/* Lines of the solver protocol, each taken as a request to serve, as a solver's hello, and as its
 * answer to every operation. */
#include <string.h>

#include "base/memory.h"
#include "solver/protocol.h"
#include "tests/fuzz/fuzz.h"

/* Only a hello bears on later lines, so more of them would only be slow. */
enum { MAX_LINES = 4 };

typedef struct Parrot {
    Remote remote;
    Line line;
} Parrot;

static bool repeat_line(Remote *remote, Error *error)
{
    (void)error;
    remote->answer = ((Parrot *)remote)->line;
    return true;
}

static const ArmRig *default_rig(void)
{
    static ArmRig rig;
    static bool ready;
    if (!ready)
        rig = arm_rig_default();
    ready = true;
    return &rig;
}

static bool serve(Subject *core, Line line, Error *error)
{
    Text answer = {0};
    protocol_serve(core, line, &answer);
    fuzz_require(answer.length > 0 && strchr(answer.data, '\n') == answer.data + answer.length - 1,
                 "a request gets one line");
    cJSON *json = json_parse(answer.data, answer.length, error);
    fuzz_require(cJSON_IsObject(json), "an answer is a JSON object");
    const char *refusal = json_string_or(json, "error", NULL);
    bool ok = !refusal || error_set(error, "%s", refusal);
    cJSON_Delete(json);
    text_free(&answer);
    return ok;
}

static bool hear(Line line, Error *error)
{
    Parrot parrot = {{.exchange = repeat_line}, line};
    Subject subject = {.abilities = SUBJECT_EVERYTHING, .rig = *default_rig(), .state = &parrot};
    cJSON *json = remote_exchange(&parrot.remote, error);
    if (!json)
        return false;
    unsigned reports = protocol_reports_in(json);
    subject.abilities = (subject.abilities & ~(unsigned)SUBJECT_REPORTS) | reports;
    bool ok = false;
    for (int i = 0; operations[i]; i++) {
        const Operation *operation = operations[i];
        void *request = memory_new(1, operation->request_size),
             *answer = memory_new(1, operation->answer_size);
        if (operation == &reach_operation)
            *(ReachRequest *)request = protocol_sample_reach(&subject, 0, 0, line.length % 2);
        if (operation != &reach_operation || (reports & SUBJECT_POSES))
            ok |= remote_ask(&subject, operation, request, answer, error);
        free(request);
        free(answer);
    }
    if (protocol_read_hello(json, &subject, &(Hello){0}, error)) {
        fuzz_require(arm_rig_check(&subject.rig, error), "a declared arm is a valid rig");
        ok = true;
    }
    cJSON_Delete(json);
    text_free(&parrot.remote.request);
    return ok;
}

static bool run(const void *bytes, size_t count, Error *error)
{
    Subject *core = subject_open_builtin(default_rig());
    const char *at = bytes, *end = at + count;
    bool ok = count > 0 || error_set(error, "there are no lines");
    for (int lines = 0; at < end && lines < MAX_LINES; lines++) {
        const char *newline = memchr(at, '\n', (size_t)(end - at));
        size_t length = (size_t)((newline ? newline : end) - at);
        /* A copy, so that reading past the line is seen. */
        char *text = memory_copy(at, length, 1);
        Error cause;
        bool served = serve(core, (Line){text, length}, &cause);
        if (!hear((Line){text, length}, &cause) && !served)
            ok = error_set(error, "%s", cause.message);
        free(text);
        at += length + (newline != NULL);
    }
    subject_close(core);
    return ok;
}

#define JOINTS                                                                                     \
    "{'shoulder_yaw_deg':20,'shoulder_pitch_deg':-35,'shoulder_roll_deg':10,'elbow_flex_deg':75,"  \
    "'wrist_roll_deg':30,'wrist_flex_deg':15,'finger_curl':[0,0,0.5,0,1]}"

static void add_seeds(SeedList *seeds)
{
    static const char *const requests[] = {
        "{'op':'reach','effector':'palm','target_cm':[60,-10,15],'orientation':[0,0,0,1],"
        "'shoulder_shift_cm':[1,0,0],'id':'a'}",
        "{'op':'blend','from':" JOINTS ",'to':" JOINTS ",'duration_s':0.35,'steps_s':[0.1,0.1],"
        "'retarget':{'after_steps':1,'to':" JOINTS ",'duration_s':0.2}}",
        "{'op':'forward','side':'left','joints':" JOINTS "}",
        "{'op':'recipe','pivot_cm':[42,-2,7],'elbow_out_deg':25,'wrist_roll_deg':45,"
        "'wrist_flex_deg':15,'finger_curl':[0,0,0,0,0]}",
        "{'op':'named_pose','name':'idle'}",
        "{'op':'jack','side':'right','from':" JOINTS ",'home':" JOINTS ",'standoff_cm':14,"
        "'socket_cm':[63.5,-19,24],'orientation':[0,0,0,1],'time_s':1.5}"};
    Subject *core = subject_open_builtin(default_rig());
    for (size_t i = 0; i < COUNT_OF(requests); i++) {
        seeds_add_text(seeds, requests[i]);
        Text request = seeds->items[seeds->count - 1];
        protocol_serve(core, (Line){request.data, request.length},
                       APPEND(seeds->items, seeds->count));
    }
    subject_close(core);
    seeds_add_text(seeds, "{'name':'a','ops':['reach'],'effectors':['pivot'],'orientation':false,"
                          "'limits':{'elbow_flex_deg':[5,140]},'upper_cm':30,'lower_cm':28,"
                          "'reports':['elbow_cm','hand_cm'],'any_rig':true}\n"
                          "{'elbow_cm':[1,NaN,'inf'],'hand_cm':[null,-Infinity,3]}\r\n");
    Text *greeting = APPEND(seeds->items, seeds->count);
    protocol_write_hello(greeting, default_rig());
    text_add(greeting, seeds->items[0].data);
}

const FuzzTarget fuzz_protocol = {"protocol", run, add_seeds};

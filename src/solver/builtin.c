/* The core in src/arm as a subject. */
#include "solver/subject.h"

#include "base/memory.h"
#include "solver/controller_operations.h"

static bool builtin_ask(Subject *subject, const Operation *operation, const void *request,
                        void *answer, Error *error)
{
    (void)error;
    operation->answer_builtin(&subject->rig, request, answer);
    return true;
}

static const ControllerOperations controller = {
    .make = arm_controller,
    .tick = arm_controller_tick,
    .set_mount = arm_controller_set_mount,
    .set_mode = arm_controller_set_mode,
    .set_pose = arm_controller_set_pose,
    .set_curl = arm_controller_set_curl,
    .reach = arm_controller_reach,
    .reach_world = arm_controller_reach_world,
    .jack_start = arm_controller_jack_start,
    .jack_abort = arm_controller_jack_abort,
    .place = arm_controller_place,
};

const SubjectDriver builtin_driver = {builtin_ask, &controller};

Subject *subject_open_builtin(const ArmRig *rig)
{
    Subject *subject = NEW(Subject, 1);
    *subject = (Subject){.name = "built-in",
                         .version = RIGPROOF_VERSION,
                         .abilities =
                             SUBJECT_EVERYTHING | SUBJECT_SHIFT | SUBJECT_ANY_RIG | SUBJECT_STRICT,
                         .terms = {.curve = CURVE_SMOOTHSTEP, .names_limits = true},
                         .rig = *rig,
                         .driver = &builtin_driver};
    return subject;
}

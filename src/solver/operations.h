/* What a solver can be asked. Each operation is a codec, which holds all that there is to know of
 * it. The built-in core, libraries, processes, `arm serve` and files only go through this table. */
#pragma once

#include "arm/jack.h"
#include "arm/kinematics.h"
#include "arm/posture.h"

typedef struct Library Library;
typedef struct Wire Wire;

typedef struct Operation {
    const char *name; /* on the wire */
    unsigned ability;
    const char *lack; /* why a property is skipped without it */
    /* Optional: a further word in a hello's `ops`, for more that the operation can do. */
    const char *option;
    unsigned option_ability;

    size_t request_size, answer_size;
    const Field *request, *answer;
    /* Each is optional, and stands in for plain writing or reading of those fields. What is read
     * into starts as zeros. */
    void (*write_request)(Wire *wire, const void *request);
    bool (*read_request)(Wire *wire, const cJSON *json, void *request, Error *error);
    bool (*read_answer)(Wire *wire, const cJSON *json, void *answer, Error *error);

    void (*answer_builtin)(const ArmRig *rig, const void *request, void *answer);
    size_t library_offset; /* of its function in a RigproofSubject */
    bool (*call_library)(const Library *library, const void *request, void *answer, Error *error);
} Operation;

/* For each function NAME of a RigproofSubject, in order, the build writes here the ability
 * SUBJECT_NAME (such as SUBJECT_REACH), declares codec_NAME.c's NAME_operation, and lists that in
 * `operations`, which ends in NULL. */
#include <operation_table.h>

/* Their abilities are the low bits of a subject's. */
enum { SUBJECT_OPERATIONS = (1 << 10) - 1 };
_Static_assert(1 << OPERATION_COUNT <= SUBJECT_OPERATIONS + 1, "each operation needs a bit");

/* Each codec's CODEC line names its request and answer. Those below are shared with the properties;
 * an operation may as well use the structs of the public header. */

/* The fields mean what they do in a ReachResult. */
typedef struct ReachAnswer {
    ArmPose pose;           /* SUBJECT_JOINTS */
    Vec3 elbow_cm, hand_cm; /* SUBJECT_POINTS: the two pivots, in arm space */
    bool reachable, limited;
    double error_cm;
    double hand_dir_error_deg, twist_error_deg; /* SUBJECT_ANGLE_ERRORS */
    Quat rotations[ARM_BONE_COUNT];             /* SUBJECT_ROTATIONS; as in a Posture */
} ReachAnswer;

typedef struct ForwardRequest {
    ArmSide side; /* overrides the rig's */
    ArmPose pose;
} ForwardRequest;

/* A whole blend, so that a subject needs to keep nothing between calls. Its answer is a Posture,
 * whose `pose` alone is set unless it `is_by_rotations`. */
typedef struct BlendRequest {
    ArmPose from, to;
    double duration_s;
    const double *steps_s; /* the frames; the answer is the pose after the last */
    int step_count;
    /* If set, after `retarget_after` of the steps (up to all), it heads for `retarget_to`. */
    bool retargets;
    int retarget_after;
    ArmPose retarget_to;
    double retarget_duration_s;
} BlendRequest;

typedef struct JackMomentRequest {
    ArmSide side;     /* overrides the rig's */
    JackRequest jack; /* neither of its poses is shifted */
    double time_s;
} JackMomentRequest;

/* What a codec is written with: the wire, and the public structs of a loaded library. */
#pragma once

#include <string.h>

#include "rigproof/subject.h"
#include "solver/wire.h"

/* The part of an Operation that all have. `function` is its member of a RigproofSubject, and the
 * codec defines answer_builtin and call_library. */
#define CODEC(function, Request, request_fields, Answer, answer_fields)                            \
    .request_size = sizeof(Request), .request = (request_fields), .answer_size = sizeof(Answer),   \
    .answer = (answer_fields), .answer_builtin = answer_builtin,                                   \
    .library_offset = offsetof(RigproofSubject, function), .call_library = call_library

#define FIELD_POSE(key, Type, member)                                                              \
    key, offsetof(Type, member), FIELD_OBJECT, .need = JSON_REQUIRED, .members = arm_pose_fields

#define FIELD_ROTATIONS(key, Type, member)                                                         \
    key, offsetof(Type, member), FIELD_LIST, ARM_BONE_COUNT, JSON_REQUIRED,                        \
        .names = arm_bone_names, .members = &(const Field){.count = 4}, .stride = sizeof(Quat)

/* For an operation whose answer is an ArmPose. */
static const Field pose_answer_fields[] = {
    {"joints", 0, FIELD_OBJECT, .need = JSON_REQUIRED, .members = arm_pose_fields}, {0}};

/* The room that the public header promises behind each struct, for the fields of later versions. */
#define WITH_SPARE(Type)                                                                           \
    struct {                                                                                       \
        Type value;                                                                                \
        char spare[1024];                                                                          \
    }

typedef WITH_SPARE(RigproofRig) LibraryRig;

LibraryRig library_rig_new(const ArmRig *rig);
void library_rig_free(LibraryRig *rig);

/* A library subject's `state`. */
struct Library {
    char *path;
    const Subject *subject;
    /* The library may keep pointers to both. */
    LibraryRig offered, judged;
    bool loaded;              /* in this process */
    Error load_error;         /* until then */
    RigproofSubject declared; /* once loaded */
};

/* Values that hold only doubles are copied whole. The public ones are frozen, so a change to ours
 * stops the build here. */
#define COPY(to, from)                                                                             \
    do {                                                                                           \
        _Static_assert(sizeof(to) == sizeof(from), "the public header differs");                   \
        memcpy(&(to), &(from), sizeof(to));                                                        \
    } while (0)

_Static_assert((int)RIGPROOF_LEFT == (int)ARM_LEFT && (int)RIGPROOF_PALM == (int)ARM_PALM &&
                   (int)RIGPROOF_FINGERTIP == (int)ARM_FINGERTIP &&
                   (int)RIGPROOF_JACK_DONE == (int)JACK_DONE &&
                   (int)RIGPROOF_AXES_GLTF == (int)AXES_GLTF &&
                   (int)RIGPROOF_CURVE_LINEAR == (int)CURVE_LINEAR,
               "the public header differs");

/* All ones is NaN as a double and -1 as an integer: neither passes for an answer. */
enum { UNSET_BYTE = 0xff, UNSET_FLAG = -1 };

/* Readies a public answer that begins with `size` and `reserved`. */
#define UNSET(answer)                                                                              \
    (memset(&(answer), UNSET_BYTE, sizeof(answer)), (answer).size = sizeof(answer),                \
     (answer).reserved = 0)

static inline bool library_answered(RigproofStatus status, Error *error)
{
    return !status || error_set(error, "it said \"%.500s\"", status);
}

static inline RigproofPose library_unset_pose(void)
{
    RigproofPose pose;
    memset(&pose, UNSET_BYTE, sizeof pose);
    return pose;
}

static inline bool library_take_pose(RigproofStatus status, const RigproofPose *given,
                                     ArmPose *pose, Error *error)
{
    COPY(*pose, *given);
    return library_answered(status, error);
}

/* The rig is large, so it is copied into `other` only for the side that it is not on. */
static inline const ArmRig *rig_on_side(const ArmRig *rig, ArmSide side, ArmRig *other)
{
    if (side == rig->side)
        return rig;
    *other = *rig;
    other->side = side;
    return other;
}

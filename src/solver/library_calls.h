/* Calls into a loaded library: our values to the public structs and back. Private to the loader. */
#pragma once

#include "rigproof/subject.h"
#include "solver/subject.h"

/* The room that the public header promises behind each struct, for the fields of later versions. */
enum { LIBRARY_SPARE_BYTES = 1024 };

#define WITH_SPARE(Type)                                                                           \
    struct {                                                                                       \
        Type value;                                                                                \
        char spare[LIBRARY_SPARE_BYTES];                                                           \
    }

typedef WITH_SPARE(RigproofRig) LibraryRig;

/* A library subject's `state`. */
typedef struct Library {
    char *path;
    /* The library may keep pointers to both. */
    LibraryRig offered, judged;
    bool loaded;              /* in this process */
    Error load_error;         /* until then */
    RigproofSubject declared; /* once loaded */
} Library;

LibraryRig library_rig_new(const ArmRig *rig);
void library_rig_free(LibraryRig *rig);

/* The operations of SubjectOperations. Each fails unless the library is loaded. */
bool library_reach(Subject *subject, const ReachRequest *request, ReachAnswer *answer,
                   Error *error);
bool library_forward(Subject *subject, ArmSide side, const ArmPose *pose, ArmPlacement *placement,
                     Error *error);
bool library_blend(Subject *subject, const BlendRequest *request, ArmPose *pose, Error *error);
bool library_recipe(Subject *subject, const ArmRecipe *recipe, ArmPose *pose, Error *error);
bool library_named_pose(Subject *subject, const char *name, ArmPose *pose, Error *error);
bool library_jack(Subject *subject, ArmSide side, const JackRequest *request, double time_s,
                  JackState *state, Error *error);

ArmLimits library_limits(const RigproofLimits *limits);

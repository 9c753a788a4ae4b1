/* The first released layout, kept so that a break shows in the tests. Never edit it. */
#ifndef RIGPROOF_SUBJECT_H
#define RIGPROOF_SUBJECT_H

#include <stddef.h>
#include <stdint.h>

#define RIGPROOF_ABI 1

enum { RIGPROOF_RIGHT, RIGPROOF_LEFT };
enum { RIGPROOF_PIVOT, RIGPROOF_PALM, RIGPROOF_FINGERTIP };

enum { RIGPROOF_EFFECTOR_COUNT = 3, RIGPROOF_FINGER_COUNT = 5, RIGPROOF_PART_COUNT = 21 };

typedef struct RigproofVec3 {
    double x, y, z;
} RigproofVec3;

typedef struct RigproofQuat {
    double x, y, z, w;
} RigproofQuat;

typedef struct RigproofPose {
    double shoulder_yaw_deg, shoulder_pitch_deg, shoulder_roll_deg;
    double elbow_flex_deg;
    double wrist_roll_deg, wrist_flex_deg;
    double finger_curl[RIGPROOF_FINGER_COUNT];
    RigproofVec3 shoulder_shift_cm;
} RigproofPose;

typedef struct RigproofRange {
    double min, max;
} RigproofRange;

typedef struct RigproofLimits {
    double shoulder_cone_deg;
    RigproofRange elbow_flex_deg;
    RigproofRange wrist_roll_deg;
    RigproofRange wrist_flex_deg;
} RigproofLimits;

typedef struct RigproofRig {
    uint32_t size;
    int32_t side;
    double upper_cm;
    double lower_cm;
    RigproofVec3 effector_cm[RIGPROOF_EFFECTOR_COUNT];
    RigproofLimits limits;
    const char *json;
} RigproofRig;

typedef struct RigproofReach {
    uint32_t size;
    int32_t effector;
    RigproofVec3 target_cm;
    RigproofVec3 shoulder_shift_cm;
    RigproofQuat orientation;
    int64_t has_orientation;
} RigproofReach;

typedef struct RigproofAnswer {
    uint32_t size;
    uint32_t reserved;
    RigproofPose pose;
    RigproofVec3 elbow_cm, hand_cm;
    int32_t reachable;
    int32_t limited;
    double error_cm;
    double hand_dir_error_deg, twist_error_deg;
} RigproofAnswer;

typedef struct RigproofBlend {
    uint32_t size;
    int32_t step_count;
    const double *steps_s;
    RigproofPose from, to;
    double duration_s;
    int32_t retargets, retarget_after;
    RigproofPose retarget_to;
    double retarget_duration_s;
} RigproofBlend;

typedef struct RigproofRecipe {
    uint32_t size;
    uint32_t reserved;
    RigproofVec3 pivot_cm;
    double elbow_out_deg;
    double wrist_roll_deg, wrist_flex_deg;
    double finger_curl[RIGPROOF_FINGER_COUNT];
    RigproofVec3 shoulder_shift_cm;
} RigproofRecipe;

typedef struct RigproofFrame {
    RigproofVec3 origin_cm;
    RigproofQuat rotation;
} RigproofFrame;

typedef struct RigproofBox {
    RigproofFrame frame;
    RigproofVec3 half_cm;
} RigproofBox;

typedef struct RigproofPlacement {
    uint32_t size;
    uint32_t reserved;
    RigproofFrame parts[RIGPROOF_PART_COUNT];
    RigproofBox boxes[RIGPROOF_PART_COUNT];
    RigproofVec3 tip_cm[RIGPROOF_FINGER_COUNT];
} RigproofPlacement;

enum {
    RIGPROOF_REACHES_PIVOT = 1 << 0,
    RIGPROOF_REACHES_PALM = 1 << 1,
    RIGPROOF_REACHES_FINGERTIP = 1 << 2,
    RIGPROOF_TAKES_ORIENTATION = 1 << 3,
    RIGPROOF_KEEPS_LIMITS = 1 << 4,
    RIGPROOF_GIVES_JOINTS = 1 << 5,
    RIGPROOF_GIVES_POINTS = 1 << 6,
    RIGPROOF_GIVES_REACHABLE = 1 << 7,
    RIGPROOF_GIVES_LIMITED = 1 << 8,
    RIGPROOF_GIVES_ERROR = 1 << 9,
    RIGPROOF_GIVES_ANGLE_ERRORS = 1 << 10,
    RIGPROOF_RETARGETS = 1 << 11
};

typedef const char *RigproofStatus;
#define RIGPROOF_OK NULL

typedef struct RigproofSubject {
    uint32_t size, abi;
    const char *name, *version;
    uint64_t flags;
    double upper_cm, lower_cm, hand_cm;
    const RigproofLimits *limits;
    RigproofStatus (*reach)(const RigproofRig *rig, const RigproofReach *request,
                            RigproofAnswer *answer);
    RigproofStatus (*forward)(const RigproofRig *rig, int32_t side, const RigproofPose *pose,
                              RigproofPlacement *placement);
    RigproofStatus (*blend)(const RigproofRig *rig, const RigproofBlend *request,
                            RigproofPose *pose);
    RigproofStatus (*recipe)(const RigproofRig *rig, const RigproofRecipe *recipe,
                             RigproofPose *pose);
    RigproofStatus (*named_pose)(const RigproofRig *rig, const char *name, RigproofPose *pose);
} RigproofSubject;

#define RIGPROOF_SUBJECT_HEAD sizeof(RigproofSubject), RIGPROOF_ABI

const RigproofSubject *rigproof_subject(const RigproofRig *rig);

#endif

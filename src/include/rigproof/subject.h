/* Lets rigproof test your arm solver: build a shared library that defines rigproof_subject(), and
 * pass it to `rigproof run --subject`. C99 or C++; copy this file, and link nothing.
 *
 * Arm space has its origin at the shoulder, +X along the arm at rest, +Y right and +Z up: the
 * axes are left-handed, and the unit is the centimetre. If you declare `axes`, the points and
 * rotations of reaches and blends are in your engine's axes and unit instead, whatever their names.
 *
 * The library is loaded in several processes, and called from one thread in each. It may keep
 * static data, read environment variables and print. It must let no C++ exception out.
 *
 * Growth. A struct that begins with `size` may gain fields at its end, in which zero means "as
 * before"; the others never change. rigproof reads no more of your declaration than its `size`,
 * and ignores the fields and flags that it does not know. The structs that it passes to you are
 * followed by zeroed room, so a newer library may read and write its newer fields under an older
 * rigproof; RIGPROOF_HAS tells whether they are understood. */
#ifndef RIGPROOF_SUBJECT_H
#define RIGPROOF_SUBJECT_H

#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* Rises only with a change that an older rigproof would misread; that one then refuses to load. */
#define RIGPROOF_ABI 1

#define RIGPROOF_HAS(pointer, field)                                                               \
    ((size_t)((const char *)&(pointer)->field - (const char *)(pointer)) < (pointer)->size)

enum { RIGPROOF_RIGHT, RIGPROOF_LEFT };
enum { RIGPROOF_PIVOT, RIGPROOF_PALM, RIGPROOF_FINGERTIP };
/* Fingers run from the thumb to the little finger. Parts are the root, upper arm, forearm, wrist
 * and hand, three phalanges for each finger from its knuckle, and the rod. */
enum { RIGPROOF_EFFECTOR_COUNT = 3, RIGPROOF_FINGER_COUNT = 5, RIGPROOF_PART_COUNT = 21 };

typedef struct RigproofVec3 {
    double x, y, z;
} RigproofVec3;

typedef struct RigproofQuat {
    double x, y, z, w;
} RigproofQuat;

/* With Rx taking Y to Z, Ry taking Z to X and Rz taking X to Y:
 *     upper arm = Rz(yaw) Ry(-pitch) Rx(-roll)
 *     forearm   = upper arm * Ry(-elbow)
 *     hand      = forearm * Rx(-wrist_roll) Ry(wrist_flex)
 * A pose always describes a right arm; a left arm is its mirror image in Y. */
typedef struct RigproofPose {
    double shoulder_yaw_deg, shoulder_pitch_deg, shoulder_roll_deg;
    double elbow_flex_deg;
    double wrist_roll_deg, wrist_flex_deg;
    double finger_curl[RIGPROOF_FINGER_COUNT]; /* 0 is straight, 1 is closed */
    RigproofVec3 shoulder_shift_cm;            /* moves the whole arm */
} RigproofPose;

/* Bones, in the order of their `rotations`. Each is local, and on the rig's side. At rest all are
 * the identity and the bones point forward; the elbow's hinge takes the forearm toward up. */
enum { RIGPROOF_UPPER_ARM, RIGPROOF_FOREARM, RIGPROOF_HAND, RIGPROOF_BONE_COUNT };

/* One place of the arm, in each of the forms that an answer can take. */
typedef struct RigproofPosture {
    RigproofQuat rotations[RIGPROOF_BONE_COUNT];
    RigproofVec3 elbow_cm, hand_cm;
    RigproofPose pose;
} RigproofPosture;

typedef struct RigproofRange {
    double min, max;
} RigproofRange;

typedef struct RigproofLimits {
    double shoulder_cone_deg;     /* the most between the upper arm and +X; 180 is no limit */
    RigproofRange elbow_flex_deg; /* within 0 to 180 */
    RigproofRange wrist_roll_deg; /* within -180 to 180 */
    RigproofRange wrist_flex_deg; /* likewise */
} RigproofLimits;

/* The arm. Its numbers describe a right arm, whatever the side. */
typedef struct RigproofRig {
    uint32_t size;
    int32_t side;                                      /* RIGPROOF_RIGHT or RIGPROOF_LEFT */
    double upper_cm;                                   /* shoulder to elbow */
    double lower_cm;                                   /* elbow to the hand's pivot */
    RigproofVec3 effector_cm[RIGPROOF_EFFECTOR_COUNT]; /* in the hand's frame */
    RigproofLimits limits;
    const char *json; /* all of it, as a rig file */
} RigproofRig;

typedef struct RigproofReach {
    uint32_t size;
    int32_t effector; /* one that you have declared */
    RigproofVec3 target_cm;
    RigproofVec3 shoulder_shift_cm; /* as in a pose; keep it */
    RigproofQuat orientation;       /* of the hand, in arm space; any length but zero */
    int64_t has_orientation;        /* 0 unless you have declared RIGPROOF_TAKES_ORIENTATION */
    RigproofVec3 pole_cm;           /* RIGPROOF_TAKES_POLE: a point for the elbow to point toward */
    RigproofPosture start;          /* RIGPROOF_TAKES_START: on a path, your last answer */
} RigproofReach;

/* Fill all that you have declared: what is left unset fails. The exceptions are the pose's curls
 * and shift, which start as zero and as the request's. */
typedef struct RigproofAnswer {
    uint32_t size;
    uint32_t reserved;
    RigproofPose pose;              /* RIGPROOF_GIVES_JOINTS */
    RigproofVec3 elbow_cm, hand_cm; /* RIGPROOF_GIVES_POINTS: the two pivots */
    int32_t reachable;              /* RIGPROOF_GIVES_REACHABLE: 1 if the position was hit, or 0 */
    int32_t limited;                /* RIGPROOF_GIVES_LIMITED: 1 if a limit or length held it */
    double error_cm;                /* RIGPROOF_GIVES_ERROR: effector to target */
    /* RIGPROOF_GIVES_ANGLE_ERRORS: between the hand's X and the one asked for, and the turn about
     * it that is left once the two are brought together. Both 0 with no orientation. */
    double hand_dir_error_deg, twist_error_deg;
    RigproofQuat rotations[RIGPROOF_BONE_COUNT]; /* RIGPROOF_GIVES_ROTATIONS */
} RigproofAnswer;

/* A whole blend; the answer is the pose after the last step. */
typedef struct RigproofBlend {
    uint32_t size;
    int32_t step_count;
    const double *steps_s; /* the length of each frame */
    RigproofPose from, to;
    double duration_s;
    /* If set, after `retarget_after` of the steps (up to all), head for `retarget_to` instead. */
    int32_t retargets, retarget_after;
    RigproofPose retarget_to;
    double retarget_duration_s;
    /* RIGPROOF_BLENDS_ROTATIONS: the same three poses. Answer by writing to all three of
     * `rotations`, in place of the pose. */
    RigproofQuat from_rotations[RIGPROOF_BONE_COUNT], to_rotations[RIGPROOF_BONE_COUNT];
    RigproofQuat retarget_rotations[RIGPROOF_BONE_COUNT];
    RigproofQuat *rotations;
} RigproofBlend;

/* A pose by where its hand is, for a right arm. */
typedef struct RigproofRecipe {
    uint32_t size;
    uint32_t reserved;
    RigproofVec3 pivot_cm;
    double elbow_out_deg; /* the elbow's swing about the shoulder-pivot line, from straight below */
    double wrist_roll_deg, wrist_flex_deg;
    double finger_curl[RIGPROOF_FINGER_COUNT];
    RigproofVec3 shoulder_shift_cm;
} RigproofRecipe;

/* The phases of a jack-in. They end at 0.3, 0.7, 1.0, 4.1, 4.45 and 4.8 s. */
enum {
    RIGPROOF_JACK_RAISE,    /* in joint space, from `from` to a ready pose of your choice */
    RIGPROOF_JACK_REACH,    /* the fingertip in a straight line to the standoff */
    RIGPROOF_JACK_PLUG,     /* straight in, with the curls of the rig's plug pose */
    RIGPROOF_JACK_FEED,     /* held on the socket */
    RIGPROOF_JACK_WITHDRAW, /* straight out, to the standoff */
    RIGPROOF_JACK_LOWER,    /* in joint space, to `home` */
    RIGPROOF_JACK_DONE
};

/* One moment of plugging the fingers into a socket. Moments are asked for in any order. */
typedef struct RigproofJack {
    uint32_t size;
    int32_t side; /* overrides the rig's */
    RigproofPose from, home;
    RigproofVec3 socket_cm;
    RigproofQuat orientation; /* of the plugged hand, whose +X goes into the wall; unit */
    double standoff_cm;       /* how far out on that axis the fingertip lines up */
    double time_s;
} RigproofJack;

/* Fill all of it, but for the shoulder's shift, which must stay zero. */
typedef struct RigproofJackAnswer {
    uint32_t size;
    uint32_t reserved;
    RigproofPose pose;
    int32_t phase;
    int32_t reachable; /* 1 if the fingertip is where it should be now, or 0 */
    double error_cm;   /* how far it is from there; 0 in joint space */
} RigproofJackAnswer;

typedef struct RigproofFrame {
    RigproofVec3 origin_cm;
    RigproofQuat rotation;
} RigproofFrame;

typedef struct RigproofBox {
    RigproofFrame frame; /* at its centre */
    RigproofVec3 half_cm;
} RigproofBox;

/* Where a pose puts everything, in arm space. */
typedef struct RigproofPlacement {
    uint32_t size;
    uint32_t reserved;
    RigproofFrame parts[RIGPROOF_PART_COUNT];
    RigproofBox boxes[RIGPROOF_PART_COUNT]; /* the root has none */
    RigproofVec3 tip_cm[RIGPROOF_FINGER_COUNT];
} RigproofPlacement;

/* Flags. A property that needs one which you lack is skipped, and the report says so. */
enum {
    /* A reach needs at least one effector. The palm and the fingertip need joints or
     * rotations. */
    RIGPROOF_REACHES_PIVOT = 1 << 0,
    RIGPROOF_REACHES_PALM = 1 << 1,
    RIGPROOF_REACHES_FINGERTIP = 1 << 2,
    RIGPROOF_TAKES_ORIENTATION = 1 << 3, /* needs those too */
    RIGPROOF_KEEPS_LIMITS = 1 << 4,      /* hold the answers to the joint limits */
    /* The fields of a RigproofAnswer that you fill: at least joints, points or rotations. */
    RIGPROOF_GIVES_JOINTS = 1 << 5,
    RIGPROOF_GIVES_POINTS = 1 << 6,
    RIGPROOF_GIVES_REACHABLE = 1 << 7,
    RIGPROOF_GIVES_LIMITED = 1 << 8,
    RIGPROOF_GIVES_ERROR = 1 << 9,
    RIGPROOF_GIVES_ANGLE_ERRORS = 1 << 10,
    RIGPROOF_RETARGETS = 1 << 11,   /* a blend may change its goal part-way */
    RIGPROOF_TAKES_SHIFT = 1 << 12, /* a reach may start from a shifted shoulder */
    /* You read the rig afresh in every call, so it may change between them: random rigs are then
     * swept as well. Not with lengths or limits of your own. */
    RIGPROOF_TAKES_ANY_RIG = 1 << 13,
    RIGPROOF_GIVES_ROTATIONS = 1 << 14, /* in place of joints; the wrist then has three axes */
    RIGPROOF_TAKES_POLE = 1 << 15,
    RIGPROOF_TAKES_START = 1 << 16, /* you are then driven along paths too */
    RIGPROOF_BLENDS_ROTATIONS = 1 << 17,
    RIGPROOF_STRICT = 1 << 18 /* hold you to the built-in core's limits and habits */
};

/* Unreal's are arm space. The others are in metres with +Y up, and forward is +Z, -Z and +Z. */
enum { RIGPROOF_AXES_UNREAL, RIGPROOF_AXES_UNITY, RIGPROOF_AXES_GODOT, RIGPROOF_AXES_GLTF };
enum { RIGPROOF_CURVE_OWN, RIGPROOF_CURVE_SMOOTHSTEP, RIGPROOF_CURVE_LINEAR };

/* An operation gives RIGPROOF_OK, or a static string that says why it has no answer, which fails
 * the case. A target out of reach is no such reason: answer with the nearest pose. */
typedef const char *RigproofStatus;
#define RIGPROOF_OK NULL

/* What you offer. Start it with RIGPROOF_SUBJECT_HEAD; whatever is zero, you do not offer. */
typedef struct RigproofSubject {
    uint32_t size, abi;
    const char *name, *version;
    uint64_t flags;
    /* For a solver with an arm of its own; each that is zero stays as in the rig. `hand_cm` is
     * from the pivot to the straight middle fingertip. */
    double upper_cm, lower_cm, hand_cm;
    const RigproofLimits *limits; /* implies RIGPROOF_KEEPS_LIMITS */
    /* In each, `rig` is the arm that you are judged on: with your own lengths and limits. */
    RigproofStatus (*reach)(const RigproofRig *rig, const RigproofReach *request,
                            RigproofAnswer *answer);
    /* `side` overrides the rig's. */
    RigproofStatus (*forward)(const RigproofRig *rig, int32_t side, const RigproofPose *pose,
                              RigproofPlacement *placement);
    RigproofStatus (*blend)(const RigproofRig *rig, const RigproofBlend *request,
                            RigproofPose *pose);
    RigproofStatus (*recipe)(const RigproofRig *rig, const RigproofRecipe *recipe,
                             RigproofPose *pose);
    /* hidden, idle, reach, grip, point, plug, hold_tool or zero */
    RigproofStatus (*named_pose)(const RigproofRig *rig, const char *name, RigproofPose *pose);
    RigproofStatus (*jack)(const RigproofRig *rig, const RigproofJack *request,
                           RigproofJackAnswer *answer);
    double accuracy_cm, accuracy_deg; /* an iterative solver's own; zero is 0.05 cm and 0.1 deg */
    double soft_from; /* past this share of full reach you may fall short, smoothly */
    int32_t curve;    /* that your blends are held to */
    int32_t axes;
    const char *parameters; /* a JSON object, which is recorded with the run */
} RigproofSubject;

#define RIGPROOF_SUBJECT_HEAD sizeof(RigproofSubject), RIGPROOF_ABI

#if defined(_WIN32)
#define RIGPROOF_EXPORT __declspec(dllexport)
#elif defined(__GNUC__)
#define RIGPROOF_EXPORT __attribute__((visibility("default")))
#else
#define RIGPROOF_EXPORT
#endif

/* You define this. It is called once in each process, with the user's rig, and must declare the
 * same each time. Give a declaration that outlives the call, or NULL to refuse. */
RIGPROOF_EXPORT const RigproofSubject *rigproof_subject(const RigproofRig *rig);

#ifdef __cplusplus
}
#endif

#endif

/* A rig: the parts, limits, effectors and pose recipes of one arm, as a plain value.
 *
 * Arm space has its origin at the shoulder, +X along the arm at rest, +Y right and +Z up, in
 * centimetres. The numbers in a rig, and the angles in a pose, always describe a right arm. With
 * `side` left, every function that takes or gives a place or a rotation mirrors it in Y. */
#pragma once

#include "arm/fields.h"
#include "base/quat.h"

/* The "format" of a rig file. */
#define ARM_RIG_FORMAT "rigproof-rig"

typedef enum ArmSide { ARM_RIGHT, ARM_LEFT } ArmSide;

typedef enum ArmFinger {
    ARM_THUMB,
    ARM_INDEX,
    ARM_MIDDLE,
    ARM_RING,
    ARM_LITTLE,
    ARM_FINGER_COUNT
} ArmFinger;

enum { ARM_PHALANX_COUNT = 3 };

/* A parent comes before its children. */
typedef enum ArmPartId {
    ARM_ROOT,
    ARM_UPPER_ARM,
    ARM_FOREARM,
    ARM_WRIST,
    ARM_HAND,
    ARM_FIRST_PHALANX, /* see arm_phalanx */
    ARM_ROD = ARM_FIRST_PHALANX + ARM_FINGER_COUNT * ARM_PHALANX_COUNT,
    ARM_PART_COUNT
} ArmPartId;

typedef enum ArmEffector { ARM_PIVOT, ARM_PALM, ARM_FINGERTIP, ARM_EFFECTOR_COUNT } ArmEffector;

typedef enum ArmPoseName {
    ARM_POSE_HIDDEN,
    ARM_POSE_IDLE,
    ARM_POSE_REACH,
    ARM_POSE_GRIP,
    ARM_POSE_POINT,
    ARM_POSE_PLUG,
    ARM_POSE_HOLD_TOOL,
    ARM_POSE_ZERO, /* all joints at zero; it has no recipe */
    ARM_POSE_NAME_COUNT,
    ARM_RECIPE_COUNT = ARM_POSE_ZERO
} ArmPoseName;

/* As files and the command line spell them. */
extern const char *const arm_side_names[2];
extern const char *const arm_finger_names[ARM_FINGER_COUNT];
extern const char *const arm_part_names[ARM_PART_COUNT];
extern const char *const arm_effector_names[ARM_EFFECTOR_COUNT];
extern const char *const arm_pose_names[ARM_POSE_NAME_COUNT];

/* Finds `word` in one of those lists. The error calls it a `what`, and offers the names. */
bool arm_name_find(const char *word, const char *what, const char *const *names, int count,
                   int *index, Error *error);

/* Square to the part's own axes. */
typedef struct ArmBox {
    Vec3 centre_cm, half_cm;
} ArmBox;

/* A part's frame is its parent's, moved by the offset, turned by the rest rotation, then turned
 * about the axis by its joint. From the root to the hand the offsets lie along +X, there is no
 * rest rotation, and the axes are fixed: -Y at the elbow, -X at the wrist and +Y at the hand. The
 * upper arm has a ball joint, and the rod slides along its X. */
typedef struct ArmPart {
    int parent;      /* an ArmPartId, or -1 for the root */
    Vec3 offset_cm;  /* in the parent's frame */
    Quat rest;       /* unit */
    Vec3 axis;       /* unit, in the part's own frame */
    double curl_deg; /* a phalanx's turn at curl 1 */
    ArmBox box;      /* zero for the root */
} ArmPart;

typedef struct ArmRange {
    double min, max;
} ArmRange;

typedef struct ArmLimits {
    double shoulder_cone_deg; /* the most between the upper arm and +X; 180 is no limit */
    ArmRange elbow_flex_deg;  /* within 0 to 180 */
    ArmRange wrist_roll_deg;  /* within ±180; all of that is no limit */
    ArmRange wrist_flex_deg;  /* likewise */
} ArmLimits;

typedef struct ArmRecipe {
    Vec3 pivot_cm;        /* the hand pivot's place; see arm_named_recipe for a rig's own */
    double elbow_out_deg; /* the elbow's swing about the shoulder-pivot line, from straight below */
    double wrist_roll_deg, wrist_flex_deg;
    double finger_curl[ARM_FINGER_COUNT];
    Vec3 shoulder_shift_cm; /* moves the whole arm, pivot included */
} ArmRecipe;

/* A box within the hand's, by two corners, as shares from 0 to 1 of that box along its axes. So a
 * shape carries over to a hand of any size. */
typedef struct ArmPalmPiece {
    Vec3 from, to;
} ArmPalmPiece;

enum { ARM_MAX_PALM_PIECES = 8 };

/* How the arm is seen in first person; see view.h. */
typedef struct ArmView {
    Vec3 shoulder_cm;                     /* from the eye, on the camera's axes */
    double depth_scale, jack_depth_scale; /* the share of its depth that it is drawn at */
    double wall_cm, near_cm;              /* what is drawn must lie between these depths */
    double fov_deg;                       /* from left to right */
    double aspect[2];                     /* the screen's width and height */
} ArmView;

typedef struct ArmRig {
    char name[64];
    ArmSide side;
    bool soft; /* the boxes bound skin, which gives way, so their overlap means nothing */
    ArmPart parts[ARM_PART_COUNT];
    double tip_cm[ARM_FINGER_COUNT];      /* each fingertip, along its last phalanx's X */
    Vec3 effector_cm[ARM_EFFECTOR_COUNT]; /* fixed in the hand's frame, whatever the curls */
    ArmLimits limits;
    double rod_stroke_cm; /* the rod slides by -stroke × elbow flexion / its upper limit */
    ArmRecipe recipes[ARM_RECIPE_COUNT];
    double recipe_arm_cm; /* the shoulder-to-pivot length that the recipes were written for */
    ArmPalmPiece palm_pieces[ARM_MAX_PALM_PIECES]; /* the palm as the thumb meets it */
    int palm_piece_count;
    ArmView view;
} ArmRig;

/* `phalanx` counts from 0 at the knuckle. */
static inline ArmPartId arm_phalanx(int finger, int phalanx)
{
    return (ArmPartId)(ARM_FIRST_PHALANX + finger * ARM_PHALANX_COUNT + phalanx);
}

/* Shoulder to elbow. */
static inline double arm_upper_cm(const ArmRig *rig)
{
    return rig->parts[ARM_FOREARM].offset_cm.x;
}

/* Elbow to hand pivot. */
static inline double arm_lower_cm(const ArmRig *rig)
{
    return rig->parts[ARM_WRIST].offset_cm.x + rig->parts[ARM_HAND].offset_cm.x;
}

/* Shoulder to hand pivot, with the elbow straight. */
static inline double arm_length_cm(const ArmRig *rig)
{
    return arm_upper_cm(rig) + arm_lower_cm(rig);
}

/* Between a right arm's space and that of `side`, either way. */
static inline Vec3 arm_mirror_point(ArmSide side, Vec3 v)
{
    return side == ARM_LEFT ? vec3(v.x, -v.y, v.z) : v;
}

static inline Quat arm_mirror_rotation(ArmSide side, Quat q)
{
    return side == ARM_LEFT ? (Quat){-q.x, q.y, -q.z, q.w} : q;
}

/* The built-in rig. It is parsed on each call: keep the value. */
ArmRig arm_rig_default(void);

typedef struct ArmMeasurements {
    double upper_cm; /* shoulder to elbow */
    double lower_cm; /* elbow to hand pivot */
    double hand_cm;  /* pivot to the straight middle fingertip */
} ArmMeasurements;

/* `model` stretched to positive measurements: offsets, boxes, effectors and the rod follow. */
ArmRig arm_rig_resized(const ArmRig *model, ArmMeasurements size);

/* For an arm that is `factor` times as long. */
ArmView arm_view_scaled(ArmView view, double factor);

/* As a rig file spells them, with the values that it allows. */
extern const Field arm_limits_fields[], arm_recipe_fields[], arm_view_fields[];

/* Whether the rig is consistent, as all other functions assume. The error names the field. */
bool arm_rig_check(const ArmRig *rig, Error *error);

/* The rig file of docs/formats.md. Reading checks the rig; writing and reading back is exact. */
bool arm_rig_from_json(const cJSON *json, ArmRig *rig, Error *error);
cJSON *arm_rig_to_json(const ArmRig *rig);
/* `hash`, unless NULL, gets the hash of the file's bytes. */
bool arm_rig_read(const char *path, ArmRig *rig, uint64_t *hash, Error *error);

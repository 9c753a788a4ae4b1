/* What is under test: a table of operations, and what their owner declares about them.
 *
 * Properties see only this, so the built-in core, a shared library and a process are judged
 * alike. Nothing in an answer is trusted: it may be illegal, or not finite. */
#pragma once

#include "arm/jack.h"
#include "arm/kinematics.h"
#include "arm/reach.h"

typedef enum SubjectAbility {
    /* Operations. */
    SUBJECT_REACH = 1 << 0,
    SUBJECT_FORWARD = 1 << 1,
    SUBJECT_BLEND = 1 << 2,
    SUBJECT_RETARGET = 1 << 3, /* a blend may change its goal part-way */
    SUBJECT_RECIPE = 1 << 4,
    SUBJECT_NAMED_POSE = 1 << 5,
    /* What it takes into account. */
    SUBJECT_PIVOT = 1 << 6,
    SUBJECT_PALM = 1 << 7,
    SUBJECT_FINGERTIP = 1 << 8,
    SUBJECT_ORIENTATION = 1 << 9,
    SUBJECT_LIMITS = 1 << 10,
    /* The fields of a ReachAnswer that it fills; at least one of the first two. */
    SUBJECT_JOINTS = 1 << 11,
    SUBJECT_POINTS = 1 << 12,
    SUBJECT_REACHABLE = 1 << 13,
    SUBJECT_LIMITED = 1 << 14,
    SUBJECT_ERROR = 1 << 15,
    SUBJECT_ANGLE_ERRORS = 1 << 16,
    /* More operations. */
    SUBJECT_JACK = 1 << 17,
    SUBJECT_CONTROLLER = 1 << 18, /* the built-in core alone */
    SUBJECT_EVERYTHING = (1 << 19) - 1
} SubjectAbility;

/* Abilities that a subject must ask for, and that no file of answers has. */
enum {
    SUBJECT_SHIFT = 1 << 28,  /* it reaches from a shifted shoulder */
    SUBJECT_ANY_RIG = 1 << 29 /* it has `take_rig` */
};

static inline unsigned subject_effector_ability(ArmEffector effector)
{
    return (unsigned)SUBJECT_PIVOT << effector;
}

/* The fields mean what they do in a ReachResult. */
typedef struct ReachAnswer {
    ArmPose pose;           /* SUBJECT_JOINTS */
    Vec3 elbow_cm, hand_cm; /* SUBJECT_POINTS: the two pivots, in arm space */
    bool reachable, limited;
    double error_cm;
    double hand_dir_error_deg, twist_error_deg; /* SUBJECT_ANGLE_ERRORS */
} ReachAnswer;

/* A whole blend, so that a subject needs to keep nothing between calls. */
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

typedef struct Subject Subject;

/* An operation is called only if it is declared. It gives false when it has no answer at all (a
 * crash, or nonsense), which fails the case. */
typedef struct SubjectOperations {
    bool (*reach)(Subject *subject, const ReachRequest *request, ReachAnswer *answer, Error *error);
    /* Places the parts of the rig as if it were on `side`. */
    bool (*forward)(Subject *subject, ArmSide side, const ArmPose *pose, ArmPlacement *placement,
                    Error *error);
    bool (*blend)(Subject *subject, const BlendRequest *request, ArmPose *pose, Error *error);
    bool (*recipe)(Subject *subject, const ArmRecipe *recipe, ArmPose *pose, Error *error);
    bool (*named_pose)(Subject *subject, const char *name, ArmPose *pose, Error *error);
    /* One moment of a jack-in, as if the rig were on `side`. No pose in the request is shifted. */
    bool (*jack)(Subject *subject, ArmSide side, const JackRequest *request, double time_s,
                 JackState *state, Error *error);
    const struct ControllerOperations *controller;
    /* Later operations are for this rig. */
    bool (*take_rig)(Subject *subject, const ArmRig *rig, Error *error);
    /* Called in a worker before its cases, and again after a breakdown, to load or start what is
     * not yet running; may be NULL. What goes wrong shows in the next operation. */
    void (*prepare)(Subject *subject);
    /* The lines that it logged with its last request, if that got no answer; may be NULL. The
     * caller must show them. */
    const char *(*stderr_log)(const Subject *subject);
    /* Releases `state`; may be NULL. */
    void (*close)(Subject *subject);
} SubjectOperations;

struct Subject {
    char name[64];
    char version[64];
    unsigned abilities; /* of SubjectAbility */
    /* The rig that it was opened with, unless it has declared lengths and limits of its own. */
    bool has_own_rig;
    ArmRig rig;
    /* Not empty when it broke down before saying what it offers; it then has no abilities. */
    char start_failure[1024];
    const SubjectOperations *operations;
    void *state;
};

/* The core in src/arm, which has every ability. It copies the rig. */
Subject *subject_open_builtin(const ArmRig *rig);
/* Frees the subject; NULL is allowed. */
void subject_close(Subject *subject);

/* Why a subject with `abilities` cannot take a property with `needs`, or NULL if it can. */
const char *subject_lack(unsigned abilities, unsigned needs);

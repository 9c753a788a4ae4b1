/* The solver protocol of docs/protocol.md: one JSON line is answered by one JSON line. This is
 * both of its sides; how the lines travel is left to the caller. */
#pragma once

#include "solver/subject.h"

enum { PROTOCOL_VERSION = 1 };

#define PROTOCOL_OPS                                                                               \
    (SUBJECT_REACH | SUBJECT_FORWARD | SUBJECT_BLEND | SUBJECT_RETARGET | SUBJECT_RECIPE |         \
     SUBJECT_NAMED_POSE | SUBJECT_JACK)
#define PROTOCOL_REPORTS                                                                           \
    (SUBJECT_JOINTS | SUBJECT_POINTS | SUBJECT_REACHABLE | SUBJECT_LIMITED | SUBJECT_ERROR |       \
     SUBJECT_ANGLE_ERRORS)

typedef struct Line {
    const char *text;
    size_t length;
} Line;

/* The way to a solver. A subject that uses the operations below has one first in its `state`. */
typedef struct Remote {
    /* Answers `request`. The line must last until the next call. */
    bool (*exchange)(struct Remote *remote, Line *answer, Error *error);
    /* Optional: called when an answer made no sense, so that later ones may be out of step. */
    void (*lose_step)(struct Remote *remote);
    /* Optional: called after each request, with whether it got an object that is no error. */
    void (*settle)(struct Remote *remote, bool answered);
    bool blends_shift; /* see Hello */
    unsigned unseen;   /* the reports that its sampled answers lacked, if it listed none */
    Text request;      /* ends in "}\n"; the owner frees it */
} Remote;

bool remote_reach(Subject *subject, const ReachRequest *request, ReachAnswer *answer, Error *error);
bool remote_forward(Subject *subject, ArmSide side, const ArmPose *pose, ArmPlacement *placement,
                    Error *error);
bool remote_blend(Subject *subject, const BlendRequest *request, ArmPose *pose, Error *error);
bool remote_recipe(Subject *subject, const ArmRecipe *recipe, ArmPose *pose, Error *error);
bool remote_named_pose(Subject *subject, const char *name, ArmPose *pose, Error *error);
bool remote_jack(Subject *subject, ArmSide side, const JackRequest *request, double time_s,
                 JackState *state, Error *error);

/* The start of a SubjectOperations. */
#define REMOTE_OPERATIONS .reach = remote_reach, REMOTE_OTHER_OPERATIONS
#define REMOTE_OTHER_OPERATIONS                                                                    \
    .forward = remote_forward, .blend = remote_blend, .recipe = remote_recipe,                     \
    .named_pose = remote_named_pose, .jack = remote_jack

/* Exchanges `remote->request` for an object to delete. An {"error": ...} answer is a failure. */
cJSON *remote_ask(Remote *remote, Error *error);

/* Each replaces the contents of `line` with a request. */
void protocol_write_hello(Text *line, const ArmRig *rig);
void protocol_write_reach(Text *line, const ReachRequest *request);

/* What a hello says beyond the fields of a Subject. */
typedef struct Hello {
    bool lists_reports; /* if not, the subject is taken to report everything until it is sampled */
    bool blends_shift;  /* if not, blends are sent without the shoulder's shift */
    bool any_rig;       /* it may be greeted again, with another rig */
} Hello;

/* Sets the name, version and abilities of `subject`, and changes its rig if it has its own. */
bool protocol_read_hello(const cJSON *answer, Subject *subject, Hello *hello, Error *error);
/* Which of PROTOCOL_REPORTS an answer to a reach holds. */
unsigned protocol_reports_in(const cJSON *answer);
/* An easy reach with the subject's first effector; `u` and `v`, from -1 to 1, choose the place. */
ReachRequest protocol_sample_reach(const Subject *subject, double u, double v, bool oriented);
/* Replaces the subject's reports with those seen in its answers to such reaches. */
bool protocol_settle_reports(Subject *subject, unsigned seen, Error *error);

/* Appends the built-in core's answer to one request, with its newline; {"error": ...} for a bad
 * one. `core` comes from subject_open_builtin, and a hello replaces its rig. */
void protocol_serve(Subject *core, Line request, Text *answer);

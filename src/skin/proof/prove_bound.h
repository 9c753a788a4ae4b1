/* How long an edge can get while the joints stay in a box of angles. The derivation is in
 * prove_bound.c. Making the model is linear in the skeleton; a span costs one step for each
 * joint above its two ends. */
#pragma once

#include "skin/character/character.h"

/* A joint whose range lets it leave its rest. */
typedef struct ProofJoint {
    const Joint *joint;
    int parent;   /* the next such joint above, which comes earlier; or NO_JOINT */
    Affine link;  /* from its frame before its turn to the parent's after, or the world */
    double gain;  /* the most that `link` lengthens a vector; NaN if nothing is known */
    bool is_even; /* `link` lengthens all vectors nearly alike */
} ProofJoint;

typedef struct ProofBinding {
    int joint;   /* the nearest at or above its node, or NO_JOINT */
    Affine link; /* from the bind pose to that joint's frame, or the world */
    /* Rounding moves a vertex by less than the first, plus the second times its bind distance. */
    double error_cm, error_share;
} ProofBinding;

/* The skeleton with all that cannot turn multiplied out. The character must outlive it. */
typedef struct ProofModel {
    const Character *character;
    ProofJoint *joints;
    int joint_count;
    ProofBinding *bindings;
} ProofModel;

/* Free its joints and bindings. */
ProofModel proof_model_of(const Character *character);

enum { NO_TERM = -1 };

/* One joint's part in a span. Callers set the box; the rest belongs to prove_bound.c. */
typedef struct SpanTerm {
    double at_deg[AXIS_COUNT], half_deg[AXIS_COUNT]; /* the box's centre and half widths */
    double doubt_cm[AXIS_COUNT];                     /* how much each width adds to the bound */
    int joint, parent;                               /* in the model, and among the terms */
    Vec3 own_cm, carried_cm, turned_cm, pull, swing_rad;
    Quat swing, turn;
    double weight, gain, above_rad;
} SpanTerm;

/* The vector between two vertices, as a function of the joints' angles. Scratch for one thread. */
typedef struct Span {
    const ProofModel *model;
    SpanTerm *terms; /* parents first */
    int term_count;
    Vec3 fixed_cm;
    double gain, slack_cm; /* the true length is at most gain × the terms' length + slack */
    int *term_of;          /* scratch: NO_TERM for each of the model's joints */
    uint64_t steps;        /* terms evaluated so far */
} Span;

/* Aims the span at two weighted vertices, with the whole ranges as its box. Joints that only turn
 * the edge as a whole drop out, as long as that loosens the bound by under `spare_cm`. */
void span_aim(Span *span, Edge ends, double spare_cm);
void span_open_box(Span *span);
/* Takes a term out, and counts it at its longest from then on: the bound stays true, over three
 * angles fewer. False, with nothing changed, if it has terms below it. */
bool span_shed(Span *span, int term);

/* The length at the box's centre. It is too long by up to twice the `spare_cm` given, and twice
 * what was shed. */
double span_length_cm(Span *span);
/* No pose in the box makes it longer; NaN when nothing is known. Also gives span_length_cm. */
double span_bound_cm(Span *span, double *centre_cm);

static inline const ProofJoint *span_joint(const Span *span, int term)
{
    return &span->model->joints[span->terms[term].joint];
}

/* The lengths that a clip can take too far: edges and seams, each with its bounds, for a sieve. */
#pragma once

#include "skin/checks/table.h"
#include "skin/kernels/sieve.h"

typedef struct SuspectSpans {
    SweptEdge *items; /* a strain is the share of a default limit */
    double *caps_cm;  /* up to which it is not torn, open, or part of a patch */
    /* Each one's number among the body's edges, or after those among its seams; rising. */
    uint32_t *numbers;
    size_t count;
    double *slack_cm; /* how much the clip's morphs can change each, or NULL */
} SuspectSpans;

typedef enum SpanKind {
    SPAN_BENDING,
    SPAN_RIGID,    /* on one bone, so that only a scale, a shear or a morph changes it */
    SPAN_OF_TWINS, /* in one place and weighted alike, so that only a morph does */
    SPAN_KIND_COUNT,
} SpanKind;

void suspect_spans_list(Inspector *inspector, SuspectSpans kinds[SPAN_KIND_COUNT]);
void suspect_spans_free(SuspectSpans *spans);

/* By what share of their lengths all can grow, and stay within their caps and that strain. */
double suspect_spans_tolerance(const SuspectSpans *spans, double strain);
/* Sets `slack_cm`. `gains` has, for each vertex, the most that a pose scales its morphs by. */
void suspect_spans_morph(SuspectSpans *spans, const Body *body, const Morphing *morphing,
                         const double *gains);
/* Adds, in every lane, the numbers of those that slack alone could take past a cap or that strain.
 */
void suspect_spans_doubt_slack(const SuspectSpans *spans, double strain, Doubts *doubts);

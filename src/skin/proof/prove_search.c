/* Branch and bound: halve the box until the bound clears each part, or a centre tears. */
#include "skin/proof/prove_search.h"
#include "base/memory.h"

/* Deeper boxes are too small to tell from a pose that sits on the limit. */
enum { MAX_DEPTH = 400 };

void prover_init(Prover *prover, const Character *character)
{
    ProofModel model = proof_model_of(character);
    size_t count = (size_t)model.joint_count;
    *prover = (Prover){model,
                       {&prover->model, NEW(SpanTerm, count), .term_of = NEW(int, count)},
                       posed_new(character)};
    for (size_t i = 0; i < count; i++)
        prover->span.term_of[i] = NO_TERM;
}

void prover_free(Prover *prover)
{
    free(prover->model.joints);
    free(prover->model.bindings);
    free(prover->span.terms);
    free(prover->span.term_of);
    posed_free(prover->posed);
}

typedef struct Split {
    double *at_deg, *half_deg;
    double whole_at_deg, whole_half_deg;
    double side; /* -1 or 1: the half that is being searched */
    bool is_second;
} Split;

static void enter_half(const Split *split)
{
    *split->half_deg = split->whole_half_deg / 2;
    *split->at_deg = split->whole_at_deg + split->side * *split->half_deg;
}

/* Splits the angle that adds most doubt, and starts with the half farther from rest. */
static bool choose_split(Span *span, Split *split)
{
    double most_cm = 0;
    *split = (Split){0};
    FOR_EACH (SpanTerm, term, span->terms, span->term_count)
        for (int axis = 0; axis < AXIS_COUNT; axis++)
            if (term->doubt_cm[axis] > most_cm) {
                most_cm = term->doubt_cm[axis];
                *split = (Split){&term->at_deg[axis], &term->half_deg[axis], term->at_deg[axis],
                                 term->half_deg[axis], copysign(1, term->at_deg[axis])};
            }
    return split->at_deg != NULL;
}

/* Moves on to the next box that is still to be searched, and gives its depth; 0 when none is. */
static int next_box(Split *splits, int depth)
{
    for (; depth > 0 && splits[depth - 1].is_second; depth--) {
        *splits[depth - 1].at_deg = splits[depth - 1].whole_at_deg;
        *splits[depth - 1].half_deg = splits[depth - 1].whole_half_deg;
    }
    if (depth > 0) {
        splits[depth - 1].is_second = true;
        splits[depth - 1].side *= -1;
        enter_half(&splits[depth - 1]);
    }
    return depth;
}

/* The most that a climb finds without that term; infinite if it cannot be shed. */
static double climb_without(Span *span, int term)
{
    Span trial = *span;
    trial.terms = memory_copy(span->terms, (size_t)span->term_count, sizeof(SpanTerm));
    span_open_box(&trial);
    double length_cm = span_shed(&trial, term) ? span_climb(&trial, NULL) : INFINITY;
    span->steps = trial.steps;
    free(trial.terms);
    return length_cm;
}

bool search_shed_terms(Span *span, double limit_cm, uint64_t last_step)
{
    int count = span->term_count;
    span_open_box(span);
    double most_cm = (span_climb(span, NULL) + limit_cm) / 2;
    for (int i = count - 1; i >= 0 && span->steps < last_step; i--)
        if (climb_without(span, i) < fmin(most_cm, limit_cm))
            span_shed(span, i);
    return span->term_count < count;
}

ProofVerdict search_pair(Prover *prover, const ProofPair *pair, uint64_t last_step,
                         Witness *witness)
{
    Span *span = &prover->span;
    Split splits[MAX_DEPTH];
    int depth = 0;
    span_open_box(span);
    while (span->steps < last_step) {
        double centre_cm, bound_cm = span_bound_cm(span, &centre_cm);
        if (bound_cm <= pair->limit_cm) {
            depth = next_box(splits, depth);
            if (depth == 0)
                return PROOF_PROVED;
        } else if (centre_cm > pair->limit_cm) {
            /* No box round this centre can be cleared, so only a tear can settle the pair. */
            span_climb(span, NULL);
            return witness_confirm(prover, pair, witness) ? PROOF_TORN : PROOF_UNDECIDED;
        } else if (isfinite(bound_cm) && depth < MAX_DEPTH && choose_split(span, &splits[depth])) {
            enter_half(&splits[depth++]);
        } else {
            break;
        }
    }
    return PROOF_UNDECIDED;
}

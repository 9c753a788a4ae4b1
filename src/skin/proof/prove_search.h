/* The search for a pose that breaks one pair. For prove*.c, and the properties that check them. */
#pragma once

#include "skin/proof/prove.h"
#include "skin/proof/prove_bound.h"

typedef struct Prover {
    ProofModel model;
    Span span;
    Posed *posed;
} Prover;

/* It points into itself: do not copy it. */
void prover_init(Prover *prover, const Character *character);
void prover_free(Prover *prover);

/* Moves the span's centre uphill, from where it is, and gives its length there. Only the terms
 * that `is_free` marks move, or with NULL all. */
double span_climb(Span *span, const bool *is_free);

/* Whether the span's centre breaks the pair as the reference skins it. If so it fills `witness`,
 * whose `turns` are new. */
bool witness_confirm(Prover *prover, const ProofPair *pair, Witness *witness);
/* Replaces the witness by one of the same pair with fewer joints and rounder angles, if it can. */
void witness_simplify(Prover *prover, Witness *witness);

/* Sheds the terms that can point nearly any way, while the span still seems to stay well within
 * the limit. False if there are none. */
bool search_shed_terms(Span *span, double limit_cm, uint64_t last_step);
/* Branch and bound over the aimed span's whole ranges, until its steps reach `last_step`. */
ProofVerdict search_pair(Prover *prover, const ProofPair *pair, uint64_t last_step,
                         Witness *witness);

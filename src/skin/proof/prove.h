/* Proves that no pose of the character's joints within their ranges tears an edge or opens a seam
 * of the judged skin, or finds one that does. Linear in the body, plus a search whose budget is
 * counted in steps, so the verdict does not depend on the machine's speed. */
#pragma once

#include "skin/pose/posed.h"

typedef enum ProofVerdict { PROOF_UNDECIDED, PROOF_PROVED, PROOF_TORN } ProofVerdict;

/* An edge or a seam. */
typedef struct ProofPair {
    Edge ends;
    bool is_seam;
    double rest_cm, limit_cm; /* it fails when longer than the limit */
} ProofPair;

typedef struct JointTurn {
    const Joint *joint;
    double angles_deg[AXIS_COUNT];
} JointTurn;

/* A pose in range that breaks a pair, as the reference skins it. Other joints are at rest. */
typedef struct Witness {
    ProofPair pair;
    double posed_cm;
    JointTurn *turns; /* the one most to blame first */
    size_t turn_count;
} Witness;

typedef struct PairCounts {
    size_t all; /* in the judged skin */
    size_t in_hand;
    size_t open; /* left to the search by the first bound */
    size_t torn, undecided;
} PairCounts;

/* Bits: a vertex ends such a pair, and some pose was seen to break it. */
enum { ENDS_TORN_EDGE = 1, ENDS_OPEN_SEAM = 2 };

typedef struct Proof {
    ProofVerdict verdict;
    const char *reason; /* why it is undecided, or NULL */
    PairCounts edges, seams;
    uint64_t steps;
    Witness witness; /* when torn */
    uint8_t *blamed; /* those bits, for each vertex */
    size_t blamed_count;
    bool *is_undecided; /* for each vertex: it ends a pair that was neither cleared nor broken */
} Proof;

enum { PROOF_DEFAULT_STEPS = 20000000 };

/* A step is one joint evaluated for one pair. The character must outlive the proof. */
Proof prove_character(const Character *character, uint64_t budget_steps);
void proof_free(Proof *proof);

/* "proved", "torn" or "undecided". */
const char *proof_verdict_name(ProofVerdict verdict);

/* Growth over the growth allowed: above 1 it is broken. */
static inline double pair_strain(const ProofPair *pair, double length_cm)
{
    return (length_cm - pair->rest_cm) / (pair->limit_cm - pair->rest_cm);
}

/* Puts `posed` at rest but for the witness's joints. It updates nothing else. */
void witness_apply(const Witness *witness, const Character *character, Posed *posed);

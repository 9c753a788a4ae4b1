/* Bound every pair; climb on those left open, which finds most tears; then search the rest. */
#include "skin/proof/prove.h"

#include "base/memory.h"
#include "skin/faults/seams.h"
#include "skin/faults/stretch.h"
#include "skin/faults/worst.h"
#include "skin/proof/prove_search.h"

/* Of a pair's allowed growth, what dropping the joints above it may cost. */
static const double SPARE_SHARE = 0.003;
/* Once a tear is known, searching on only adds to the blame, and gets a part of the budget. */
enum { WITNESSES_TRIED = 24, BUDGET_PARTS_WHEN_TORN = 16 };
enum { FIRST_ROUND_STEPS = 2048, ROUND_GROWTH = 8, LEAST_SHEDDING_STEPS = 8192 };

typedef struct OpenPair {
    ProofPair pair;
    double strain; /* the most that is feared; after the climb, the most that was seen */
    bool is_settled;
} OpenPair;

typedef struct Work {
    Prover prover;
    Proof proof;
    OpenPair *open;
    size_t open_count, moving_count;
    Witness witnesses[WITNESSES_TRIED]; /* the worst first */
    size_t witness_count;
    uint64_t last_step, steps_when_torn; /* of the search */
} Work;

static uint64_t earlier(uint64_t step, uint64_t other)
{
    return step < other ? step : other;
}

static void shorten_search(Work *work)
{
    work->last_step = earlier(work->last_step, work->prover.span.steps + work->steps_when_torn);
}

static PairCounts *counts_of(Work *work, const ProofPair *pair)
{
    return pair->is_seam ? &work->proof.seams : &work->proof.edges;
}

static Span *aim_at(Work *work, const ProofPair *pair)
{
    span_aim(&work->prover.span, pair->ends, SPARE_SHARE * (pair->limit_cm - pair->rest_cm));
    return &work->prover.span;
}

static bool can_move(const ProofModel *model, uint32_t vertex)
{
    InfluenceList list = body_influences(model->character->body, vertex);
    for (size_t i = 0; i < list.count; i++)
        if (model->bindings[list.items[i].binding].joint != NO_JOINT)
            return true;
    return false;
}

static void bound_pair(Work *work, Edge ends, bool is_seam)
{
    const ProofModel *model = &work->prover.model;
    const Thresholds *thresholds = &model->character->thresholds;
    const Vec3 *rest_cm = model->character->body->rest_cm;
    ProofPair pair = {ends, is_seam, vec3_distance(rest_cm[ends.a], rest_cm[ends.b])};
    pair.limit_cm = is_seam ? pair.rest_cm + thresholds->seam_cm
                            : edge_limit_cm(model->character, ends, pair.rest_cm);
    work->moving_count += can_move(model, ends.a) || can_move(model, ends.b);
    if (!focus_holds(model->character->focus, ends.a, ends.b, ends.b))
        return;
    double centre_cm, bound_cm = span_bound_cm(aim_at(work, &pair), &centre_cm);
    counts_of(work, &pair)->all++;
    counts_of(work, &pair)->in_hand += character_edge_in_hand(model->character, ends);
    if (bound_cm <= pair.limit_cm)
        return;
    counts_of(work, &pair)->open++;
    *APPEND(work->open, work->open_count) = (OpenPair){pair, pair_strain(&pair, bound_cm)};
}

static void bound_pairs(Work *work, const Character *character)
{
    const Body *body = character->body;
    for (size_t i = 0; i < body->edge_count; i++)
        if (character_judges_edge(character, body->edges[i]))
            bound_pair(work, body->edges[i], false);
    Seams seams;
    seams_init(&seams, character);
    for (size_t i = 0; i < seams.count; i++)
        if (seam_can_fail(seams.pairs[i]))
            bound_pair(work, (Edge){seams.pairs[i].a, seams.pairs[i].b}, true);
    seams_free(&seams);
}

static int by_strain(const void *first, const void *second)
{
    const OpenPair *a = first, *b = second;
    int order = fault_is_worse(true, b->strain, true, a->strain) -
                fault_is_worse(true, a->strain, true, b->strain);
    Edge x = a->pair.ends, y = b->pair.ends;
    return order ? order : x.a != y.a ? (x.a > y.a) - (x.a < y.a) : (x.b > y.b) - (x.b < y.b);
}

static void sort_open(Work *work)
{
    if (work->open_count > 1)
        qsort(work->open, work->open_count, sizeof(OpenPair), by_strain);
}

static bool grows_more(const Witness *a, const Witness *b)
{
    return a->posed_cm - a->pair.limit_cm > b->posed_cm - b->pair.limit_cm;
}

/* Takes the witness. */
static void note_tear(Work *work, OpenPair *open, Witness *witness)
{
    Proof *proof = &work->proof;
    Edge ends = open->pair.ends;
    open->is_settled = true;
    counts_of(work, &open->pair)->torn++;
    proof->blamed_count += (size_t)!proof->blamed[ends.a] + !proof->blamed[ends.b];
    uint8_t bit = open->pair.is_seam ? ENDS_OPEN_SEAM : ENDS_TORN_EDGE;
    proof->blamed[ends.a] |= bit;
    proof->blamed[ends.b] |= bit;
    if (work->witness_count == WITNESSES_TRIED) {
        Witness *last = &work->witnesses[WITNESSES_TRIED - 1];
        free(grows_more(witness, last) ? last->turns : witness->turns);
    }
    KEEP_IF_WORST(work->witnesses, work->witness_count, witness, grows_more);
}

static void climb_open(Work *work, uint64_t last_step)
{
    sort_open(work);
    for (size_t i = 0; i < work->open_count && work->prover.span.steps < last_step; i++) {
        OpenPair *open = &work->open[i];
        Witness witness;
        open->strain = pair_strain(&open->pair, span_climb(aim_at(work, &open->pair), NULL));
        if (open->strain > 1 && witness_confirm(&work->prover, &open->pair, &witness))
            note_tear(work, open, &witness);
    }
}

static ProofVerdict search_with(Work *work, const ProofPair *pair, uint64_t last_step,
                                Witness *witness)
{
    Span *span = aim_at(work, pair);
    ProofVerdict verdict = PROOF_UNDECIDED;
    /* Boxes multiply with each angle, so first spend half the steps on fewer angles. */
    uint64_t half_steps = (last_step - span->steps) / 2, half_step = span->steps + half_steps;
    if (half_steps >= LEAST_SHEDDING_STEPS && search_shed_terms(span, pair->limit_cm, half_step))
        verdict = search_pair(&work->prover, pair, half_step, witness);
    if (verdict != PROOF_UNDECIDED)
        return verdict;
    aim_at(work, pair);
    verdict = search_pair(&work->prover, pair, last_step, witness);
    if (verdict != PROOF_UNDECIDED)
        return verdict;
    /* What the dropped joints cost may be all that is in the way. */
    span_aim(&work->prover.span, pair->ends, 0);
    return search_pair(&work->prover, pair, last_step, witness);
}

/* Gives each pair up to `own_steps`, and says whether more would help any. */
static bool search_round(Work *work, uint64_t own_steps)
{
    const Span *span = &work->prover.span;
    bool wants_more = false;
    for (size_t i = 0; i < work->open_count && span->steps < work->last_step; i++) {
        OpenPair *open = &work->open[i];
        if (open->is_settled)
            continue;
        uint64_t last_step = earlier(span->steps + own_steps, work->last_step);
        Witness witness;
        ProofVerdict verdict = search_with(work, &open->pair, last_step, &witness);
        open->is_settled = verdict == PROOF_PROVED;
        if (verdict == PROOF_TORN) {
            note_tear(work, open, &witness);
            shorten_search(work);
        }
        wants_more |= !open->is_settled && span->steps >= last_step;
    }
    return wants_more;
}

/* In rounds of growing length, so that one hard pair cannot hide a tear in another. */
static void search_open(Work *work)
{
    sort_open(work);
    if (work->witness_count > 0)
        shorten_search(work);
    for (uint64_t own_steps = FIRST_ROUND_STEPS; search_round(work, own_steps);)
        own_steps *= ROUND_GROWTH;
    FOR_EACH (const OpenPair, open, work->open, work->open_count) {
        if (open->is_settled)
            continue;
        counts_of(work, &open->pair)->undecided++;
        work->proof.is_undecided[open->pair.ends.a] = work->proof.is_undecided[open->pair.ends.b] =
            true;
    }
}

static Witness simplest_witness(Work *work)
{
    Witness *best = work->witnesses, *end = best + work->witness_count;
    for (Witness *witness = best; witness < end; witness++) {
        witness_simplify(&work->prover, witness);
        if (witness->turn_count < best->turn_count)
            best = witness;
        if (best->turn_count <= 1)
            break;
    }
    for (Witness *witness = work->witnesses; witness < end; witness++)
        if (witness != best)
            free(witness->turns);
    return *best;
}

static const char *why_undecided(const Work *work, const Character *character)
{
    const char *cannot_tell = character_cannot_tell(character);
    if (cannot_tell)
        return cannot_tell;
    if (work->moving_count == 0)
        return "no joint that moves skin may turn; check the hands and the ranges";
    if (work->proof.edges.undecided + work->proof.seams.undecided > 0)
        return "some edges or seams could be neither cleared nor torn; give 'rigproof skin prove' "
               "more --steps, or narrow the ranges";
    return NULL;
}

Proof prove_character(const Character *character, uint64_t budget_steps)
{
    Work work = {.proof.blamed = NEW(uint8_t, character->body->vertex_count),
                 .proof.is_undecided = NEW(bool, character->body->vertex_count),
                 .last_step = budget_steps,
                 .steps_when_torn = budget_steps / BUDGET_PARTS_WHEN_TORN};
    Prover *prover = &work.prover;
    Proof *proof = &work.proof;
    prover_init(prover, character);
    bound_pairs(&work, character);
    prover->span.steps = 0;
    climb_open(&work, budget_steps / 2);
    search_open(&work);
    proof->steps = prover->span.steps;
    if (work.witness_count > 0) {
        proof->verdict = PROOF_TORN;
        proof->witness = simplest_witness(&work);
    } else {
        proof->reason = why_undecided(&work, character);
        proof->verdict = proof->reason ? PROOF_UNDECIDED : PROOF_PROVED;
    }
    free(work.open);
    prover_free(prover);
    return *proof;
}

void proof_free(Proof *proof)
{
    free(proof->witness.turns);
    free(proof->blamed);
    free(proof->is_undecided);
    *proof = (Proof){0};
}

const char *proof_verdict_name(ProofVerdict verdict)
{
    static const char *const names[] = {"undecided", "proved", "torn"};
    return names[verdict];
}

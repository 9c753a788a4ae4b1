/* Finding a pose that breaks a pair, and making it one that a person can read. */
#include <string.h>

#include "base/memory.h"
#include "skin/proof/prove_search.h"

enum { CLIMB_ROUNDS = 6, CLIMB_STOPS = 4, MOST_TERMS_PAIRED = 12 };
/* Simplifying keeps this much strain, where it has it, so that the tear is plain in any engine. */
static const double PLAIN_STRAIN = 1.05;
/* A witness must still tear once it has been through a file. */
static const double LEAST_STRAIN = 1 + 1e-7;

/* Every range includes rest. */
static void put_at_rest(Span *span, int term)
{
    memset(span->terms[term].at_deg, 0, sizeof span->terms[term].at_deg);
}

static double climb_axis(Span *span, double *angle_deg, AngleRange range, double best_cm)
{
    double best_deg = *angle_deg;
    for (int stop = 0; stop <= CLIMB_STOPS && range.low_deg < range.high_deg; stop++) {
        *angle_deg = clamp(lerp(range.low_deg, range.high_deg, (double)stop / CLIMB_STOPS),
                           range.low_deg, range.high_deg);
        double length_cm = *angle_deg == best_deg ? best_cm : span_length_cm(span);
        if (length_cm > best_cm * (1 + 1e-9)) {
            best_cm = length_cm;
            best_deg = *angle_deg;
        }
    }
    *angle_deg = best_deg;
    return best_cm;
}

double span_climb(Span *span, const bool *is_free)
{
    double best_cm = span_length_cm(span), before_cm = -1;
    for (int round = 0; round < CLIMB_ROUNDS && best_cm > before_cm; round++) {
        before_cm = best_cm;
        for (int i = 0; i < span->term_count; i++)
            for (int axis = 0; axis < AXIS_COUNT && (!is_free || is_free[i]); axis++)
                best_cm = climb_axis(span, &span->terms[i].at_deg[axis],
                                     span_joint(span, i)->joint->ranges[axis], best_cm);
    }
    return best_cm;
}

void witness_apply(const Witness *witness, const Character *character, Posed *posed)
{
    posed_reset(posed, character);
    FOR_EACH (const JointTurn, turn, witness->turns, witness->turn_count)
        posed->local[turn->joint->node].rotation =
            joint_rotation(&character->skeleton, turn->joint, turn->angles_deg);
}

static double reference_length_cm(Prover *prover, const Witness *witness)
{
    const Character *character = prover->model.character;
    witness_apply(witness, character, prover->posed);
    return posed_distance_cm(prover->posed, character, witness->pair.ends);
}

bool witness_confirm(Prover *prover, const ProofPair *pair, Witness *witness)
{
    const Span *span = &prover->span;
    Witness found = {*pair};
    for (int j = 0; j < prover->model.joint_count; j++) {
        JointTurn turn = {prover->model.joints[j].joint};
        for (int i = 0; i < span->term_count; i++)
            if (span->terms[i].joint == j)
                memcpy(turn.angles_deg, span->terms[i].at_deg, sizeof turn.angles_deg);
        /* A constrained bone is free in the bound, but not in a pose. */
        if (vec3_length(vec3_from(turn.angles_deg)) > 0 &&
            character_joint_at(prover->model.character, turn.joint->node))
            *APPEND(found.turns, found.turn_count) = turn;
    }
    found.posed_cm = reference_length_cm(prover, &found);
    if (pair_strain(pair, found.posed_cm) > LEAST_STRAIN) {
        *witness = found;
        return true;
    }
    free(found.turns);
    return false;
}

static void span_take_pose(Span *span, const Witness *witness)
{
    for (int i = 0; i < span->term_count; i++) {
        put_at_rest(span, i);
        for (size_t t = 0; t < witness->turn_count; t++)
            if (witness->turns[t].joint == span_joint(span, i)->joint)
                memcpy(span->terms[i].at_deg, witness->turns[t].angles_deg,
                       sizeof span->terms[i].at_deg);
    }
}

/* Climbs with two terms, or one given twice, while all the others are at rest. */
static double climb_with(Span *span, int first, int second, bool *is_free)
{
    span_open_box(span);
    for (int i = 0; i < span->term_count; i++) {
        is_free[i] = i == first || i == second;
        if (!is_free[i])
            put_at_rest(span, i);
    }
    return span_climb(span, is_free);
}

/* Leaves the span at the best pose of one joint, or of two, and says whether that is enough. */
static bool few_joints_reach(Span *span, bool two, double needed_cm, bool *is_free)
{
    int best[2] = {0};
    double best_cm = 0;
    for (int first = 0; first < span->term_count; first++)
        for (int second = first + two; second < (two ? span->term_count : first + 1); second++) {
            double length_cm = climb_with(span, first, second, is_free);
            if (length_cm > best_cm) {
                best_cm = length_cm;
                best[0] = first;
                best[1] = second;
            }
        }
    return climb_with(span, best[0], best[1], is_free) > needed_cm;
}

/* Puts at rest each joint that the others can do without. */
static void shed_joints(Span *span, double needed_cm, bool *is_free)
{
    size_t count = (size_t)span->term_count;
    memset(is_free, true, count);
    for (int i = span->term_count - 1; i >= 0; i--) {
        SpanTerm *before = memory_copy(span->terms, count, sizeof(SpanTerm));
        put_at_rest(span, i);
        is_free[i] = false;
        if (!(span_climb(span, is_free) > needed_cm)) {
            memcpy(span->terms, before, count * sizeof(SpanTerm));
            is_free[i] = true;
        }
        free(before);
    }
}

static void round_angle(Span *span, double *angle_deg, AngleRange range, double needed_cm)
{
    static const double units_deg[] = {1000, 10, 5, 1, 0.1}; /* the first rounds to 0 */
    double exact_deg = *angle_deg;
    for (size_t i = 0; i < 2 * COUNT_OF(units_deg); i++) {
        double unit_deg = units_deg[i / 2], units = exact_deg / unit_deg;
        double rounded_deg = (i % 2 ? copysign(ceil(fabs(units)), units) : trunc(units)) * unit_deg;
        *angle_deg = rounded_deg + 0.0;
        if (rounded_deg >= range.low_deg && rounded_deg <= range.high_deg &&
            span_length_cm(span) >= needed_cm)
            return;
    }
    *angle_deg = exact_deg;
}

/* First comes the turn without which the pair is shortest. */
static void put_blamed_first(Prover *prover, Witness *witness)
{
    size_t blamed = 0;
    double least_cm = INFINITY;
    for (size_t i = 0; i < witness->turn_count; i++) {
        JointTurn turn = witness->turns[i];
        witness->turns[i] = (JointTurn){turn.joint};
        double length_cm = reference_length_cm(prover, witness);
        witness->turns[i] = turn;
        if (length_cm < least_cm) {
            least_cm = length_cm;
            blamed = i;
        }
    }
    if (blamed > 0) {
        JointTurn turn = witness->turns[blamed];
        witness->turns[blamed] = witness->turns[0];
        witness->turns[0] = turn;
    }
}

static double length_at_strain_cm(const ProofPair *pair, double strain)
{
    return lerp(pair->rest_cm, pair->limit_cm, strain);
}

void witness_simplify(Prover *prover, Witness *witness)
{
    Span *span = &prover->span;
    ProofPair pair = witness->pair;
    span_aim(span, pair.ends, 0);
    bool *is_free = NEW(bool, (size_t)span->term_count);
    double needed_cm = length_at_strain_cm(&pair, LEAST_STRAIN) + 2 * span->slack_cm;
    if (!few_joints_reach(span, false, needed_cm, is_free) &&
        (span->term_count > MOST_TERMS_PAIRED ||
         !few_joints_reach(span, true, needed_cm, is_free))) {
        span_take_pose(span, witness);
        shed_joints(span, needed_cm, is_free);
    }
    free(is_free);
    double plain_cm = length_at_strain_cm(&pair, PLAIN_STRAIN);
    if (span_length_cm(span) > plain_cm)
        needed_cm = plain_cm;
    for (int axis = AXIS_COUNT - 1; axis >= 0; axis--)
        for (int i = 0; i < span->term_count; i++)
            round_angle(span, &span->terms[i].at_deg[axis],
                        span_joint(span, i)->joint->ranges[axis], needed_cm);
    Witness simpler = {0};
    if (witness_confirm(prover, &pair, &simpler)) {
        free(witness->turns);
        witness->turns = simpler.turns;
        witness->turn_count = simpler.turn_count;
        witness->posed_cm = simpler.posed_cm;
    }
    put_blamed_first(prover, witness);
}

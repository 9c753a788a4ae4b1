#include "suites/tools/soundness.h"

#include "base/memory.h"
#include "skin/checks/table.h"
#include "skin/faults/stretch.h"
#include "skin/proof/prove_search.h"
#include "suites/tools/climber.h"
#include "suites/tools/fuzzed_body.h"

enum { PAIRS_BOUNDED = 48, PAIRS_SEARCHED = 12, POSES_SAMPLED = 12 };
enum { SEARCH_STEPS = 10000, PROOF_STEPS = 200000 };

typedef struct ProofProperty {
    Property property;
    void (*run)(Trial *trial, Character *character, Prover *prover, Climber *climber);
} ProofProperty;

static double rest_length_cm(const Body *body, Edge ends)
{
    return vec3_distance(body->rest_cm[ends.a], body->rest_cm[ends.b]);
}

/* Mostly an edge, and sometimes two vertices far apart. */
static Edge pick_pair(Climber *climber)
{
    const Body *body = climber->character->body;
    for (;;) {
        Edge ends = body->edges[random_below(&climber->random, (uint32_t)body->edge_count)];
        if (random_below(&climber->random, 4) == 0)
            ends.b = random_below(&climber->random, (uint32_t)body->vertex_count);
        if (character_judges_edge(climber->character, ends))
            return ends;
    }
}

/* Gives the span and the climber one box within the ranges. A box with few open angles leaves the
 * bound no slack in one term to hide a mistake in another. */
static void pick_box(Span *span, Climber *climber)
{
    Random *random = &climber->random;
    double share = pow(10, random_between(random, -1.5, 0)), open_share = random_unit(random);
    for (int i = 0; i < span->term_count; i++)
        for (JointAxis axis = 0; axis < AXIS_COUNT; axis++) {
            double *at_deg = &span->terms[i].at_deg[axis];
            double *half_deg = &span->terms[i].half_deg[axis];
            double own_share = random_unit(random) < open_share * open_share ? share : 0;
            *at_deg += (1 - own_share) * *half_deg * random_between(random, -1, 1);
            *half_deg *= own_share;
            climber->joints[span_joint(span, i)->joint - climber->character->joints].box[axis] =
                (AngleRange){*at_deg - *half_deg, *at_deg + *half_deg};
        }
}

static void no_pose_exceeds_a_bound(Trial *trial, Character *character, Prover *prover,
                                    Climber *climber)
{
    for (int i = 0; i < PAIRS_BOUNDED; i++) {
        Edge ends = pick_pair(climber);
        span_aim(&prover->span, ends, i % 3 * 0.1 * character->size);
        for (int term = prover->span.term_count - 1; term >= 0 && i % 5 == 0; term--)
            if (random_below(&climber->random, 2))
                span_shed(&prover->span, term);
        climber_open_boxes(climber);
        if (i % 8 != 0)
            pick_box(&prover->span, climber);
        double centre_cm, bound_cm = span_bound_cm(&prover->span, &centre_cm);
        climber_sample(climber);
        double length_cm = climber_climb(climber, ends);
        trial_measure(trial, (length_cm - bound_cm) / character->size);
        if (!(length_cm <= bound_cm))
            trial_explain(trial, "%u-%u reaches %.17g cm, past its bound of %.17g", ends.a, ends.b,
                          length_cm, bound_cm);
    }
}

/* The search runs alone here: in a proof, the climb before it would find most of these tears. */
static void no_torn_pair_is_cleared(Trial *trial, Character *character, Prover *prover,
                                    Climber *climber)
{
    int cleared = 0;
    for (int i = 0; i < PAIRS_SEARCHED; i++) {
        Edge ends = pick_pair(climber);
        climber_sample(climber);
        ProofPair pair = {ends, false, rest_length_cm(character->body, ends)};
        double length_cm = climber_climb(climber, ends);
        pair.limit_cm = length_cm - 1e-3 * fabs(length_cm - pair.rest_cm) - 1e-9 * character->size;
        Witness witness = {0};
        span_aim(&prover->span, ends, 0.003 * fabs(pair.limit_cm - pair.rest_cm));
        uint64_t steps = i % 4 ? SEARCH_STEPS : random_below(&climber->random, 100);
        if (search_pair(prover, &pair, prover->span.steps + steps, &witness) == PROOF_PROVED) {
            cleared++;
            trial_explain(trial, "%u-%u reaches %.17g cm, but was cleared for %.17g", ends.a,
                          ends.b, length_cm, pair.limit_cm);
        }
        free(witness.turns);
    }
    trial_measure(trial, cleared);
}

/* Some edges may grow by a multiple of the threshold, which must be 1 cm here. */
static double growth_of_cm(const Character *character, Edge ends, bool is_seam, double length_cm)
{
    double rest_cm = rest_length_cm(character->body, ends);
    return (length_cm - rest_cm) /
           (is_seam ? 1 : edge_limit_cm(character, ends, rest_cm) - rest_cm);
}

/* The least threshold that allows all the growth that was seen. */
static double most_growth_cm(Climber *climber, const Edge *pairs, size_t count, bool of_seams)
{
    const Character *character = climber->character;
    const Vec3 *posed_cm = climber->posed->vertices_cm;
    double most_cm = 0;
    for (int pose = 0; pose < POSES_SAMPLED && count > 0; pose++) {
        climber_sample(climber);
        posed_update(climber->posed, climber->character);
        Edge worst = pairs[0];
        double worst_cm = -INFINITY;
        FOR_EACH (const Edge, ends, pairs, count) {
            double growth_cm = growth_of_cm(character, *ends, of_seams,
                                            vec3_distance(posed_cm[ends->a], posed_cm[ends->b]));
            if (growth_cm > worst_cm) {
                worst_cm = growth_cm;
                worst = *ends;
            }
        }
        most_cm =
            worse(most_cm, growth_of_cm(character, worst, of_seams, climber_climb(climber, worst)));
    }
    return most_cm;
}

static Edge *list_pairs(const Character *character, const Seams *seams, bool of_seams,
                        size_t *count)
{
    const Body *body = character->body;
    Edge *pairs = NULL;
    for (size_t i = 0; of_seams && i < seams->count; i++)
        if (seam_can_fail(seams->pairs[i]))
            *APPEND(pairs, *count) = (Edge){seams->pairs[i].a, seams->pairs[i].b};
    for (size_t i = 0; !of_seams && i < body->edge_count; i++)
        if (character_judges_edge(character, body->edges[i]))
            *APPEND(pairs, *count) = body->edges[i];
    return pairs;
}

static bool witness_holds(Inspector *inspector, const Witness *witness, Posed *posed)
{
    const Character *character = inspector->character;
    for (size_t i = 0; i < witness->turn_count; i++)
        for (int axis = 0; axis < AXIS_COUNT; axis++) {
            const JointTurn *turn = &witness->turns[i];
            AngleRange range = turn->joint->ranges[axis];
            if (!(turn->angles_deg[axis] >= range.low_deg &&
                  turn->angles_deg[axis] <= range.high_deg))
                return false;
        }
    witness_apply(witness, character, posed);
    posed_update(posed, character);
    Findings findings =
        skin_inspect(skin_check_of(witness->pair.is_seam ? "skin.named_seams" : "skin.named_poses"),
                     (Inspection){inspector, IN_NAMED_POSE, posed, .measure_only = true});
    bool fails = findings.failed;
    findings_free(&findings);
    return fails;
}

/* The limit is set a little under or over the worst that was seen, where a verdict is hardest. */
static void a_proved_body_never_tears(Trial *trial, Character *character, Prover *prover,
                                      Climber *climber)
{
    static const char *const kinds[] = {"edges", "seams"};
    static const double limit_shares[] = {0.999, 1.2};
    bool of_seams = trial_choose(trial, "limit_on", kinds, COUNT_OF(kinds));
    uint64_t steps = (uint64_t)pow(PROOF_STEPS, 1 - trial_draw(trial, "budget_cut", 0, 1));
    Inspector *inspector = inspector_new(character);
    size_t count = 0;
    Edge *pairs = list_pairs(character, inspector_seams(inspector), of_seams, &count);
    Thresholds *thresholds = &character->thresholds;
    double endless_cm = thresholds->tear_floor_cm = 1e9 * character->size;
    thresholds->tear_growth_cm = thresholds->arm_growth_cm = 1;
    double growth_cm = most_growth_cm(climber, pairs, count, of_seams);
    int wrong = 0;
    for (size_t i = 0; i < COUNT_OF(limit_shares); i++) {
        double limit_cm = fmax(limit_shares[i] * growth_cm, 1e-6 * character->size);
        thresholds->seam_cm = of_seams ? limit_cm : endless_cm;
        thresholds->tear_growth_cm = thresholds->arm_growth_cm = of_seams ? endless_cm : limit_cm;
        Proof proof = prove_character(character, steps);
        wrong += proof.verdict == PROOF_PROVED && growth_cm > limit_cm;
        wrong +=
            proof.verdict == PROOF_TORN && !witness_holds(inspector, &proof.witness, prover->posed);
        trial_explain(trial, "%s for a growth of %.6g cm; %.6g was seen",
                      proof_verdict_name(proof.verdict), limit_cm, growth_cm);
        proof_free(&proof);
    }
    trial_measure(trial, wrong);
    free(pairs);
    inspector_free(inspector);
}

/* Lengths are at size 1. */
static const ProofProperty properties[] = {
    {{"tools.proof_bound", "No sampled or climbed pose makes a pair longer than the proof's bound.",
      "cm", 0, 24},
     no_pose_exceeds_a_bound},
    {{"tools.proof_search", "The proof's search never clears a pair that some pose tears.", "pairs",
      0, 24},
     no_torn_pair_is_cleared},
    {{"tools.proof_verdict", "A proved body never tears, and a witness is in range and does tear.",
      "verdicts", 0, 24},
     a_proved_body_never_tears},
};

static void run_check(const Check *check, Trial *trial)
{
    const ProofProperty *definition = check->definition;
    Character *character = draw_fuzzed_character(trial);
    if (!character)
        return;
    const char *cannot_tell = character_cannot_tell(character);
    if (cannot_tell) {
        trial_fail(trial, "%s", cannot_tell);
    } else {
        Prover prover;
        prover_init(&prover, character);
        Climber climber =
            climber_new(character, (uint64_t)trial_draw_int(trial, "pose_seed", 0, 9999));
        definition->run(trial, character, &prover, &climber);
        climber_free(&climber);
        prover_free(&prover);
    }
    character_free(character);
}

void tools_add_proof_checks(CheckList *list)
{
    for (size_t i = 0; i < COUNT_OF(properties); i++)
        *APPEND(list->checks, list->count) =
            (Check){properties[i].property, .definition = &properties[i], .run = run_check};
}

/* Finds what is wrong with a body, by the same checks that report it elsewhere. */
#include "base/memory.h"
#include "skin/faults/lever.h"
#include "skin/faults/lint.h"
#include "skin/faults/ownership.h"
#include "skin/proof/prove.h"
#include "skin/repair/repair_parts.h"

const BlameName blame_names[BLAME_COUNT] = {
    [BLAME_BROKEN] = {"broken-weights", "no weight, or one that cannot be used"},
    [BLAME_SUM] = {"bad-sum", "weights that do not sum to 1, or name a joint twice"},
    [BLAME_LEVER] = {"far-lever", "weight on a distant hand joint"},
    [BLAME_PARKED] = {"parked", "part of a hand left on the root or a neutral bone"},
    [BLAME_ADRIFT] = {"adrift-piece", "in a loose piece of a finger that does not follow it"},
    [BLAME_SEAM] = {"open-seam", "parts from a copy of itself"},
    [BLAME_TEAR] = {"torn-edge", "ends an edge that a pose tears"},
    [BLAME_SHRED] = {"shredded-patch", "in a patch that a pose shreds"},
    [BLAME_SLIPPED] = {"slipped-skin", "in skin that follows other bones than the one it is on"},
    [BLAME_DEAD] = {"dead-hand", "in a hand whose fingers have too little weight"},
    [BLAME_CHOSEN] = {"chosen", "asked for"},
    [BLAME_MISBOUND] = {"misbound", "in the misbound region round a fault"},
    [BLAME_FUSED] = {"fused-fingers",
                     "in fingers that share one skin, which now follows one of them"},
};

static const struct {
    LintCode code;
    Blame blame;
} lint_blames[] = {
    {LINT_NON_FINITE_WEIGHT, BLAME_BROKEN},
    {LINT_JOINT_OUT_OF_RANGE, BLAME_BROKEN},
    {LINT_NEGATIVE_WEIGHT, BLAME_BROKEN},
    {LINT_ZERO_SUM, BLAME_BROKEN},
    {LINT_BAD_SUM, BLAME_SUM},
    {LINT_REPEATED_JOINT, BLAME_SUM},
    {LINT_PARKED_IN_HAND, BLAME_PARKED},
    {LINT_ADRIFT_PIECE, BLAME_ADRIFT},
    {LINT_SLIPPED_SKIN, BLAME_SLIPPED},
};

static void blame_lint(const Character *character, uint16_t *blame)
{
    Lint lint = lint_character(character);
    for (size_t i = 0; i < COUNT_OF(lint_blames); i++) {
        const LintFinding *finding = &lint.findings[lint_blames[i].code];
        for (size_t item = 0; item < finding->count; item++)
            blame[finding->items[item]] |= BLAME_BIT(lint_blames[i].blame);
    }
    lint_free(&lint);
}

static void blame_levers(const Character *character, uint16_t *blame)
{
    LeverAudit audit = lever_audit(character);
    for (size_t i = 0; i < audit.count; i++)
        blame[audit.levers[i].vertex] |= BLAME_BIT(BLAME_LEVER);
    lever_audit_free(&audit);
}

/* By place, since a dead hand's weights say nothing of where it is. With no skin there, the
 * nearest vertex stands for the fault. */
static void blame_dead_hand(const Character *character, const Hand *hand, uint16_t *blame)
{
    const Body *body = character->body;
    Vec3 wrist_cm = body->rest_world[hand->joints[0].node].origin;
    Vec3 centre_cm = vec3_add_scaled(wrist_cm, hand->forward, hand->length_cm / 2);
    size_t nearest = 0;
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++) {
        double distance_cm = vec3_distance(body->rest_cm[vertex], centre_cm);
        if (distance_cm < 0.8 * hand->length_cm)
            blame[vertex] |= BLAME_BIT(BLAME_DEAD);
        if (distance_cm < vec3_distance(body->rest_cm[nearest], centre_cm))
            nearest = vertex;
    }
    blame[nearest] |= BLAME_BIT(BLAME_DEAD);
}

/* Gives why it is undecided, or NULL. */
static const char *blame_proof(const Character *character, uint16_t *blame)
{
    Proof proof = prove_character(character, PROOF_DEFAULT_STEPS);
    for (size_t vertex = 0; vertex < character->body->vertex_count; vertex++) {
        blame[vertex] |= proof.blamed[vertex] & ENDS_TORN_EDGE ? BLAME_BIT(BLAME_TEAR) : 0;
        blame[vertex] |= proof.blamed[vertex] & ENDS_OPEN_SEAM ? BLAME_BIT(BLAME_SEAM) : 0;
    }
    const char *undecided = proof.reason;
    proof_free(&proof);
    return undecided;
}

uint16_t *repair_find_faults(const Character *character, const char **undecided)
{
    uint16_t *blame = NEW(uint16_t, character->body->vertex_count);
    blame_lint(character, blame);
    blame_levers(character, blame);
    Ownership ownership = ownership_audit(character, HAND_SIDE_UNKNOWN);
    for (size_t i = 0; i < ownership.count; i++)
        if (ownership.hands[i].dead)
            blame_dead_hand(character, ownership.hands[i].hand, blame);
    ownership_free(&ownership);
    repair_probe(character, blame);
    *undecided = blame_proof(character, blame);
    return blame;
}

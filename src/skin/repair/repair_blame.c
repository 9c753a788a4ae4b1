/* From findings to the vertices that repair works on. */
#include <assert.h>

#include "base/memory.h"
#include "skin/repair/repair_stages.h"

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
    [BLAME_MATCHED] = {"matched", "takes the weights of the skin beneath it, or in the other file"},
    [BLAME_INPAINTED] = {"inpainted", "stands off that skin, so is filled in from round it"},
};

/* By place, since a dead hand's weights say nothing of where it is. With no skin there, the
 * nearest vertex stands for the fault. Any node but a wrist is ignored. */
static void blame_dead_hand(const Character *character, int wrist, uint16_t *blame)
{
    const Hand *hand = character->hands.items, *end = hand + character->hands.count;
    while (hand < end && hand->joints[0].node != wrist)
        hand++;
    if (hand == end)
        return;
    const Body *body = character->body;
    Vec3 centre_cm = vec3_add_scaled(hand->joints[0].origin_cm, hand->forward, hand->length_cm / 2);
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

/* Where sound skin comes through a layer, it is the layer that is wrong. */
static void blame_covers(const Finding *finding, uint16_t *blame)
{
    FOR_EACH (const Fault, fault, finding->faults, finding->kept_faults)
        if (!(blame[fault->items.a] & ~BLAME_BIT(BLAME_SUM)))
            blame[fault->items.b] |= BLAME_BIT(BLAME_SLIPPED);
}

uint16_t *repair_blame(const Character *character, const Findings *findings)
{
    uint16_t *blame = NEW(uint16_t, character->body->vertex_count);
    /* Sound weights tear on a wrong skeleton, and painting them to fit it would spoil them. */
    unsigned mended =
        findings_blame_skeleton(findings) ? BLAME_BIT(BLAME_BROKEN) | BLAME_BIT(BLAME_SUM) : ~0U;
    for (size_t i = 0; i < findings->count; i++) {
        const Finding *finding = &findings->items[i];
        if (!finding_is_for_repair(finding) || !(mended & BLAME_BIT(finding->rule->blame)))
            continue;
        assert(finding->rule->subject == OF_VERTICES || finding->rule->blame == BLAME_DEAD);
        FOR_EACH (const uint32_t, item, finding->items, finding->count) {
            if (finding->rule->subject == OF_VERTICES)
                blame[*item] |= BLAME_BIT(finding->rule->blame);
            else
                blame_dead_hand(character, (int)*item, blame);
        }
    }
    FOR_EACH (const Finding, finding, findings->items, findings->count)
        if (finding->rule->is_of_layers && finding->fails && mended & BLAME_BIT(BLAME_SLIPPED))
            blame_covers(finding, blame);
    return blame;
}

#include "skin/faults/ownership.h"

#include "base/memory.h"
#include "skin/faults/repair_command.h"

/* For each node, the share that it counts toward or NULL, as a new array. */
static BoneShare **node_shares(const Character *character, HandOwnership *hands)
{
    const Skeleton *skeleton = &character->skeleton;
    BoneShare **shares = NEW(BoneShare *, skeleton->count);
    for (size_t i = 0; i < character->hands.count; i++) {
        const Hand *hand = hands[i].hand = &character->hands.items[i];
        for (int joint = 0; joint < hand->joint_count; joint++)
            shares[hand->joints[joint].node] = &hands[i].bones[joint];
    }
    for (size_t i = 0; i < skeleton->count; i++) {
        int node = skeleton->order[i], parent = skeleton->parent[node];
        if (!shares[node] && parent != NO_NODE)
            shares[node] = shares[parent];
    }
    return shares;
}

static void count_touches(InfluenceList list, BoneShare *const *shares)
{
    for (size_t i = 0; i < list.count; i++) {
        BoneShare *share = shares[list.items[i].node];
        size_t first = 0;
        while (shares[list.items[first].node] != share)
            first++;
        if (share && first == i)
            share->touched++;
    }
}

static void count_shares(const Character *character, HandOwnership *hands)
{
    const Body *body = character->body;
    BoneShare **shares = node_shares(character, hands);
    BoneShare **owners = NEW(BoneShare *, body->vertex_count);
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++) {
        InfluenceList list = body_influences(body, vertex);
        count_touches(list, shares);
        owners[vertex] = list.count ? shares[influence_heaviest(list)->node] : NULL;
        if (owners[vertex])
            owners[vertex]->owned++;
    }
    for (size_t i = 0; i < body->triangle_count; i++) {
        const uint32_t *corners = body->triangles[i].corners;
        Vec3 at = body->rest_cm[corners[0]];
        double area_cm2 = vec3_length(vec3_cross(vec3_sub(body->rest_cm[corners[1]], at),
                                                 vec3_sub(body->rest_cm[corners[2]], at))) /
                          2;
        for (int corner = 0; corner < 3; corner++)
            if (owners[corners[corner]])
                owners[corners[corner]]->area_cm2 += area_cm2 / 3;
    }
    free((void *)owners);
    free((void *)shares);
}

/* Gives how many vertices the finger owns. A metacarpal is part of the palm. */
static size_t judge_finger(HandOwnership *own, Digit digit)
{
    const HandFinger *finger = &own->hand->fingers[digit];
    size_t owned = 0;
    int last_weighted = -1;
    for (int joint = finger->first; joint < finger->first + finger->count; joint++) {
        if (own->hand->joints[joint].role == ROLE_METACARPAL || own->bones[joint].touched == 0)
            continue;
        owned += own->bones[joint].owned;
        own->finger_cm2 += own->bones[joint].area_cm2;
        for (int gap = last_weighted + 1; last_weighted >= 0 && gap < joint; gap++) {
            own->is_gap[gap] = true;
            own->dead |= DEAD_GAP;
        }
        last_weighted = joint;
    }
    return owned;
}

static void judge_hand(const Character *character, HandOwnership *own)
{
    size_t owned = 0;
    for (Digit digit = DIGIT_THUMB; digit < DIGIT_COUNT; digit++) {
        if (character->lacks[digit])
            continue;
        size_t by_finger = judge_finger(own, digit);
        own->is_idle[digit] = by_finger == 0;
        owned += by_finger;
    }
    if (owned == 0)
        own->dead |= DEAD_STILL;
}

static bool has_skin(const HandOwnership *own)
{
    for (int joint = 0; joint < own->hand->joint_count; joint++)
        if (own->bones[joint].touched > 0)
            return true;
    return false;
}

/* Control rigs repeat the hands that move the skin. A new array. */
static bool *spare_hands(const HandOwnership *hands, size_t count)
{
    bool side_has_skin[HAND_RIGHT + 1] = {false}, *spare = NEW(bool, count);
    for (size_t i = 0; i < count; i++)
        side_has_skin[hands[i].hand->side] |= has_skin(&hands[i]);
    for (size_t i = 0; i < count; i++)
        spare[i] = side_has_skin[hands[i].hand->side] && !has_skin(&hands[i]);
    return spare;
}

static bool expects_fingers(const Character *character)
{
    for (size_t i = 0; i < character->hands.count; i++)
        for (Digit digit = DIGIT_THUMB; digit < DIGIT_COUNT; digit++)
            if (character->hands.items[i].fingers[digit].count > 0 && !character->lacks[digit])
                return true;
    return false;
}

/* Whether a hand with no known finger has skin on other bones, which may well be its fingers. */
static bool has_unknown_fingers(const Character *character, const Hand *hand)
{
    if (hand->finger_count > 0)
        return false;
    const Body *body = character->body;
    bool *below = NEW(bool, body->node_count), found = false;
    below[hand->joints[0].node] = true;
    skeleton_mark_below(&character->skeleton, below);
    below[hand->joints[0].node] = false;
    for (size_t i = 0; !found && i < body->influence_start[body->vertex_count]; i++)
        found = below[body->influences[i].node];
    free(below);
    return found;
}

static void keep_hand(Ownership *ownership, const HandOwnership *own)
{
    *APPEND(ownership->hands, ownership->count) = *own;
    ownership->dead_count += own->dead != 0;
    for (Digit digit = DIGIT_THUMB; digit < DIGIT_COUNT; digit++)
        ownership->idle_count += own->is_idle[digit];
}

Ownership ownership_audit(const Character *character, HandSide side)
{
    const HandList *found = &character->hands;
    Ownership ownership = {.cannot_tell = character_cannot_tell(character)};
    if (!expects_fingers(character)) {
        if (!ownership.cannot_tell)
            ownership.cannot_tell = "the body has no finger bones to own its skin";
        return ownership;
    }
    HandOwnership *hands = NEW(HandOwnership, found->count);
    count_shares(character, hands);
    bool *spare = spare_hands(hands, found->count);
    for (size_t i = 0; i < found->count; i++)
        judge_hand(character, &hands[i]);
    for (size_t i = 0; i < found->count; i++) {
        if (spare[i] || (side && found->items[i].side != side))
            continue;
        if (has_unknown_fingers(character, &found->items[i])) {
            ownership.cannot_tell = "a hand's finger bones were not recognised; name them by a "
                                    "usual convention, or give a hand map";
            continue;
        }
        size_t opposite = hand_opposite(found, &character->skeleton, i, spare);
        hands[i].opposite_cm2 = opposite == NO_HAND ? 0 : hands[opposite].finger_cm2;
        if (!(hands[i].finger_cm2 >= character->thresholds.dead_share * hands[i].opposite_cm2))
            hands[i].dead |= DEAD_LOPSIDED;
        keep_hand(&ownership, &hands[i]);
    }
    if (ownership.count == 0 && !ownership.cannot_tell)
        ownership.cannot_tell = "the body has no hand on that side; 'skin info' lists its hands";
    free(spare);
    free(hands);
    return ownership;
}

void ownership_free(Ownership *ownership)
{
    free(ownership->hands);
    *ownership = (Ownership){0};
}

static void add_hand_faults(const Character *character, const HandOwnership *own, Text *text)
{
    const Hand *hand = own->hand;
    const ModelNode *nodes = character->body->nodes;
    const char *side = hand_side_name(hand->side);
    if (own->dead & DEAD_STILL)
        text_addf(text, "the %s hand is dead: no finger owns a vertex, and %s owns %zu\n", side,
                  nodes[hand->joints[0].node].name, own->bones[0].owned);
    else if (own->dead & DEAD_LOPSIDED)
        text_addf(text,
                  "the %s hand is dead: the fingers of %s own %.1f cm² of skin, and the other "
                  "hand's own %.1f\n",
                  side, nodes[hand->joints[0].node].name, own->finger_cm2, own->opposite_cm2);
    for (int joint = 0; joint < hand->joint_count; joint++)
        if (own->is_gap[joint])
            text_addf(text, "the %s hand is dead at %s: it has no weight, between bones that do\n",
                      side, nodes[hand->joints[joint].node].name);
}

void ownership_add_faults(const Character *character, const Ownership *ownership, Text *text)
{
    for (size_t i = 0; i < ownership->count; i++)
        add_hand_faults(character, &ownership->hands[i], text);
    if (ownership->dead_count > 0)
        repair_command_add(character, text);
}

void ownership_add_warnings(const Ownership *ownership, Text *text)
{
    for (size_t i = 0; i < ownership->count; i++) {
        const HandOwnership *own = &ownership->hands[i];
        int count = 0;
        for (Digit digit = DIGIT_THUMB; digit < DIGIT_COUNT; digit++) {
            if (!own->is_idle[digit] || (own->dead & DEAD_STILL))
                continue;
            if (count++ == 0)
                text_addf(text, "%s fingers that own nothing:", hand_side_name(own->hand->side));
            text_addf(text, "%s %s%s", count > 1 ? "," : "", digit_name(digit),
                      own->hand->fingers[digit].count ? "" : " (no bones)");
        }
        if (count > 0)
            text_add(text, "; if that is meant, list them under \"lacks\" in the config\n");
    }
}

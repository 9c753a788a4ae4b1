/* Which bones own the skin of the fingers, and hands that are dead because none do. Each level of
 * detail is counted alone. Linear in the body. */
#include "base/memory.h"
#include "skin/faults/check.h"

enum { DEAD_HAND, IDLE_FINGER };

static const Rule rules[] = {
    {"dead-hand", SEVERITY_ERROR, OF_BONES, "a hand's fingers have too little weight",
     .blame = BLAME_DEAD},
    {"idle-finger", SEVERITY_WARNING, OF_BONES, "a finger of this hand owns no skin",
     .fix = "weight the finger, or if that is meant, list it under \"lacks\" in the config"},
    {0},
};

/* Fingers that own under this share of what lies astray on them are still. */
static const double still_share = 0.1;
/* A mitten in a glove has twice the skin, so mittens get this much of the threshold. */
static const double mitten_share = 0.5;

/* A bone that is in no finger counts toward the hand joint above it. */
typedef struct BoneShare {
    size_t owned;      /* vertices on which it has the largest weight */
    size_t touched;    /* vertices on which it has any */
    double area_cm2;   /* a third of each triangle at a vertex that it owns */
    double astray_cm2; /* likewise of the misplaced vertices that lie on it */
    bool is_wanted;    /* some skin that lies on it is not well placed */
} BoneShare;

typedef enum DeadCause {
    DEAD_STILL = 1,    /* its fingers own next to nothing */
    DEAD_GAP = 2,      /* a phalanx between weighted ones has none, and its skin needs it */
    DEAD_LOPSIDED = 4, /* its fingers own too little beside the other hand's */
} DeadCause;

typedef struct HandOwnership {
    const Hand *hand, *opposite;
    BoneShare *bones; /* as the hand's joints */
    bool is_gap[HAND_MAX_JOINTS];
    bool is_idle[DIGIT_COUNT]; /* owns nothing, or has no bones, and is not lacked on purpose */
    double finger_cm2, opposite_cm2; /* without metacarpals or lacked fingers */
    double astray_cm2;               /* misplaced skin on those fingers */
    bool has_fingers;                /* in its mesh */
    unsigned dead;                   /* DeadCause bits */
} HandOwnership;

static void count_touches(const Character *character, InfluenceList list, BoneShare *shares)
{
    for (size_t i = 0; i < list.count; i++) {
        int joint = character->joint_of_node[list.items[i].node];
        size_t first = 0;
        while (character->joint_of_node[list.items[first].node] != joint)
            first++;
        if (joint != NO_JOINT && first == i)
            shares[joint].touched++;
    }
}

/* One for each of the character's joints, as a new array. */
static BoneShare *count_shares(const Character *character, size_t lod)
{
    const Body *body = character->body;
    BoneShare *shares = NEW(BoneShare, character->joint_count);
    int *owners = NEW(int, body->vertex_count);
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++) {
        InfluenceList list = body_influences(body, vertex);
        list.count = body_lod_of(body, vertex) == lod ? list.count : 0;
        count_touches(character, list, shares);
        owners[vertex] =
            list.count ? character->joint_of_node[influence_heaviest(list)->node] : NO_JOINT;
        if (owners[vertex] != NO_JOINT)
            shares[owners[vertex]].owned++;
    }
    for (size_t i = 0; i < body->triangle_count; i++) {
        const uint32_t *corners = body->triangles[i].corners;
        double area_cm2 = triangle_area_cm2(body->rest_cm, &body->triangles[i]);
        for (int corner = 0; corner < 3 && body_lod_of(body, corners[0]) == lod; corner++) {
            const Placement *placement = &character->placements[corners[corner]];
            if (owners[corners[corner]] != NO_JOINT)
                shares[owners[corners[corner]]].area_cm2 += area_cm2 / 3;
            if (is_well_placed(placement) || !character_moves_node(character, placement->home))
                continue;
            BoneShare *home = &shares[character->joint_of_node[placement->home]];
            home->is_wanted = true;
            home->astray_cm2 += is_misplaced(placement) ? area_cm2 / 3 : 0;
        }
    }
    free(owners);
    return shares;
}

/* Gives how many vertices the finger owns. A metacarpal is part of the palm. */
static size_t judge_finger(HandOwnership *own, Digit digit)
{
    const HandFinger *finger = &own->hand->fingers[digit];
    size_t owned = 0;
    int last_weighted = -1;
    for (int joint = finger->first; joint < finger->first + finger->count; joint++) {
        own->astray_cm2 += own->bones[joint].astray_cm2;
        if (own->hand->joints[joint].role == ROLE_METACARPAL || own->bones[joint].touched == 0)
            continue;
        owned += own->bones[joint].owned;
        own->finger_cm2 += own->bones[joint].area_cm2;
        for (int gap = last_weighted + 1; last_weighted >= 0 && gap < joint; gap++) {
            own->is_gap[gap] = true;
            own->dead |= own->has_fingers && own->bones[gap].is_wanted ? DEAD_GAP : 0;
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
    if (own->has_fingers && own->hand->finger_count > 0 &&
        (owned == 0 || own->finger_cm2 < still_share * own->astray_cm2))
        own->dead |= DEAD_STILL;
}

/* One hand may wear a glove, or be a hook. So the other hand convicts this one only where its skin
 * is misplaced, or where both are mittens, whose skin is never called so. */
static void hold_against(const Character *character, HandOwnership *own, const HandOwnership *other)
{
    bool is_mitten = !own->has_fingers && !other->has_fingers && own->hand->finger_count > 0;
    double share = character->thresholds.dead_share * (is_mitten ? mitten_share : 1);
    own->opposite = other->hand;
    own->opposite_cm2 = other->finger_cm2;
    if ((is_mitten || own->astray_cm2 > 0) && !(own->finger_cm2 >= share * other->finger_cm2))
        own->dead |= DEAD_LOPSIDED;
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

/* Keeps, at the front, the hands that were asked about and can be judged, and counts them. */
static size_t judge_hands(const Inspection *inspection, HandOwnership *hands,
                          const char **cannot_tell)
{
    const Character *character = inspection->character;
    const HandList *found = &character->hands;
    bool *spare = spare_hands(hands, found->count);
    for (size_t i = 0; i < found->count; i++)
        judge_hand(character, &hands[i]);
    for (size_t i = 0; i < found->count; i++) {
        size_t opposite = hand_opposite(found, &character->skeleton, i, spare);
        if (opposite != NO_HAND)
            hold_against(character, &hands[i], &hands[opposite]);
    }
    size_t kept = 0;
    for (size_t i = 0; i < found->count; i++) {
        if (spare[i] || (inspection->side && found->items[i].side != inspection->side))
            continue;
        if (character_misses_finger(character, &found->items[i]))
            *cannot_tell = character_cannot_tell(character);
        else
            hands[kept++] = hands[i];
    }
    if (kept == 0 && !*cannot_tell)
        *cannot_tell = "the body has no hand on that side; 'skin info' lists its hands";
    free(spare);
    return kept;
}

/* A dead hand is its wrist and each of its phalanges that owns nothing. It lies in a region that
 * holds them all. Gives whether it is in focus. */
static bool note_dead(const Focus *focus, const HandOwnership *own, Findings *findings)
{
    int nodes[HAND_MAX_JOINTS] = {own->hand->joints[0].node}, count = 1;
    for (int i = 1; i < own->hand->joint_count; i++) {
        JointRole role = own->hand->joints[i].role;
        if ((role == ROLE_PHALANX || role == ROLE_THUMB_BASE) && own->bones[i].owned == 0)
            nodes[count++] = own->hand->joints[i].node;
    }
    uint64_t shared = UINT64_MAX;
    for (int i = 0; focus && i < count; i++)
        shared &= focus->node_regions[nodes[i]];
    if (focus && (shared & focus->excluded ||
                  (focus->node_regions[nodes[0]] & focus->wanted) != focus->wanted))
        return false;
    findings_note(findings, &rules[DEAD_HAND], nodes[0], 0);
    for (int i = 1; i < count; i++)
        findings_involve(findings, &rules[DEAD_HAND], nodes[i]);
    return true;
}

/* A finger for which neither hand has bones is the design. */
static void note_idle(const HandOwnership *own, Findings *findings)
{
    const Hand *hand = own->hand;
    Text names = {0};
    for (Digit digit = DIGIT_THUMB; digit < DIGIT_COUNT; digit++)
        if (own->is_idle[digit] && !(own->dead & DEAD_STILL) &&
            (hand->fingers[digit].count > 0 ||
             (own->opposite && own->opposite->fingers[digit].count > 0)))
            text_addf(&names, "%s%s%s", names.length ? ", " : "", digit_name(digit),
                      hand->fingers[digit].count ? "" : " (no bones)");
    if (names.length == 0)
        return;
    Finding *idle = findings_note(findings, &rules[IDLE_FINGER], hand->joints[0].node, 0);
    text_addf(&idle->detail, "%s%s fingers that own nothing: %s", idle->detail.length ? "; " : "",
              hand_side_name(hand->side), names.data);
    Text *of_side = &idle->side_details[hand->side];
    text_addf(of_side, "%sfingers that move no skin: %s", of_side->length ? "; " : "", names.data);
    text_free(&names);
}

static void add_faults(const ModelNode *nodes, const HandOwnership *own, Text *text)
{
    const Hand *hand = own->hand;
    const char *side = hand_side_name(hand->side);
    if (own->dead & DEAD_STILL)
        text_addf(text, "the %s hand is dead: no finger owns %s, and %s owns %zu\n", side,
                  own->finger_cm2 > 0 ? "more than a few vertices" : "a vertex",
                  nodes[hand->joints[0].node].name, own->bones[0].owned);
    else if (own->dead & DEAD_LOPSIDED)
        text_addf(text,
                  "the %s hand is dead: the fingers of %s own %.1f cm² of skin, and the other "
                  "hand's own %.1f\n",
                  side, nodes[hand->joints[0].node].name, own->finger_cm2, own->opposite_cm2);
    for (int joint = 0; joint < hand->joint_count; joint++)
        if (own->dead && own->is_gap[joint])
            text_addf(text, "the %s hand is dead at %s: it has no weight, between bones that do\n",
                      side, nodes[hand->joints[joint].node].name);
}

static void add_report(const Inspection *inspection, const HandOwnership *hands, size_t count,
                       const Findings *findings, Text *text)
{
    const ModelNode *nodes = inspection->character->body->nodes;
    text_addf(text, "%.0f of %zu hands dead\n", findings->measure, count);
    for (size_t i = 0; i < count; i++)
        add_faults(nodes, &hands[i], text);
    const Finding *idle = findings_get(findings, rules[IDLE_FINGER].code);
    if (idle)
        text_addf(text, "%s\n", idle->detail.data);
    for (const HandOwnership *own = hands; inspection->is_verbose && own < hands + count; own++) {
        text_addf(text, "\n     owns  touches  %s hand, whose fingers own %.1f cm²\n",
                  hand_side_name(own->hand->side), own->finger_cm2);
        for (int joint = 0; joint < own->hand->joint_count; joint++)
            text_addf(text, "%9zu%9zu  %s\n", own->bones[joint].owned, own->bones[joint].touched,
                      nodes[own->hand->joints[joint].node].name);
    }
}

/* Names may repeat, and keys may not. */
static void add_bone_json(cJSON *bones, const Body *body, int node, size_t count)
{
    const char *name = body->nodes[node].name;
    char *key = json_get(bones, name) ? text_format("%s#%d", name, node) : text_copy(name);
    cJSON_AddNumberToObject(bones, key, (double)count);
    free(key);
}

static void add_json(const Body *body, const HandOwnership *hands, size_t count, cJSON *json)
{
    cJSON *list = cJSON_AddArrayToObject(json, "hands");
    cJSON *owned = cJSON_AddObjectToObject(json, "bones");
    cJSON *touched = cJSON_AddObjectToObject(json, "touched");
    FOR_EACH (const HandOwnership, own, hands, count) {
        cJSON *item = json_append_object(list);
        json_add_string(item, "side", hand_side_letter(own->hand->side));
        cJSON_AddBoolToObject(item, "dead", own->dead != 0);
        cJSON_AddNumberToObject(item, "finger_cm2", own->finger_cm2);
        cJSON *idle = cJSON_AddArrayToObject(item, "idle_fingers");
        for (Digit digit = DIGIT_THUMB; digit < DIGIT_COUNT; digit++)
            if (own->is_idle[digit])
                cJSON_AddItemToArray(idle, cJSON_CreateString(digit_name(digit)));
        cJSON *gaps = cJSON_AddArrayToObject(item, "gaps");
        for (int joint = 1; joint < own->hand->joint_count; joint++) {
            int node = own->hand->joints[joint].node;
            if (own->is_gap[joint])
                cJSON_AddItemToArray(gaps, cJSON_CreateString(body->nodes[node].name));
            add_bone_json(owned, body, node, own->bones[joint].owned);
            add_bone_json(touched, body, node, own->bones[joint].touched);
        }
    }
}

/* One level of detail. */
typedef struct Census {
    BoneShare *shares;
    HandOwnership *hands;
    size_t count, dead_count, lod;
} Census;

static Census take_census(const Inspection *inspection, size_t lod, const char **cannot_tell)
{
    const Character *character = inspection->character;
    Census census = {count_shares(character, lod), NEW(HandOwnership, character->hands.count),
                     .lod = lod};
    for (size_t i = 0; i < character->hands.count; i++) {
        const Hand *hand = &character->hands.items[i];
        census.hands[i] =
            (HandOwnership){hand, .bones = census.shares + (hand->joints - character->joints),
                            .has_fingers = character->has_fingers[i]};
    }
    if (expects_fingers(character))
        census.count = judge_hands(inspection, census.hands, cannot_tell);
    /* A lower level may have fused its fingers on purpose. */
    FOR_EACH (HandOwnership, own, census.hands, census.count) {
        own->dead = lod == 0 || own->astray_cm2 > 0 ? own->dead : 0;
        census.dead_count += own->dead != 0;
    }
    return census;
}

static void census_free(Census *census)
{
    free(census->shares);
    free(census->hands);
}

/* It tells of the first level that has a dead hand, or else of the full detail. */
static void inspect(const Inspection *inspection, Findings *findings)
{
    const Character *character = inspection->character;
    Census census = take_census(inspection, 0, &findings->cannot_tell);
    for (size_t lod = 1; lod < character->body->lod_count && census.dead_count == 0; lod++) {
        Census lower = take_census(inspection, lod, &findings->cannot_tell);
        census_free(lower.dead_count > 0 ? &census : &lower);
        census = lower.dead_count > 0 ? lower : census;
    }
    if (character->hands.count == 0 && !findings->cannot_tell)
        findings->cannot_tell = "the body has no finger bones to own its skin";
    FOR_EACH (HandOwnership, own, census.hands, census.count) {
        note_idle(own, findings);
        if (own->dead && !note_dead(character->focus, own, findings))
            own->dead = 0;
        findings->measure += own->dead != 0;
    }
    Finding *idle = findings_get(findings, rules[IDLE_FINGER].code);
    if (idle)
        text_add(&idle->detail, "; if that is meant, list them under \"lacks\" in the config");
    Finding *dead = findings_get(findings, rules[DEAD_HAND].code);
    if (dead && census.lod > 0) {
        report_add_lod(character->body, census.lod, &dead->detail);
        text_add(&dead->detail, rules[DEAD_HAND].meaning);
    }
    if (inspection->report)
        report_add_lod(character->body, census.lod, inspection->report);
    if (inspection->report && census.count > 0)
        add_report(inspection, census.hands, census.count, findings, inspection->report);
    if (inspection->json)
        add_json(character->body, census.hands, census.count, inspection->json);
    census_free(&census);
}

const SkinCheck dead_hands_check = {
    rules,
    inspect,
    "ownership",
    "hands",
    .claims = {{"skin.ownership", "The fingers of each hand own their skin, so no hand is dead."}},
    /* Hands that no skin follows leave the other checks undecided, but are plainly dead. */
    .has_own_doubts = true,
};

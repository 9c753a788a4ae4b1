/* Labels say which finger a bone belongs to. The hierarchy gives its wrist and its order, so no
 * convention's numbering has to be known. Linear in the nodes for each wrist. */
#include "skin/character/hand.h"

#include <assert.h>

#include "base/memory.h"
#include "skin/character/hand_labels.h"

/* What the search knows of one node. */
typedef struct Link {
    bool weighted;
    int wrist; /* the one that it hangs from, or NO_NODE */
    int above; /* the nearest finger bone or wrist above it, or NO_NODE */
    int next;  /* the best way on along its finger, or NO_NODE */
    int score; /* of the chain from here outward */
} Link;

typedef struct Search {
    const Body *body;
    Skeleton *skeleton;
    HandLabel *labels;
    Link *links;
} Search;

static Digit digit_of(const Search *search, int node)
{
    return search->labels[node].name.digit;
}

/* The one sibling of the wrist that is bone `rank` of that finger, or NO_NODE. */
static int sibling_bone(const Search *search, int wrist, Digit digit, int rank)
{
    const int *parent = search->skeleton->parent;
    HandSide side = search->labels[wrist].name.side;
    for (size_t node = 0; node < search->body->node_count; node++) {
        const HandLabel *label = &search->labels[node];
        if (parent[node] == search->body->nodes[wrist].parent && label->name.digit == digit &&
            label->rank == rank && label->name.side == side)
            return (int)node;
    }
    return NO_NODE;
}

static void chain_siblings(Search *search)
{
    for (size_t wrist = 0; wrist < search->body->node_count; wrist++) {
        if (!search->labels[wrist].name.is_wrist)
            continue;
        for (Digit digit = DIGIT_THUMB; digit < DIGIT_COUNT; digit++) {
            int above = (int)wrist;
            for (int rank = 1; rank <= FINGER_MAX_JOINTS; rank++) {
                int node = sibling_bone(search, (int)wrist, digit, rank);
                if (node != NO_NODE && skeleton_chain(search->skeleton, search->body, node, above))
                    above = node;
            }
        }
    }
    skeleton_sort(search->skeleton);
}

static void link_upward(Search *search)
{
    for (size_t i = 0; i < search->skeleton->count; i++) {
        int node = search->skeleton->order[i], parent = search->skeleton->parent[node];
        Link *link = &search->links[node];
        link->wrist = link->above = link->next = NO_NODE;
        if (parent == NO_NODE)
            continue;
        const HandLabel *label = &search->labels[parent];
        link->wrist = search->links[parent].wrist;
        if (label->name.is_wrist &&
            (link->wrist == NO_NODE || label->source >= search->labels[link->wrist].source))
            link->wrist = parent;
        bool counts = link->wrist == parent || label->name.digit != DIGIT_NONE;
        link->above = counts ? parent : search->links[parent].above;
    }
}

/* A joint with a thumb and another finger on it is a wrist, whatever it is called. */
static void label_unnamed_wrists(Search *search)
{
    const Body *body = search->body;
    unsigned *digits = NEW(unsigned, body->node_count);
    for (size_t node = 0; node < body->node_count; node++) {
        int parent = search->skeleton->parent[node];
        Digit digit = digit_of(search, (int)node);
        if (digit == DIGIT_NONE || parent == NO_NODE || search->links[node].wrist != NO_NODE ||
            !body->nodes[parent].is_joint || digit_of(search, parent) != DIGIT_NONE)
            continue;
        digits[parent] |= 1U << digit;
        if (digits[parent] % 2 == 1 && digits[parent] > 1)
            search->labels[parent].name.is_wrist = true;
    }
    free(digits);
}

/* Control rigs and corrective bones repeat a finger's name. The real chain is the mapped one, then
 * the one that moves the skin, then the longest. */
static void score_chains(Search *search)
{
    static const int source_score[] = {[LABEL_NAME] = 0, [LABEL_VRM] = 200, [LABEL_MAP] = 4000};
    for (size_t i = search->skeleton->count; i-- > 0;) {
        int node = search->skeleton->order[i];
        Link *link = &search->links[node];
        if (digit_of(search, node) == DIGIT_NONE)
            continue;
        link->score = 1 + 10 * link->weighted + source_score[search->labels[node].source] +
                      (link->next == NO_NODE ? 0 : search->links[link->next].score);
        if (link->above == NO_NODE || digit_of(search, link->above) != digit_of(search, node))
            continue;
        Link *above = &search->links[link->above];
        if (above->next == NO_NODE || link->score > search->links[above->next].score)
            above->next = node;
    }
}

static int finger_root(const Search *search, int wrist, Digit digit)
{
    int best = NO_NODE;
    for (size_t node = 0; node < search->body->node_count; node++)
        if (search->links[node].wrist == wrist && digit_of(search, (int)node) == digit &&
            (best == NO_NODE || search->links[node].score > search->links[best].score))
            best = (int)node;
    return best;
}

static int chain_length(const Search *search, int node)
{
    int count = 0;
    for (; node != NO_NODE && search->labels[node].name.segment != SEGMENT_TIP; count++)
        node = search->links[node].next;
    return count;
}

/* Four bones are a metacarpal and three phalanges, or three phalanges and a tip. A metacarpal is
 * longer than the way to it from the wrist, and a first phalanx shorter. */
static bool is_unnamed_metacarpal(const Search *search, int wrist, int root)
{
    if (chain_length(search, root) < 4)
        return false;
    const Affine *world = search->body->rest_world;
    return vec3_distance(world[root].origin, world[search->links[root].next].origin) >
           vec3_distance(world[root].origin, world[wrist].origin);
}

static bool hand_has(const Hand *hand, int node)
{
    for (int i = 0; i < hand->joint_count; i++)
        if (hand->joints[i].node == node)
            return true;
    return false;
}

static void add_joint(const Search *search, Hand *hand, Joint joint)
{
    assert(hand->joint_count < HAND_MAX_JOINTS);
    joint.origin_cm = search->body->rest_world[joint.node].origin;
    hand->joints[hand->joint_count++] = joint;
}

/* Gives the finger's first bone after them. */
static int add_metacarpals(const Search *search, Hand *hand, Digit digit, int node)
{
    int parent = search->skeleton->parent[node];
    const BoneName *palm = &search->labels[parent].name;
    /* Rigify's palm bones do not name their finger. */
    if (palm->segment == SEGMENT_METACARPAL && palm->digit == DIGIT_NONE && !hand_has(hand, parent))
        add_joint(search, hand, (Joint){parent, ROLE_METACARPAL, digit});
    if (search->labels[node].name.segment != SEGMENT_METACARPAL &&
        !is_unnamed_metacarpal(search, hand->joints[0].node, node))
        return node;
    add_joint(search, hand, (Joint){node, ROLE_METACARPAL, digit});
    return search->links[node].next;
}

static void add_finger(const Search *search, Hand *hand, Digit digit)
{
    int node = finger_root(search, hand->joints[0].node, digit);
    if (node == NO_NODE || search->labels[node].name.segment == SEGMENT_TIP)
        return;
    int first = hand->joint_count;
    hand->finger_count++;
    bool thumb = digit == DIGIT_THUMB;
    int phalanges = thumb && search->labels[node].name.counts_from_zero ? 4 : 3;
    if (!thumb)
        node = add_metacarpals(search, hand, digit, node);
    for (int phalanx = 0; node != NO_NODE; phalanx++, node = search->links[node].next) {
        JointRole role = thumb && !phalanx ? ROLE_THUMB_BASE : ROLE_PHALANX;
        if (phalanx == phalanges || search->labels[node].name.segment == SEGMENT_TIP)
            role = ROLE_TIP;
        add_joint(search, hand, (Joint){node, role, digit, phalanx});
        if (role == ROLE_TIP)
            break;
    }
    hand->fingers[digit] = (HandFinger){first, hand->joint_count - first};
    assert(hand->fingers[digit].count <= FINGER_MAX_JOINTS);
}

static Hand hand_at(const Search *search, int wrist)
{
    Hand hand = {.joints = NEW(Joint, HAND_MAX_JOINTS)};
    add_joint(search, &hand, (Joint){wrist, ROLE_WRIST, DIGIT_NONE});
    for (Digit digit = DIGIT_THUMB; digit < DIGIT_COUNT; digit++)
        add_finger(search, &hand, digit);
    for (int i = 0; i < hand.joint_count && !hand.side; i++)
        hand.side = search->labels[hand.joints[i].node].name.side;
    return hand;
}

bool hands_have_side(const HandList *hands, HandSide side)
{
    for (size_t i = 0; i < hands->count; i++)
        if (hands->items[i].side == side)
            return true;
    return false;
}

/* A wrist with no fingers may be an animal's foreleg, so it is a hand only when a map says so or
 * it pairs with a hand that has fingers. */
static bool is_hand(const Search *search, const Hand *hand, const HandList *found)
{
    int wrist = hand->joints[0].node;
    if (hand->finger_count > 0 || search->labels[wrist].source != LABEL_NAME)
        return true;
    return found->count > 0 && hand->side && search->links[wrist].weighted &&
           !hands_have_side(found, hand->side);
}

static int compare_hands(const void *a, const void *b)
{
    const Hand *first = a, *second = b;
    return first->side != second->side ? (int)first->side - (int)second->side
                                       : first->joints[0].node - second->joints[0].node;
}

static void collect_hands(const Search *search, HandList *hands)
{
    for (int fingerless = 0; fingerless <= 1; fingerless++) {
        for (size_t node = 0; node < search->body->node_count; node++) {
            if (!search->labels[node].name.is_wrist)
                continue;
            Hand hand = hand_at(search, (int)node);
            if ((hand.finger_count == 0) != fingerless || !is_hand(search, &hand, hands)) {
                free(hand.joints);
                continue;
            }
            hand_measure(&hand, search->body, search->skeleton);
            *APPEND(hands->items, hands->count) = hand;
        }
    }
    if (hands->count > 1)
        qsort(hands->items, hands->count, sizeof(Hand), compare_hands);
}

static bool check_map_was_used(const Search *search, const HandList *hands, Error *error)
{
    for (size_t node = 0; node < search->body->node_count; node++) {
        const HandLabel *label = &search->labels[node];
        bool used = label->source != LABEL_MAP;
        for (size_t i = 0; i < hands->count && !used; i++)
            used = hands->items[i].side == label->name.side && hand_has(&hands->items[i], node);
        if (!used)
            return error_set(error,
                             "%s: %s: '%s' does not continue its finger from the wrist; list each "
                             "finger's bones from parent to child",
                             hand_side_letter(label->name.side),
                             label->name.is_wrist ? "wrist" : digit_name(label->name.digit),
                             search->body->nodes[node].name);
    }
    return true;
}

bool hands_find(const Body *body, const cJSON *map, Skeleton *skeleton, HandList *hands,
                Error *error)
{
    *hands = (HandList){0};
    Search search = {body, skeleton, hand_labels_read(body, map, error)};
    if (!search.labels)
        return error_at(error, HAND_MAP_ERROR);
    search.links = NEW(Link, body->node_count);
    for (size_t i = 0; i < body->influence_start[body->vertex_count]; i++)
        search.links[body->influences[i].node].weighted = true;
    chain_siblings(&search);
    link_upward(&search);
    label_unnamed_wrists(&search);
    link_upward(&search);
    score_chains(&search);
    collect_hands(&search, hands);
    bool ok = check_map_was_used(&search, hands, error) || error_at(error, HAND_MAP_ERROR);
    free(search.labels);
    free(search.links);
    return ok;
}

void hands_free(HandList *hands)
{
    for (size_t i = 0; i < hands->count; i++)
        free(hands->items[i].joints);
    free(hands->items);
}

size_t hand_opposite(const HandList *hands, const Skeleton *skeleton, size_t hand,
                     const bool *ignored)
{
    bool *above = NEW(bool, skeleton->count);
    for (int node = hands->items[hand].joints[0].node; node != NO_NODE;
         node = skeleton->parent[node])
        above[node] = true;
    size_t opposite = NO_HAND, fewest_steps = SIZE_MAX;
    for (size_t other = 0; other < hands->count; other++) {
        if (hands->items[other].side == hands->items[hand].side || (ignored && ignored[other]))
            continue;
        size_t steps = 0;
        int node = hands->items[other].joints[0].node;
        for (; node != NO_NODE && !above[node]; node = skeleton->parent[node])
            steps++;
        steps += node == NO_NODE ? skeleton->count : 0;
        if (steps < fewest_steps) {
            fewest_steps = steps;
            opposite = other;
        }
    }
    free(above);
    return opposite;
}

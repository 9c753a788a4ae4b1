/* Walks up from each wrist to the trunk, and picks the elbow and the shoulder that make the most
 * plausible arm: two straight bones of like length, with at most a collarbone above them. Names
 * and a VRM map tip the balance. */
#include "skin/character/arm.h"

#include "base/memory.h"
#include "skin/character/arm_name.h"

enum { MAX_STEPS = 64, MAX_PIVOTS = 16 };

/* What speaks against a reading of the chain, in the unit of log(forearm / upper arm). */
static const double split_cost = 0.3;      /* a joint partway along a bone */
static const double bend_cost_per_rad = 2; /* and the bend there */
static const double spare_cost = 0.5;      /* a second or third bone above the shoulder */
static const double name_bonus = 1, map_bonus = 4;

/* Of the hand's length: joints nearer than this are one pivot, with helpers stacked on it. */
static const double same_place_share = 0.04;

typedef struct NodeFacts {
    unsigned sides_below; /* a bit for the side of each wrist at or below it */
    int long_branches;    /* children that lead on to further joints */
    int depth;            /* of the joints at or below it */
    bool is_weighted, is_in_hand, is_mapped;
    ArmPart mapped_part;
    int joint; /* its place in the character's list, or NO_JOINT */
} NodeFacts;

typedef struct Search {
    const Body *body;
    const Skeleton *skeleton;
    NodeFacts *facts;
    Joint *joints;
    size_t count, hand_joint_count;
} Search;

typedef struct Pivot {
    int node;
    Vec3 at_cm;
    ArmPart part;
    double bonus; /* for reading it as that part */
} Pivot;

/* From the wrist upward. */
typedef struct Chain {
    Pivot pivots[MAX_PIVOTS];
    int count;
    int trunk; /* the node above the last, or NO_NODE */
} Chain;

static void gather_facts(Search *search, const HandList *hands)
{
    const Body *body = search->body;
    NodeFacts *facts = search->facts = NEW(NodeFacts, body->node_count);
    for (size_t node = 0; node < body->node_count; node++)
        facts[node].joint = NO_JOINT;
    for (size_t i = 0; i < body->influence_start[body->vertex_count]; i++)
        facts[body->influences[i].node].is_weighted = true;
    FOR_EACH (const HumanoidBone, bone, body->model->humanoid, body->model->humanoid_count) {
        facts[bone->node].is_mapped = true;
        facts[bone->node].mapped_part = arm_part_named(bone->role);
    }
    FOR_EACH (const Hand, hand, hands->items, hands->count) {
        facts[hand->joints[0].node].sides_below |= 1U << hand->side;
        for (int i = 0; i < hand->joint_count; i++) {
            facts[hand->joints[i].node].is_in_hand = true;
            facts[hand->joints[i].node].joint = (int)search->hand_joint_count++;
        }
    }
    for (size_t i = body->node_count; i-- > 0;) {
        int node = search->skeleton->order[i], parent = search->skeleton->parent[node];
        facts[node].depth += body->nodes[node].is_joint;
        if (parent == NO_NODE)
            continue;
        facts[parent].sides_below |= facts[node].sides_below;
        facts[parent].long_branches += facts[node].depth >= 2;
        if (facts[node].depth > facts[parent].depth)
            facts[parent].depth = facts[node].depth;
    }
}

static Pivot pivot_at(const Search *search, int node)
{
    const NodeFacts *facts = &search->facts[node];
    Pivot pivot = {node, search->body->rest_world[node].origin, facts->mapped_part, map_bonus};
    if (!facts->is_mapped) {
        pivot.part = arm_part_named(search->body->nodes[node].name);
        pivot.bonus = name_bonus;
    }
    return pivot;
}

/* Of joints in one place, the one to turn is the highest that has skin, so that it takes the rest
 * along. */
static void stack_pivot(const Search *search, Pivot *pivot, Pivot above)
{
    if (above.part != PART_UNKNOWN && (pivot->part == PART_UNKNOWN || above.bonus > pivot->bonus)) {
        pivot->part = above.part;
        pivot->bonus = above.bonus;
    }
    if (search->facts[above.node].is_weighted || search->facts[above.node].is_mapped)
        pivot->node = above.node;
}

/* With no other arm to meet, the trunk is where the skeleton forks above the arm's two bones. */
static void cut_at_fork(const Search *search, Chain *chain)
{
    for (int i = 3; i < chain->count; i++) {
        const Pivot *pivot = &chain->pivots[i];
        if (search->facts[pivot->node].long_branches > 1 && pivot->part == PART_UNKNOWN) {
            chain->trunk = pivot->node;
            chain->count = i;
        }
    }
}

static Chain climb(const Search *search, const Hand *hand, int node)
{
    const Body *body = search->body;
    Chain chain = {{{NO_NODE, hand->joints[0].origin_cm}}, 1};
    bool met_trunk = false;
    for (int step = 0; node != NO_NODE && step < MAX_STEPS && chain.count < MAX_PIVOTS;
         step++, node = search->skeleton->parent[node]) {
        const NodeFacts *facts = &search->facts[node];
        Pivot pivot = pivot_at(search, node), *last = &chain.pivots[chain.count - 1];
        bool is_own = node == hand->joints[0].node;
        met_trunk = !is_own && (facts->sides_below & ~(1U << hand->side) || facts->is_in_hand ||
                                pivot.part == PART_TRUNK);
        if (met_trunk)
            break;
        if (!body->nodes[node].is_joint && body->joint_count > 0)
            continue;
        if (is_own || vec3_distance(pivot.at_cm, last->at_cm) > same_place_share * hand->length_cm)
            chain.pivots[chain.count++] = pivot;
        else if (last->node != hand->joints[0].node)
            stack_pivot(search, last, pivot);
    }
    chain.trunk = node;
    if (!met_trunk)
        cut_at_fork(search, &chain);
    return chain;
}

static double span_cm(const Chain *chain, int from, int to)
{
    return vec3_distance(chain->pivots[from].at_cm, chain->pivots[to].at_cm);
}

/* Of reading the pivots from `from` to `to` as one bone, which is that part. */
static double bone_cost(const Chain *chain, int from, int to, ArmPart part)
{
    const Pivot *pivots = chain->pivots;
    double cost = pivots[to].part == part ? -pivots[to].bonus : 0;
    for (int i = from + 1; i < to; i++) {
        double bend_rad = vec3_angle_rad(vec3_sub(pivots[i].at_cm, pivots[from].at_cm),
                                         vec3_sub(pivots[to].at_cm, pivots[i].at_cm));
        /* Rigify splits a bone into two of the same name. */
        bool is_half = pivots[i].part == part && pivots[to].part == part;
        cost += (is_half ? -split_cost : split_cost) + bend_cost_per_rad * bend_rad;
    }
    return cost;
}

static double arm_cost(const Chain *chain, int elbow, int shoulder)
{
    double forearm_cm = span_cm(chain, 0, elbow), upper_cm = span_cm(chain, elbow, shoulder);
    double cost = fabs(log(forearm_cm / upper_cm)) + bone_cost(chain, 0, elbow, PART_FOREARM) +
                  bone_cost(chain, elbow, shoulder, PART_UPPER_ARM);
    int above = chain->count - 1 - shoulder;
    if (above > 0)
        cost += spare_cost * fmin(above - 1, 2) +
                fmax(0, log(2 * span_cm(chain, shoulder, shoulder + 1) / (forearm_cm + upper_cm)));
    return cost;
}

static ArmNodes read_chain(const Chain *chain, const Hand *hand)
{
    /* A lone hand's root lies close behind its wrist, and a body's root far below its shoulder. */
    static const double least_forearm_hands = 0.3, longest_collarbone_arms = 0.75;
    ArmNodes arm = {chain->trunk, NO_NODE, NO_NODE, NO_NODE, NO_NODE};
    int elbow = 1, shoulder = 0;
    double least = INFINITY;
    for (int i = 1; i < (hand->lacks_wrist ? 2 : chain->count); i++) {
        for (int j = i + 1; j < chain->count; j++) {
            double cost = arm_cost(chain, i, j);
            if (cost < least)
                least = cost, elbow = i, shoulder = j;
        }
    }
    if (chain->count < 2)
        return arm;
    if (!hand->lacks_wrist && chain->pivots[elbow].part != PART_FOREARM &&
        !(span_cm(chain, 0, elbow) > least_forearm_hands * hand->length_cm))
        return arm;
    arm.elbow = chain->pivots[elbow].node;
    if (elbow > 1)
        arm.forearm = chain->pivots[elbow - 1].node;
    if (shoulder == 0)
        return arm;
    arm.shoulder = chain->pivots[shoulder].node;
    if (shoulder + 1 == chain->count)
        return arm;
    double arm_cm = span_cm(chain, 0, elbow) + span_cm(chain, elbow, shoulder);
    if (span_cm(chain, shoulder, shoulder + 1) < longest_collarbone_arms * arm_cm)
        arm.collarbone = chain->pivots[shoulder + 1].node;
    return arm;
}

/* Gives its place in the character's list. Two hands may share an arm, as a control rig's do. */
static int add_joint(Search *search, const ArmNodes *arm, const Hand *hand, int node,
                     JointRole role)
{
    if (node == NO_NODE)
        return NO_JOINT;
    NodeFacts *facts = &search->facts[node];
    if (facts->joint == NO_JOINT) {
        facts->joint = (int)(search->hand_joint_count + search->count);
        Joint *joint = APPEND(search->joints, search->count);
        *joint = (Joint){node, role, DIGIT_NONE, .origin_cm = search->body->rest_world[node].origin,
                         .side = hand->side};
        arm_measure_joint(joint, arm, hand, search->body, search->skeleton);
    }
    return facts->joint;
}

static ArmNodes add_arm(Search *search, Hand *hand)
{
    int wrist = hand->joints[0].node;
    Chain chain = climb(search, hand, hand->lacks_wrist ? wrist : search->skeleton->parent[wrist]);
    ArmNodes arm = read_chain(&chain, hand);
    if (arm.elbow == wrist) {
        hand->joints[0].role = ROLE_ELBOW;
        arm_measure_joint(&hand->joints[0], &arm, hand, search->body, search->skeleton);
    }
    hand->arm.collarbone = add_joint(search, &arm, hand, arm.collarbone, ROLE_COLLARBONE);
    hand->arm.shoulder = add_joint(search, &arm, hand, arm.shoulder, ROLE_SHOULDER);
    hand->arm.elbow = add_joint(search, &arm, hand, arm.elbow, ROLE_ELBOW);
    hand->arm.forearm = add_joint(search, &arm, hand, arm.forearm, ROLE_FOREARM);
    return arm;
}

Joint *arms_find(const Body *body, const Skeleton *skeleton, HandList *hands, size_t *count)
{
    Search search = {body, skeleton};
    gather_facts(&search, hands);
    ArmNodes *arms = NEW(ArmNodes, hands->count);
    for (size_t i = 0; i < hands->count; i++)
        arms[i] = add_arm(&search, &hands->items[i]);
    for (size_t i = 0; i < hands->count; i++) {
        if (arms[i].shoulder == NO_NODE)
            continue;
        size_t other = hand_opposite(hands, skeleton, i, NULL);
        hands->items[i].arm.chest =
            arm_chest(&arms[i], other == NO_HAND ? NO_NODE : arms[other].shoulder, &hands->items[i],
                      body, skeleton);
    }
    free(arms);
    free(search.facts);
    *count = search.count;
    return search.joints;
}

#include "skin/faults/wringing.h"

#include "base/memory.h"

/* Of the volume at which skin has collapsed. A wrist is thin and bare; higher up, sound clips come
 * close to half a turn, and so does a sound solver at the shoulder. */
static const double shut_wrist_share = 0.75, shut_arm_share = 0.12;
/* Past this swing, a twist is no longer told from a bend, but for a solver's elbow, which hinges.
 */
static const double most_swing_deg = 120, most_hinged_deg = 155;
/* Less weight than this on either bone leaves a vertex its volume. */
static const double least_weight = 0.15;

typedef struct Bond {
    int joint, partner;
} Bond;

typedef struct Bonds {
    const Character *character;
    Bond *items;
    size_t count;
} Bonds;

static bool is_in_arm(const Joint *joint)
{
    return joint->role == ROLE_SHOULDER || joint->role == ROLE_ELBOW ||
           joint->role == ROLE_FOREARM || joint->role == ROLE_WRIST;
}

static void add_bond(Bonds *bonds, int node, int other)
{
    const Character *character = bonds->character;
    int joint = character->joint_of_node[node], above = character->joint_of_node[other];
    if (joint == NO_JOINT || !is_in_arm(&character->joints[joint]) || above == joint)
        return;
    int next = character->joints[joint].parent;
    while (next != above && next != NO_JOINT)
        next = character->joints[next].parent;
    if (next == above)
        *APPEND(bonds->items, bonds->count) = (Bond){joint, other};
}

static void add_bonds(Bonds *bonds, InfluenceList first, InfluenceList second)
{
    FOR_EACH (const Influence, a, first.items, first.count) {
        FOR_EACH (const Influence, b, second.items, second.count) {
            if (a->node == b->node || a->weight < least_weight || b->weight < least_weight)
                continue;
            add_bond(bonds, a->node, b->node);
            add_bond(bonds, b->node, a->node);
        }
    }
}

static int by_bond(const void *a, const void *b)
{
    const Bond *first = a, *second = b;
    return first->joint != second->joint ? first->joint - second->joint
                                         : first->partner - second->partner;
}

static void *make_partners(Inspector *inspector)
{
    const Character *character = inspector->character;
    const Body *body = character->body;
    Bonds bonds = {character};
    FOR_EACH (const Edge, edge, body->edges, body->edge_count)
        if (character_judges_edge(character, *edge))
            add_bonds(&bonds, body_influences(body, edge->a), body_influences(body, edge->b));
    if (bonds.count > 0)
        qsort(bonds.items, bonds.count, sizeof *bonds.items, by_bond);
    int *partners = NEW(int, character->joint_count);
    size_t *most = NEW(size_t, character->joint_count);
    for (size_t joint = 0; joint < character->joint_count; joint++)
        partners[joint] = NO_NODE;
    for (size_t first = 0, end = 0; first < bonds.count; first = end) {
        const Bond *bond = &bonds.items[first];
        while (end < bonds.count && by_bond(bond, &bonds.items[end]) == 0)
            end++;
        if (end - first > most[bond->joint]) {
            most[bond->joint] = end - first;
            partners[bond->joint] = bond->partner;
        }
    }
    free(most);
    free(bonds.items);
    return partners;
}

const int *inspector_twist_partners(Inspector *inspector)
{
    static const CacheDef def = {make_partners, free};
    return inspector_cached(inspector, &def);
}

/* The node in its partner's frame. */
static Affine relative(const Affine *world, int node, int partner)
{
    Affine to_partner = affine_inverse(&world[partner]);
    return affine_mul(&to_partner, &world[node]);
}

Excess wringing_excess(const Limbs *limbs, const Joint *joint, int partner, const Posed *posed,
                       Poser poser)
{
    const Character *character = limbs->character;
    if (partner == NO_NODE || !node_is_shown(character, posed->local, joint->node) ||
        !node_is_shown(character, posed->local, partner))
        return (Excess){0};
    Affine bound = relative(character->bind.world, joint->node, partner);
    Affine now = relative(posed->world, joint->node, partner);
    Quat turn = skeleton_local(&now, &bound).rotation;
    double along = fabs(vec3_dot(quat_vector(turn), joint->axes[AXIS_TWIST]));
    bool hinges = poser == BY_SOLVER && joint->role == ROLE_ELBOW;
    if (!(hypot(along, turn.w) > cos(radians(hinges ? most_hinged_deg : most_swing_deg) / 2)))
        return (Excess){0};
    double twist_deg = degrees(2 * atan2(along, fabs(turn.w)));
    bool is_lenient = poser == BY_SOLVER ? joint->role == ROLE_SHOULDER : joint->role != ROLE_WRIST;
    double kept =
        character->thresholds.collapse_share * (is_lenient ? shut_arm_share : shut_wrist_share);
    double shut_deg = degrees(2 * acos(sqrt(clamp(kept, 0, 1))));
    /* The hand's thumb side ends up where the other side belongs. */
    return (Excess){twist_deg / fmax(shut_deg, 1), twist_deg, shut_deg, "twists",
                    chord_of_deg(twist_deg) * character->hand_cm / 2};
}

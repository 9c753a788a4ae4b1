/* Which bone of one skeleton is which of another. */
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "skin/repair/transfer_stages.h"

/* Names such as "Bone.012" may be dealt out anew. They are trusted unless this share of the arms'
 * joints would get another role by them. */
static const double most_miscast_share = 0.25;
/* At size 1: how far apart two rigs may put the same bone of a trunk, and of an arm. */
static const double trunk_slack_cm = 12, arm_slack_cm = 3;

typedef struct Named {
    const char *name;
    int node;
} Named;

static int by_name(const void *a, const void *b)
{
    const Named *first = a, *second = b;
    int order = strcmp(first->name, second->name);
    return order ? order : first->node - second->node;
}

/* The joints that the file names, without a namespace such as "mixamorig:". A new array. */
static Named *sorted_names(const Body *body, size_t *count)
{
    Named *names = NEW(Named, body->node_count);
    for (int node = 0; node < (int)body->node_count; node++) {
        const char *name = body->nodes[node].name, *colon = strrchr(name, ':');
        char *unnamed = text_format("node_%d", node);
        if (body->nodes[node].is_joint && !text_equal(name, unnamed))
            names[(*count)++] = (Named){colon ? colon + 1 : name, node};
        free(unnamed);
    }
    qsort(names, *count, sizeof *names, by_name);
    return names;
}

/* Bones that share a name pair in the order of their files. */
static void pair_by_name(const Body *target, const Body *source, int *pairs)
{
    size_t own_count = 0, their_count = 0;
    Named *own = sorted_names(target, &own_count), *theirs = sorted_names(source, &their_count);
    for (size_t i = 0, k = 0; i < own_count && k < their_count;) {
        int order = strcmp(own[i].name, theirs[k].name);
        if (order == 0)
            pairs[theirs[k].node] = own[i].node;
        i += order <= 0;
        k += order >= 0;
    }
    free(own);
    free(theirs);
}

static bool play_one_role(const Joint *a, const Joint *b)
{
    return a->role == b->role && a->digit == b->digit &&
           (a->role != ROLE_PHALANX || a->phalanx == b->phalanx);
}

static bool names_mislead(const Character *target, const Character *source, const int *pairs)
{
    double count = 0, miscast = 0;
    FOR_EACH (const Joint, joint, source->joints, source->joint_count) {
        int pair = pairs[joint->node];
        const Joint *own = pair == NO_NODE ? NULL : character_joint_at(target, pair);
        if (!own || own->role == ROLE_CHOSEN || joint->role == ROLE_CHOSEN)
            continue;
        count++;
        miscast += !play_one_role(own, joint);
    }
    return miscast > most_miscast_share * count;
}

const Hand *transfer_paired_hand(const Character *target, const int *pairs, const Hand *hand)
{
    FOR_EACH (const Hand, own, target->hands.items, target->hands.count)
        if (own->joints[0].node == pairs[hand->joints[0].node])
            return own;
    return NULL;
}

/* Marks the target's nodes that have a pair, as a new array. */
static bool *mark_taken(const Character *target, const Character *source, const int *pairs)
{
    bool *is_taken = NEW(bool, target->body->node_count);
    FOR_EACH (const int, pair, pairs, source->body->node_count)
        if (*pair != NO_NODE)
            is_taken[*pair] = true;
    return is_taken;
}

static void pair_joints(const Joint *own, const Joint *theirs, int *pairs, bool *is_taken)
{
    if (pairs[theirs->node] == NO_NODE && !is_taken[own->node] && play_one_role(own, theirs))
        is_taken[pairs[theirs->node] = own->node] = true;
}

static void pair_by_role(const Character *target, const Character *source, int *pairs)
{
    bool *is_taken = mark_taken(target, source, pairs);
    FOR_EACH (const Hand, hand, source->hands.items, source->hands.count) {
        const Hand *own = transfer_paired_hand(target, pairs, hand);
        FOR_EACH (const Hand, other, target->hands.items, target->hands.count)
            if (!own && other->side == hand->side && !is_taken[other->joints[0].node])
                own = other;
        if (!own)
            continue;
        FOR_EACH (const Joint, theirs, hand->joints, hand->joint_count)
            FOR_EACH (const Joint, joint, own->joints, own->joint_count)
                pair_joints(joint, theirs, pairs, is_taken);
        const int arms[][2] = {{own->arm.collarbone, hand->arm.collarbone},
                               {own->arm.shoulder, hand->arm.shoulder},
                               {own->arm.elbow, hand->arm.elbow},
                               {own->arm.forearm, hand->arm.forearm}};
        for (size_t i = 0; i < COUNT_OF(arms); i++)
            if (arms[i][0] != NO_JOINT && arms[i][1] != NO_JOINT)
                pair_joints(&target->joints[arms[i][0]], &source->joints[arms[i][1]], pairs,
                            is_taken);
    }
    free(is_taken);
}

int *transfer_pair_bones(const Character *target, const Character *source)
{
    size_t count = source->body->node_count;
    int *pairs = NEW(int, count);
    for (size_t node = 0; node < count; node++)
        pairs[node] = NO_NODE;
    pair_by_name(target->body, source->body, pairs);
    if (names_mislead(target, source, pairs))
        for (size_t node = 0; node < count; node++)
            pairs[node] = NO_NODE;
    pair_by_role(target, source, pairs);
    return pairs;
}

/* The node of the arm's joint at or above this one, or NO_NODE in the trunk. */
static int limb_of(const Character *character, int node)
{
    int joint = character->joint_of_node[node];
    while (joint != NO_JOINT && character->joints[joint].role == ROLE_CHOSEN)
        joint = character->joints[joint].parent;
    return joint == NO_JOINT ? NO_NODE : character->joints[joint].node;
}

/* The joints without a pair, which a search can find. */
typedef struct Singles {
    Vec3 *at_cm;
    bool *is_single;
    Nearest nearest;
} Singles;

static void singles_free(Singles *singles)
{
    nearest_free(&singles->nearest);
    free(singles->at_cm);
    free(singles->is_single);
}

/* Bones may start in one place, as a root and a pelvis do, or a pair of eyelids. So each stands a
 * little toward the skin that it moves, and one that moves none is left out. */
static Singles singles_of(const Character *character, const Affine *moves, const bool *is_paired)
{
    static const double toward_skin = 0.2;
    const Body *body = character->body;
    Singles singles = {NEW(Vec3, body->node_count), NEW(bool, body->node_count)};
    double *weights = NEW(double, body->node_count);
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++) {
        InfluenceList list = body_influences(body, vertex);
        FOR_EACH (const Influence, one, list.items, list.count) {
            weights[one->node] += one->weight;
            singles.at_cm[one->node] = vec3_add_scaled(
                singles.at_cm[one->node], character->bind.vertices_cm[vertex], one->weight);
        }
    }
    for (size_t node = 0; node < body->node_count; node++) {
        Vec3 *at_cm = &singles.at_cm[node];
        *at_cm = vec3_lerp(character->bind.world[node].origin,
                           vec3_scale(*at_cm, 1 / weights[node]), toward_skin);
        *at_cm = moves ? affine_point(&moves[node], *at_cm) : *at_cm;
        singles.is_single[node] =
            body->nodes[node].is_joint && !is_paired[node] && vec3_is_finite(*at_cm);
    }
    free(weights);
    nearest_init(&singles.nearest, singles.at_cm, singles.is_single, body->node_count);
    return singles;
}

/* Two bones pair if each is the other's nearest, and both hang in the same limb. */
void transfer_pair_by_place(const Character *target, const Character *source, const Affine *moves,
                            int *pairs)
{
    size_t count = source->body->node_count;
    bool *is_taken = mark_taken(target, source, pairs), *is_paired = NEW(bool, count);
    for (size_t node = 0; node < count; node++)
        is_paired[node] = pairs[node] != NO_NODE;
    Singles own = singles_of(target, NULL, is_taken), theirs = singles_of(source, moves, is_paired);
    for (uint32_t node = 0; node < count && own.nearest.count > 0; node++) {
        if (!theirs.is_single[node])
            continue;
        uint32_t pair = nearest_find(&own.nearest, theirs.at_cm[node]);
        if (pair == NO_VERTEX || nearest_find(&theirs.nearest, own.at_cm[pair]) != node)
            continue;
        int limb = limb_of(source, (int)node), own_limb = limb_of(target, (int)pair);
        bool is_alike =
            limb == NO_NODE ? own_limb == NO_NODE : own_limb != NO_NODE && pairs[limb] == own_limb;
        if (is_alike && vec3_distance(own.at_cm[pair], theirs.at_cm[node]) <
                            (limb == NO_NODE ? trunk_slack_cm : arm_slack_cm) * target->size)
            pairs[node] = (int)pair;
    }
    singles_free(&own);
    singles_free(&theirs);
    free(is_taken);
    free(is_paired);
}

int *transfer_heirs(const Character *target, const Character *source, const int *pairs)
{
    const Skeleton *skeleton = &source->skeleton;
    int *heirs = memory_copy(pairs, skeleton->count, sizeof *pairs);
    FOR_EACH (const int, node, skeleton->order, skeleton->count)
        if (heirs[*node] == NO_NODE && skeleton->parent[*node] != NO_NODE)
            heirs[*node] = heirs[skeleton->parent[*node]];
    /* A hand on its own has nothing above its wrist, or only a root, to take a forearm's weight. */
    for (size_t i = skeleton->count; i-- > 0;) {
        int node = skeleton->order[i], parent = skeleton->parent[node];
        if (heirs[node] == NO_NODE || parent == NO_NODE || heirs[parent] != NO_NODE)
            continue;
        int above = pairs[node] == NO_NODE ? NO_NODE : target->skeleton.parent[pairs[node]];
        heirs[parent] =
            above != NO_NODE && target->body->nodes[above].is_joint ? above : heirs[node];
    }
    FOR_EACH (const int, node, skeleton->order, skeleton->count)
        if (heirs[*node] == NO_NODE && skeleton->parent[*node] != NO_NODE)
            heirs[*node] = heirs[skeleton->parent[*node]];
    return heirs;
}

/* Exporters leave a vertex that was never weighted on the root, or on a neutral bone that they add.
 * The root may also be the hips, which own skin of their own, so a patch on it is judged by what
 * lies around it. */
#include "base/sets.h"
#include "os/glob.h"
#include "skin/faults/check.h"

enum { PARKED_IN_HAND, PARKED_VERTEX };

static const Rule rules[] = {
    {"parked-in-hand", SEVERITY_ERROR, OF_VERTICES,
     "part of a hand is left on the root or a neutral bone", .blame = BLAME_PARKED},
    {"parked-vertex", SEVERITY_WARNING, OF_VERTICES,
     "left on a neutral bone, or on the root amid a limb", .fix = "weight them to the limb",
     .is_scattered = true},
    {0},
};

/* At size 1: how near to a finger joint a loose piece, such as a nail, lies. */
static const double finger_reach_cm = 2.5;

/* Kept at the first vertex of a connected patch that is parked on one node. */
typedef struct Patch {
    int limb;         /* a joint that a neighbour follows, a hand's if any is; or NO_NODE */
    bool is_attached; /* has a neighbour that is not part of it */
    bool is_on_finger, enters_hands, leaves_hands;
} Patch;

typedef struct Parking {
    const Character *character;
    int *joint_above; /* for each node: the nearest, or NO_NODE */
    int *root;        /* for each node: the topmost joint above it, or itself */
    bool *is_neutral; /* for each node */
    int *parked_on;   /* for each vertex, or NO_NODE */
    Patch *patches;   /* for each vertex */
    uint32_t *sets;   /* of the vertices, by patch */
    bool *holds_prop; /* for each node: a loose patch on it runs on out of a hand, as a gun does */
} Parking;

static void read_hierarchy(Parking *parking)
{
    const Skeleton *skeleton = &parking->character->skeleton;
    const ModelNode *nodes = parking->character->body->nodes;
    for (size_t i = 0; i < skeleton->count; i++) {
        int node = skeleton->order[i], parent = skeleton->parent[node];
        int above =
            parent == NO_NODE || nodes[parent].is_joint ? parent : parking->joint_above[parent];
        parking->joint_above[node] = above;
        parking->root[node] = above == NO_NODE ? node : parking->root[above];
        parking->is_neutral[node] = glob_matches_any_case("*neutral_bone*", nodes[node].name) ||
                                    glob_matches_any_case("*neutralbone*", nodes[node].name);
    }
}

/* In a file of one hand, the root may be its forearm. */
static bool is_in_arm(const Character *character, int node)
{
    const HandList *hands = &character->hands;
    return character_moves_node(character, node) ||
           (hands->count == 1 && character->skeleton.parent[hands->items->joints[0].node] == node);
}

static int parking_node(const Parking *parking, size_t vertex)
{
    InfluenceList list = body_influences(parking->character->body, vertex);
    if (list.count == 0 || influence_heaviest(list)->weight <= 0.5)
        return NO_NODE;
    int node = influence_heaviest(list)->node;
    bool is_root = parking->root[node] == node && !is_in_arm(parking->character, node);
    return is_root || parking->is_neutral[node] ? node : NO_NODE;
}

static Patch *patch_of(const Parking *parking, uint32_t vertex)
{
    return &parking->patches[sets_find(parking->sets, vertex)];
}

static double distance_to_node_cm(const Body *body, size_t vertex, int node)
{
    return vec3_distance(body->rest_cm[vertex], body->rest_world[node].origin);
}

/* The hips' own skin borders on the thighs, and lies near the hips. */
static bool belongs_to_limb(const Parking *parking, uint32_t vertex, int limb)
{
    const Body *body = parking->character->body;
    int node = parking->parked_on[vertex];
    if (parking->is_neutral[node])
        return true;
    bool is_beyond = parking->character->node_in_hand[limb] ||
                     (parking->root[limb] == node && parking->joint_above[limb] != node);
    return is_beyond &&
           2 * distance_to_node_cm(body, vertex, limb) < distance_to_node_cm(body, vertex, node);
}

static void meet_neighbour(const Parking *parking, uint32_t vertex, uint32_t neighbour)
{
    int node = parking->parked_on[vertex];
    InfluenceList list = body_influences(parking->character->body, neighbour);
    if (node == NO_NODE || parking->parked_on[neighbour] == node || list.count == 0)
        return;
    Patch *patch = patch_of(parking, vertex);
    patch->is_attached = true;
    int limb = influence_heaviest(list)->node;
    if (limb != node && belongs_to_limb(parking, vertex, limb) &&
        (patch->limb == NO_NODE || parking->character->node_in_hand[limb]))
        patch->limb = limb;
}

static void place_loose_vertex(const Character *character, uint32_t vertex, Patch *patch)
{
    bool in_hand = false;
    for (size_t i = 0; i < character->hands.count; i++) {
        const Hand *hand = &character->hands.items[i];
        double reach_cm = finger_reach_cm * character->size;
        if (distance_to_node_cm(character->body, vertex, hand->joints[0].node) >
            hand->length_cm + reach_cm)
            continue;
        in_hand = true;
        for (int joint = 1; joint < hand->joint_count; joint++)
            patch->is_on_finger |=
                distance_to_node_cm(character->body, vertex, hand->joints[joint].node) < reach_cm;
    }
    patch->enters_hands |= in_hand;
    patch->leaves_hands |= !in_hand;
}

static void find_patches(const Parking *parking)
{
    const Body *body = parking->character->body;
    const int *parked_on = parking->parked_on;
    for (size_t i = 0; i < body->edge_count; i++) {
        Edge edge = body->edges[i];
        if (parked_on[edge.a] != NO_NODE && parked_on[edge.a] == parked_on[edge.b])
            sets_join(parking->sets, edge.a, edge.b);
    }
    for (size_t i = 0; i < body->edge_count; i++) {
        meet_neighbour(parking, body->edges[i].a, body->edges[i].b);
        meet_neighbour(parking, body->edges[i].b, body->edges[i].a);
    }
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++)
        if (parked_on[vertex] != NO_NODE && !patch_of(parking, vertex)->is_attached)
            place_loose_vertex(parking->character, vertex, patch_of(parking, vertex));
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++)
        if (parking->patches[vertex].enters_hands && parking->patches[vertex].leaves_hands)
            parking->holds_prop[parked_on[vertex]] = true;
}

static void judge_vertex(const Parking *parking, uint32_t vertex, Findings *findings)
{
    const Patch *patch = patch_of(parking, vertex);
    bool amid_limb = patch->limb != NO_NODE && belongs_to_limb(parking, vertex, patch->limb);
    if (amid_limb ? parking->character->node_in_hand[patch->limb]
                  : patch->is_on_finger && !parking->holds_prop[parking->parked_on[vertex]])
        findings_note(findings, &rules[PARKED_IN_HAND], vertex, 0);
    else if (amid_limb || parking->is_neutral[parking->parked_on[vertex]])
        findings_note(findings, &rules[PARKED_VERTEX], vertex, 0);
}

static void inspect(const Inspection *inspection, Findings *findings)
{
    const Character *character = inspection->character;
    const Body *body = character->body;
    Parking parking = {character,
                       NEW(int, body->node_count),
                       NEW(int, body->node_count),
                       NEW(bool, body->node_count),
                       NEW(int, body->vertex_count),
                       NEW(Patch, body->vertex_count),
                       sets_new(body->vertex_count),
                       NEW(bool, body->node_count)};
    read_hierarchy(&parking);
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++) {
        parking.parked_on[vertex] = NO_NODE;
        parking.patches[vertex] = (Patch){NO_NODE};
    }
    /* A vertex that is in no triangle never shows. */
    for (size_t corner = 0; corner < 3 * body->triangle_count; corner++) {
        uint32_t vertex = body->triangles[corner / 3].corners[corner % 3];
        parking.parked_on[vertex] = parking_node(&parking, vertex);
    }
    find_patches(&parking);
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++)
        if (parking.parked_on[vertex] != NO_NODE)
            judge_vertex(&parking, vertex, findings);
    free(parking.joint_above);
    free(parking.root);
    free(parking.is_neutral);
    free(parking.parked_on);
    free(parking.patches);
    free(parking.sets);
    free(parking.holds_prop);
}

const SkinCheck parked_vertices_check = {rules, inspect};

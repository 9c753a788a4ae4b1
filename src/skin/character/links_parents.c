/* A joint continues the bone whose skin reaches its pivot. That bone should be its parent if their
 * names follow on from each other, or if their skins blend and its own parent is far away. Nearby
 * and unnamed, the bone is more likely a helper that lies along the true parent, unless the other
 * limb has it in its chain. */
#include "base/memory.h"
#include "skin/character/arm_name.h"
#include "skin/character/links.h"
#include "skin/character/links_twins.h"

/* By name, from the trunk outward. A finger's bones count on from RANK_FINGER. */
enum { RANK_NONE, RANK_TRUNK, RANK_COLLARBONE, RANK_UPPER, RANK_FORE, RANK_WRIST, RANK_FINGER };
/* Each search by name reads every bone, and each link climbs the skeleton. */
enum { MOST_SEARCHES = 512, MOST_STEPS_UP = 24, FAR_STEPS = 4 };

/* A bone's skin reaches a pivot if it comes within this many radii of the limb, or within this
 * share of the bone's own length. A chest leaves much of its skin to the collarbones. */
static const double reach_radii = 2, reach_share = 0.35, trunk_reach_share = 0.7;
/* How many times farther from the joint than the right parent a wrong one is, by names or by skin.
 */
static const double named_ratio = 1.1, far_ratio = 1.5;
/* Of a bone's length or radius: pivots this near are one. */
static const double same_place_share = 0.25;

typedef struct Label {
    int rank;
    HandSide side;
    Digit digit;
    bool is_helper, is_foreign;
} Label;

typedef struct Search {
    const Body *body;
    const BoneSkins *skins;
    const Skeleton *skeleton;
    Label *labels;
    int *first_child, *next_sibling;
    int *wrist_above, *wrists_below; /* at the node too, in the hands as first found */
    int *helped; /* the bone that a helper hangs from, or else the node itself */
    Twins twins;
    int searches;
} Search;

/* The joint in question. */
typedef struct Loose {
    int node;
    int top, parent; /* it or the highest handle on it, and what that hangs from */
    Vec3 at_cm;
    double radius_cm, parent_cm;
} Loose;

static Label label_of(const char *text)
{
    BoneName name = bone_name_read(text);
    Label label = {RANK_NONE, name.side, name.digit, name.is_helper, name.is_foreign};
    ArmPart part = arm_part_named(text);
    if (name.is_helper || name.is_foreign)
        return label;
    if (name.digit != DIGIT_NONE)
        label.rank = name.segment == SEGMENT_METACARPAL && name.digit != DIGIT_THUMB
                         ? RANK_WRIST
                         : RANK_FINGER + (name.segment ? 2 * (int)name.segment : name.place);
    else if (name.is_wrist)
        label.rank = RANK_WRIST;
    else if (part != PART_UNKNOWN)
        label.rank = part == PART_TRUNK     ? RANK_TRUNK
                     : part == PART_FOREARM ? RANK_FORE
                                            : RANK_UPPER;
    else if (arm_name_is_collarbone(text))
        label.rank = RANK_COLLARBONE;
    return label;
}

static Search search_of(const BoneSkins *skins, const Skeleton *skeleton, const HandList *hands)
{
    const Body *body = skins->body;
    size_t count = body->node_count;
    Search search = {body,
                     skins,
                     skeleton,
                     NEW(Label, count),
                     NEW(int, count),
                     NEW(int, count),
                     NEW(int, count),
                     NEW(int, count),
                     NEW(int, count),
                     twins_of(skins)};
    for (size_t node = 0; node < count; node++) {
        search.labels[node] = label_of(body->nodes[node].name);
        search.first_child[node] = search.wrist_above[node] = NO_NODE;
    }
    FOR_EACH (const Hand, hand, hands->items, hands->count) {
        int wrist = hand->joints[0].node;
        search.wrist_above[wrist] = wrist;
        search.wrists_below[wrist] = 1;
        if (!hand->lacks_wrist)
            search.labels[wrist].rank = RANK_WRIST;
    }
    for (size_t i = count; i-- > 0;) {
        int node = skeleton->order[i], parent = skeleton->parent[node];
        if (parent == NO_NODE)
            continue;
        search.next_sibling[node] = search.first_child[parent];
        search.first_child[parent] = node;
        search.wrists_below[parent] += search.wrists_below[node];
    }
    FOR_EACH (const int, node, skeleton->order, count) {
        int parent = skeleton->parent[*node];
        if (search.wrist_above[*node] == NO_NODE && parent != NO_NODE)
            search.wrist_above[*node] = search.wrist_above[parent];
        search.helped[*node] =
            search.labels[*node].is_helper && parent != NO_NODE ? search.helped[parent] : *node;
    }
    return search;
}

int links_steps_between(const Body *body, int from, int to, int most)
{
    /* Both climb to where they meet. Nodes that are no joints are free, but not endless. */
    int steps = 0;
    for (int i = 0; i < MOST_STEPS_UP && steps < most; i++) {
        int more = 0, node = to;
        for (int j = 0; j < MOST_STEPS_UP && node != from && node != NO_NODE; j++) {
            more += body->nodes[node].is_joint;
            node = body->nodes[node].parent;
        }
        if (node == from)
            return steps + more < most ? steps + more : most;
        if (from == NO_NODE)
            break;
        steps += body->nodes[from].is_joint;
        from = body->nodes[from].parent;
    }
    return most;
}

static double distance_cm(const Search *search, const Loose *loose, int node)
{
    return vec3_distance(search->body->rest_world[node].origin, loose->at_cm);
}

/* `bone_cm` is the length of the bone that would end at the joint. */
static bool reaches(const Search *search, const Loose *loose, int node, double bone_cm)
{
    if (node == NO_NODE)
        return false;
    double share = search->labels[node].rank == RANK_TRUNK ? trunk_reach_share : reach_share;
    return bone_skin_gap_cm(search->skins, node, loose->at_cm) <=
           fmax(reach_radii * loose->radius_cm, share * bone_cm);
}

static bool are_opposite(Label a, Label b)
{
    return a.side && b.side && a.side != b.side;
}

static bool comes_before(Label above, Label own)
{
    return !are_opposite(above, own) && above.rank < own.rank &&
           (above.rank < RANK_FINGER || above.digit == own.digit);
}

/* No arm grows from a head or a cape, however their skins blend. */
static bool are_strangers(Label above, Label own)
{
    return are_opposite(above, own) || (above.is_foreign && own.rank > RANK_TRUNK);
}

/* The highest rank that it already hangs from. */
static int rank_above(const Search *search, const Loose *loose)
{
    Label own = search->labels[loose->node];
    int rank = RANK_NONE, node = loose->top;
    for (int i = 0; i < MOST_STEPS_UP && (node = search->skeleton->parent[node]) != NO_NODE; i++) {
        Label above = search->labels[node];
        if (above.rank > RANK_TRUNK && are_opposite(above, own))
            break;
        if (above.rank > rank && (above.rank < RANK_FINGER || above.digit == own.digit))
            rank = above.rank;
    }
    return rank;
}

/* Not if it shares a pivot with the joint, or with a bone above it: then it is only a copy. */
static bool can_be_parent(const Search *search, const Loose *loose, int limb)
{
    const Affine *world = search->body->rest_world;
    double cm = distance_cm(search, loose, limb);
    int node = loose->parent;
    for (int i = 0; i < MOST_STEPS_UP && node != NO_NODE;
         i++, node = search->skeleton->parent[node])
        if (vec3_distance(world[node].origin, world[limb].origin) < same_place_share * cm &&
            !are_opposite(search->labels[node], search->labels[limb]))
            return false;
    return cm > loose->radius_cm / 2 && !skeleton_is_under(search->skeleton, limb, loose->top);
}

static int limb_by_name(Search *search, const Loose *loose)
{
    Label own = search->labels[loose->node];
    int had = rank_above(search, loose), best = NO_NODE, best_rank = had;
    if (had + 1 >= own.rank || search->searches++ >= MOST_SEARCHES)
        return NO_NODE;
    Digit parents_digit =
        loose->parent == NO_NODE ? DIGIT_NONE : search->labels[loose->parent].digit;
    bool is_on_other_finger = parents_digit != DIGIT_NONE && parents_digit != own.digit;
    double best_cm = 0;
    for (int skinned = 0; skinned < (int)search->body->node_count; skinned++) {
        /* Twist bones may carry all of a forearm's skin near the wrist. */
        int node = search->helped[skinned];
        Label label = search->labels[node];
        if (label.rank <= had || label.rank < best_rank || !comes_before(label, own))
            continue;
        /* A palm comes before its metacarpals, and a whole bone before its second half. */
        double cm = distance_cm(search, loose, node);
        bool is_its_own = label.digit != DIGIT_NONE && label.digit == own.digit;
        double score_cm = is_its_own ? -1 / cm : label.digit == DIGIT_NONE ? cm : INFINITY;
        if ((label.rank > best_rank || score_cm < best_cm) && isfinite(score_cm) &&
            (is_on_other_finger || loose->parent_cm > named_ratio * cm) &&
            reaches(search, loose, skinned, cm) && can_be_parent(search, loose, node))
            best = node, best_rank = label.rank, best_cm = score_cm;
    }
    return best;
}

/* Whether the joint's parent is in another part of the body than that bone. */
static bool is_far_from(const Search *search, const Loose *loose, int limb)
{
    int parent = loose->parent, wrist = search->wrist_above[limb];
    if (wrist != NO_NODE && wrist == search->wrist_above[loose->node])
        return false;
    int steps = links_steps_between(search->body, parent, limb, FAR_STEPS);
    if (parent == NO_NODE || !bone_has_skin(search->skins, parent))
        return steps == FAR_STEPS;
    if (search->wrists_below[parent] > search->wrists_below[loose->top])
        return steps > 1 || search->labels[limb].rank == RANK_TRUNK;
    /* A bone that blends with the parent too is a helper between them, wherever it hangs. */
    return steps == FAR_STEPS && !bone_skins_blend(search->skins, limb, parent);
}

/* A collarbone lies among the skin of several bones, and hangs from the one that has the other. */
static int chest_near(const Search *search, int limb)
{
    if (limb == NO_NODE || search->labels[limb].rank != RANK_TRUNK)
        return limb;
    int above = search->skeleton->parent[limb];
    if (search->wrists_below[limb] == 0)
        return above != NO_NODE && search->wrists_below[above] > 0 ? above : limb;
    for (int child = search->first_child[limb]; child != NO_NODE;
         child = search->next_sibling[child])
        if (search->labels[child].rank == RANK_TRUNK && search->wrists_below[child] > 0)
            return child;
    return limb;
}

/* A knuckle blends with the next finger too, but that one has its own next bone. */
static int wrist_for_finger(const Search *search, int limb)
{
    if (limb == NO_NODE || search->wrist_above[limb] == NO_NODE)
        return limb;
    for (int child = search->first_child[limb]; child != NO_NODE;
         child = search->next_sibling[child])
        if (bone_has_skin(search->skins, child))
            return search->wrist_above[limb];
    return limb;
}

static int limb_by_skin(Search *search, const Loose *loose)
{
    if (reaches(search, loose, loose->parent, 0))
        return NO_NODE;
    BoneBlend blends[MOST_BLENDS], best = {NO_NODE};
    int count = 0;
    bone_skin_add_blends(search->skins, loose->node, blends, &count);
    for (int child = search->first_child[loose->node]; child != NO_NODE;
         child = search->next_sibling[child])
        bone_skin_add_blends(search->skins, child, blends, &count);
    FOR_EACH (const BoneBlend, blend, blends, count)
        best.weight += blend->node == loose->parent ? blend->weight : 0;
    FOR_EACH (const BoneBlend, blend, blends, count) {
        double cm = distance_cm(search, loose, blend->node);
        if (blend->weight <= best.weight ||
            are_strangers(search->labels[blend->node], search->labels[loose->node]) ||
            !(loose->parent_cm > far_ratio * cm) || !reaches(search, loose, blend->node, cm) ||
            reaches(search, loose, loose->parent, cm))
            continue;
        if (search->searches++ < MOST_SEARCHES && is_far_from(search, loose, blend->node) &&
            can_be_parent(search, loose, blend->node))
            best = *blend;
    }
    return wrist_for_finger(search, best.node);
}

/* A node with no skin that lies at the joint, or out along its bone, is only a handle on it. */
static bool is_handle(const Search *search, const Loose *loose, int node, Vec3 skin_cm)
{
    return node != NO_NODE && !bone_has_skin(search->skins, node) &&
           vec3_distance(search->body->rest_world[node].origin, skin_cm) <
               vec3_distance(loose->at_cm, skin_cm) + same_place_share * loose->radius_cm;
}

/* Its `limb` is NO_NODE if the node hangs as it should. */
static BoneLink link_of(Search *search, int node)
{
    const Body *body = search->body;
    Loose loose = {node, node, body->nodes[node].parent, body->rest_world[node].origin};
    if (!bone_has_skin(search->skins, node) || loose.parent != search->skeleton->parent[node])
        return (BoneLink){node, NO_NODE};
    loose.radius_cm = bone_skin_gap_cm(search->skins, node, loose.at_cm);
    Vec3 skin_cm = bone_skin_centre_cm(search->skins, node);
    for (int i = 0; i < MOST_STEPS_UP && is_handle(search, &loose, loose.parent, skin_cm); i++) {
        loose.top = loose.parent;
        loose.parent = body->nodes[loose.top].parent;
    }
    loose.parent_cm =
        loose.parent == NO_NODE ? INFINITY : distance_cm(search, &loose, loose.parent);
    int named = limb_by_name(search, &loose);
    int limb = chest_near(search, named != NO_NODE ? named : limb_by_skin(search, &loose));
    if (limb == NO_NODE && !reaches(search, &loose, loose.parent, 0))
        limb = twins_due_parent(&search->twins, loose.top);
    return (BoneLink){loose.top, limb == loose.parent ? NO_NODE : limb};
}

/* A finger that its hand has adopted needs no search. Marks those fingers, as a new array. */
static bool *link_orphans(const Skeleton *skeleton, const HandList *hands, BoneLinks *links)
{
    bool *is_linked = NEW(bool, skeleton->count);
    FOR_EACH (const Hand, hand, hands->items, hands->count) {
        for (int i = 1; i < hand->joint_count; i++) {
            BoneLink link = {hand->joints[i].node, hand->joints[hand_joint_before(hand, i)].node};
            is_linked[link.node] = !skeleton_is_under(skeleton, link.node, link.limb);
            if (is_linked[link.node])
                *APPEND(links->items, links->count) = link;
        }
    }
    skeleton_mark_below(skeleton, is_linked);
    return is_linked;
}

BoneLinks links_find(const BoneSkins *skins, const Skeleton *skeleton, const HandList *hands)
{
    Search search = search_of(skins, skeleton, hands);
    BoneLinks links = {0};
    bool *is_linked = link_orphans(skeleton, hands, &links);
    FOR_EACH (const int, node, skeleton->order, skeleton->count) {
        BoneLink link = link_of(&search, *node);
        if (link.limb != NO_NODE && !is_linked[link.node])
            *APPEND(links.items, links.count) = link;
        is_linked[link.node] |= link.limb != NO_NODE;
    }
    FOR_EACH (BoneLink, link, links.items, links.count)
        link->has_sound_twin = twins_due_parent(&search.twins, link->node) != NO_NODE;
    free(is_linked);
    twins_free(&search.twins);
    free(search.helped);
    free(search.labels);
    free(search.first_child);
    free(search.next_sibling);
    free(search.wrist_above);
    free(search.wrists_below);
    return links;
}

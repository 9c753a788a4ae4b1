#include "skin/character/links_twins.h"

#include "base/memory.h"

enum { MOST_SEARCHES = 1024 };
/* Lengths that differ by less than this share are the same. */
static const double same_share = 0.01;

/* Infinite from NO_NODE. */
static double span_cm(const Body *body, int from, int to)
{
    return from == NO_NODE
               ? INFINITY
               : vec3_distance(body->rest_world[from].origin, body->rest_world[to].origin);
}

static double from_parent_cm(const Body *body, int node)
{
    return span_cm(body, body->nodes[node].parent, node);
}

static bool are_same(double a_cm, double b_cm)
{
    return a_cm == b_cm || fabs(a_cm - b_cm) < same_share * fmin(a_cm, b_cm);
}

Twins twins_of(const BoneSkins *skins)
{
    const Body *body = skins->body;
    struct Subtree *below = NEW(struct Subtree, body->node_count);
    for (size_t i = body->node_count; i-- > 0;) {
        int node = body->order[i], parent = body->nodes[node].parent;
        below[node].skinned_count += body->nodes[node].is_joint && bone_has_skin(skins, node);
        if (parent == NO_NODE || below[node].skinned_count == 0)
            continue;
        below[parent].skinned_count += below[node].skinned_count;
        below[parent].length_cm += below[node].length_cm + from_parent_cm(body, node);
    }
    return (Twins){skins, below};
}

void twins_free(Twins *twins)
{
    free(twins->below);
}

static bool are_twins(const Twins *twins, int a, int b)
{
    return a != b && twins->below[a].skinned_count == twins->below[b].skinned_count &&
           are_same(twins->below[a].length_cm, twins->below[b].length_cm);
}

/* It is as far from the node, and from its own parent, as the twin's parent is. */
static int parent_like(const Twins *twins, int node, int twin)
{
    const Body *body = twins->skins->body;
    int parent = body->nodes[twin].parent;
    FOR_EACH (const int, other, body->order, body->node_count)
        if (*other != node && body->nodes[*other].is_joint &&
            bone_has_skin(twins->skins, *other) == bone_has_skin(twins->skins, parent) &&
            are_same(span_cm(body, *other, node), from_parent_cm(body, twin)) &&
            are_same(from_parent_cm(body, *other), from_parent_cm(body, parent)))
            return *other;
    return NO_NODE;
}

int twins_due_parent(Twins *twins, int node)
{
    const Body *body = twins->skins->body;
    double own_cm = from_parent_cm(body, node);
    if (twins->searches++ >= MOST_SEARCHES)
        return NO_NODE;
    for (int twin = 0; twin < (int)body->node_count; twin++)
        if (are_twins(twins, node, twin) && are_same(from_parent_cm(body, twin), own_cm))
            return NO_NODE;
    int due = NO_NODE;
    for (int twin = 0; twin < (int)body->node_count && due == NO_NODE; twin++)
        if (are_twins(twins, node, twin) && from_parent_cm(body, twin) < own_cm &&
            twins->searches++ < MOST_SEARCHES)
            due = parent_like(twins, node, twin);
    return due;
}

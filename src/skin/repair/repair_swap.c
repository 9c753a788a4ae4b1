/* Vertex groups that were renamed or swapped whole are painted as well as ever. Each goes back to
 * the bone on which it lies, and no weight is guessed. */
#include "base/memory.h"
#include "skin/character/finger_order.h"
#include "skin/repair/repair_misbinding.h"

/* A group has left its bone if it has under this share of the skin there, and it lies on another
 * if it has this many times as much of that one's. */
static const double left_share = 0.25, elsewhere_ratio = 3;

/* Of one node's weights, each times the area. */
typedef struct Overlap {
    Blend with; /* times the guide's weight, by group in place of node */
    double all_cm2;
} Overlap;

typedef struct Swapper {
    const Character *character;
    Overlap *overlaps;          /* for each node */
    double *due_cm2, *held_cm2; /* for each group: by the guide, and how much of that it has */
    int *targets;               /* for each node */
} Swapper;

static void measure_point(const Swapper *swapper, const Surface *surface, const Blend *due,
                          uint32_t point)
{
    const Character *character = swapper->character;
    InfluenceList list = body_influences(character->body, surface_vertex(surface, point));
    double area_cm2 = surface->area_cm2[point];
    FOR_EACH (const Influence, one, list.items, list.count)
        swapper->overlaps[one->node].all_cm2 += one->weight * area_cm2;
    for (int i = 0; i < due->count; i++) {
        int group = group_of_node(character, due->nodes[i]);
        swapper->due_cm2[group] += due->weights[i] * area_cm2;
        FOR_EACH (const Influence, one, list.items, list.count) {
            double cm2 = one->weight * due->weights[i] * area_cm2;
            blend_add(&swapper->overlaps[one->node].with, group, cm2);
            swapper->held_cm2[group] += group_of_node(character, one->node) == group ? cm2 : 0;
        }
    }
}

static bool is_deserted(const Swapper *swapper, int group)
{
    return (size_t)group < swapper->character->joint_count &&
           swapper->held_cm2[group] < left_share * swapper->due_cm2[group];
}

static int target_of(const Swapper *swapper, int node)
{
    const Character *character = swapper->character;
    const Overlap *overlap = &swapper->overlaps[node];
    int own = group_of_node(character, node), best = blend_heaviest(&overlap->with);
    if (best == NO_NODE || best == own || !is_deserted(swapper, own) || !is_deserted(swapper, best))
        return node;
    double there_cm2 = blend_weight(&overlap->with, best);
    return there_cm2 > elsewhere_ratio * blend_weight(&overlap->with, own) &&
                   there_cm2 > left_share * overlap->all_cm2
               ? character->joints[best].node
               : node;
}

/* Neighbours in a finger share so much skin that neither bone is deserted. */
static bool unreverse_fingers(int *targets, const Segments *segments, const Primitive *primitive)
{
    const Hand *hand = segments->hand;
    bool any = false;
    double reversals_cm[HAND_MAX_JOINTS];
    finger_reversals_cm(segments, primitive, reversals_cm);
    for (int joint = 0; joint + 1 < hand->joint_count; joint++) {
        int inner = hand->joints[joint].node, outer = hand->joints[joint + 1].node;
        if (reversals_cm[joint] == 0 || targets[inner] != inner || targets[outer] != outer)
            continue;
        targets[inner] = outer;
        targets[outer] = inner;
        any = true;
    }
    return any;
}

/* Gives whether groups move, and leave no bone bare. If one would, they were merged as well. */
static bool choose_targets(const Swapper *swapper)
{
    const Character *character = swapper->character;
    bool *is_taken = NEW(bool, character->body->node_count), any = false;
    for (int node = 0; node < (int)character->body->node_count; node++) {
        swapper->targets[node] = target_of(swapper, node);
        is_taken[swapper->targets[node]] = true;
        any |= swapper->targets[node] != node;
    }
    for (int joint = 0; joint < (int)character->joint_count; joint++) {
        int node = character->joints[joint].node;
        any &= is_taken[node] || group_of_node(character, node) != joint;
    }
    free(is_taken);
    for (int node = 0; !any && node < (int)character->body->node_count; node++)
        swapper->targets[node] = node;
    const Body *body = character->body;
    FOR_EACH (const Hand, hand, character->hands.items, character->hands.count) {
        Segments segments;
        segments_init(&segments, character, hand);
        FOR_EACH (const Primitive, primitive, body->primitives, body->primitive_count)
            any |= unreverse_fingers(swapper->targets, &segments, primitive);
        segments_free(&segments);
    }
    return any;
}

static double due_weight(const Character *character, const Blend *due, int node)
{
    double sum = 0;
    for (int i = 0; i < due->count; i++)
        if (group_of_node(character, due->nodes[i]) == group_of_node(character, node))
            sum += due->weights[i];
    return sum;
}

/* Each mesh has groups of its own, and another's may be right. */
static bool gains_by_swap(const Swapper *swapper, const Surface *surface, const Guide *skeleton,
                          const Primitive *primitive)
{
    const Character *character = swapper->character;
    double gain = 0;
    for (size_t i = 0; i < primitive->vertex_count; i++) {
        size_t vertex = primitive->first_vertex + i;
        const Blend *due = &skeleton->blends[surface->weld.group_of[vertex]];
        InfluenceList list = body_influences(character->body, vertex);
        FOR_EACH (const Influence, one, list.items, list.count)
            gain += one->weight * (due_weight(character, due, swapper->targets[one->node]) -
                                   due_weight(character, due, one->node));
    }
    return gain > 0;
}

uint16_t *repair_swap_groups(const Surface *surface, const Guide *skeleton, const uint16_t *faults,
                             Draft *draft)
{
    const Character *character = surface->character;
    const Body *body = character->body;
    Swapper swapper = {character, NEW(Overlap, body->node_count),
                       NEW(double, group_count(character)), NEW(double, group_count(character)),
                       NEW(int, body->node_count)};
    for (uint32_t point = 0; point < surface->count; point++)
        measure_point(&swapper, surface, &skeleton->blends[point], point);
    uint16_t *region = NEW(uint16_t, body->vertex_count);
    Influence *moved = NEW(Influence, body->binding_count);
    bool any = choose_targets(&swapper);
    const Primitive *primitive = NULL;
    bool gains = false;
    for (size_t vertex = 0; any && vertex < body->vertex_count; vertex++) {
        if (primitive != body_primitive_of(body, vertex)) {
            primitive = body_primitive_of(body, vertex);
            gains = gains_by_swap(&swapper, surface, skeleton, primitive);
        }
        InfluenceList list = body_influences(body, vertex);
        for (size_t i = 0; gains && i < list.count; i++) {
            moved[i] = (Influence){0, swapper.targets[list.items[i].node], list.items[i].weight};
            if (moved[i].node != list.items[i].node)
                region[vertex] = region_blame(faults[vertex]);
        }
        if (region[vertex])
            draft_set(draft, vertex, moved, list.count);
    }
    free(moved);
    free(swapper.overlaps);
    free(swapper.due_cm2);
    free(swapper.held_cm2);
    free(swapper.targets);
    return region;
}

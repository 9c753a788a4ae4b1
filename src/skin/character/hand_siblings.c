#include "skin/character/hand_siblings.h"

#include "base/memory.h"
#include "skin/character/hand.h"

enum { SIDE_COUNT = HAND_RIGHT + 1 };

/* Rises along a finger, from 1; or 0. */
static int rank_of(const HandLabel *label)
{
    if (label->source != LABEL_MAP && label->name.segment == SEGMENT_TIP)
        return FINGER_MAX_JOINTS;
    int rank = label->rank ? label->rank : label->name.place;
    return rank <= FINGER_MAX_JOINTS ? rank : 0;
}

static void chain_finger(const Body *body, const HandLabel *labels, Skeleton *skeleton, int wrist,
                         Digit digit, int first, const int *next_sibling)
{
    int bones[FINGER_MAX_JOINTS + 1], count = 0;
    bool is_mapped = false;
    for (int rank = 0; rank <= FINGER_MAX_JOINTS; rank++)
        bones[rank] = NO_NODE;
    for (int node = first; node != NO_NODE; node = next_sibling[node]) {
        const HandLabel *label = &labels[node];
        int rank = rank_of(label);
        if (label->name.digit != digit || label->name.side != labels[wrist].name.side || !rank ||
            bones[rank] != NO_NODE)
            continue;
        bones[rank] = node;
        is_mapped |= label->source == LABEL_MAP;
        count++;
    }
    /* A lone bone beside the wrist is a finger with the wrong parent. */
    if (count < 2 && !is_mapped)
        return;
    for (int rank = 1, above = wrist; rank <= FINGER_MAX_JOINTS; rank++)
        if (bones[rank] != NO_NODE && skeleton_chain(skeleton, body, bones[rank], above))
            above = bones[rank];
}

void hand_siblings_chain(const Body *body, const HandLabel *labels, Skeleton *skeleton)
{
    /* The roots are the children of one more node. */
    size_t count = body->node_count;
    int *first_child = NEW(int, count + 1), *next_sibling = NEW(int, count);
    for (size_t node = 0; node <= count; node++)
        first_child[node] = NO_NODE;
    for (size_t node = count; node-- > 0;) {
        int parent = body->nodes[node].parent;
        int *first = &first_child[parent == NO_NODE ? count : (size_t)parent];
        next_sibling[node] = *first;
        *first = (int)node;
    }
    for (size_t parent = 0; parent <= count; parent++) {
        bool has_wrist[SIDE_COUNT] = {false};
        for (int node = first_child[parent]; node != NO_NODE; node = next_sibling[node]) {
            const BoneName *name = &labels[node].name;
            if (!name->is_wrist || has_wrist[name->side])
                continue;
            has_wrist[name->side] = true;
            for (Digit digit = DIGIT_THUMB; digit < DIGIT_COUNT; digit++)
                chain_finger(body, labels, skeleton, node, digit, first_child[parent],
                             next_sibling);
        }
    }
    free(first_child);
    free(next_sibling);
    skeleton_sort(skeleton);
}

#include "skin/character/hand_pair.h"

#include "base/memory.h"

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

/* Lever and travel have limits made for a hand's own skin. Well-placed skin beyond a hand's reach
 * is a prop, which may be long, or has a weight too faint to show. The reach comes from the default
 * limits, so that a tighter limit still judges the hand. */
#pragma once

#include "skin/character/character.h"

/* For a weight on a node that lies that far from the vertex. */
static inline bool lever_is_judged(const Character *character, uint32_t vertex, int node,
                                   double distance_cm)
{
    const Placement *placement = &character->placements[vertex];
    /* A bone in a hand that is no joint is there to carry something, as a feather's is. */
    bool is_sound =
        character_joint_at(character, node) ? is_well_placed(placement) : placement->share <= 1;
    return !is_sound || !(distance_cm > thresholds_default().lever_cm * character->size);
}

/* Skin that stays within some distance of its wrist travels at most twice that. A rigid mesh may
 * hang from a fingertip, and swing farther. */
static inline bool travel_is_judged(const Character *character, uint32_t vertex)
{
    if (!character->vertex_in_hand[vertex] || !is_well_placed(&character->placements[vertex]))
        return true;
    if (body_is_rigid(character->body, vertex))
        return false;
    double reach_cm = thresholds_default().flung_cm / 2 * character->size;
    InfluenceList list = body_influences(character->body, vertex);
    for (size_t i = 0; i < list.count; i++) {
        if (!character->node_in_hand[list.items[i].node])
            continue;
        const Joint *wrist = &character->joints[character->joint_of_node[list.items[i].node]];
        while (wrist->parent != NO_JOINT &&
               character->node_in_hand[character->joints[wrist->parent].node])
            wrist = &character->joints[wrist->parent];
        if (vec3_distance(character->body->rest_cm[vertex], wrist->origin_cm) > reach_cm)
            return false;
    }
    return true;
}

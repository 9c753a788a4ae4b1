#include "skin/character/region.h"

#include "base/memory.h"

HandSide region_side_at(const Character *character, Vec3 at_cm)
{
    HandSide side = HAND_SIDE_UNKNOWN;
    double least_cm = INFINITY;
    for (size_t i = 0; i < character->joint_count; i++) {
        const Joint *joint = &character->joints[i];
        if (!joint->side || !character->node_in_hand[joint->node])
            continue;
        double distance_cm = vec3_distance(at_cm, joint->origin_cm);
        if (distance_cm < least_cm) {
            least_cm = distance_cm;
            side = joint->side;
        }
    }
    return side;
}

int region_bone_of(const Character *character, uint32_t vertex)
{
    const Body *body = character->body;
    if (body_is_weighted(body, vertex))
        return influence_heaviest(body_influences(body, vertex))->node;
    int nearest = 0;
    double least_cm = INFINITY;
    for (size_t node = 0; node < body->node_count; node++) {
        double distance_cm = vec3_distance(body->rest_cm[vertex], body->rest_world[node].origin);
        if (body->nodes[node].is_joint && distance_cm < least_cm) {
            least_cm = distance_cm;
            nearest = (int)node;
        }
    }
    return nearest;
}

const char *region_unknown_bone(const Character *character, Region region)
{
    const Body *body = character->body;
    const cJSON *pattern;
    cJSON_ArrayForEach (pattern, region.bones) {
        size_t node = 0;
        while (node < body->node_count &&
               !bone_name_matches(body->nodes[node].name, pattern->valuestring))
            node++;
        if (node == body->node_count)
            return pattern->valuestring;
    }
    return NULL;
}

/* Sets `bit` for the region's bones in `of_bone`, and for its hands in `of_side`. */
static void add_region(const Body *body, Region region, uint64_t bit, uint64_t *of_bone,
                       uint64_t *of_side)
{
    for (HandSide side = HAND_SIDE_UNKNOWN; side <= HAND_RIGHT; side++)
        of_side[side] |= !region.side || region.side == side ? bit : 0;
    for (size_t node = 0; node < body->node_count; node++) {
        bool named = !region.bones;
        const cJSON *pattern;
        cJSON_ArrayForEach (pattern, region.bones)
            named |= bone_name_matches(body->nodes[node].name, pattern->valuestring);
        of_bone[node] |= named ? bit : 0;
    }
}

Focus *focus_new(const Character *character, const Region *only, const Region *except, size_t count)
{
    const Body *body = character->body;
    Focus *focus = NEW(Focus, 1);
    *focus = (Focus){NEW(uint64_t, body->vertex_count), NEW(uint64_t, body->node_count),
                     .wanted = only != NULL, .excluded = ~(uint64_t)1};
    uint64_t *of_bone = focus->node_regions, of_side[HAND_RIGHT + 1] = {0};
    if (only)
        add_region(body, *only, 1, of_bone, of_side);
    for (size_t i = 0; i < count; i++)
        add_region(body, except[i], (uint64_t)2 << i, of_bone, of_side);
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++) {
        uint64_t regions = of_bone[region_bone_of(character, vertex)];
        if (regions)
            regions &= of_side[region_side_at(character, body->rest_cm[vertex])];
        focus->vertex_regions[vertex] = regions;
    }
    for (size_t node = 0; node < body->node_count; node++)
        of_bone[node] &= of_side[region_side_at(character, body->rest_world[node].origin)];
    return focus;
}

void focus_free(Focus *focus)
{
    if (!focus)
        return;
    free(focus->vertex_regions);
    free(focus->node_regions);
    free(focus);
}

#include "suites/skin/place.h"

/* At size 1. Skin this near to a hand's bone is named after it. */
static const double HAND_REACH_CM = 10;

static double distance_to_bone_cm(Vec3 point, Vec3 from, Vec3 to)
{
    Vec3 along = vec3_sub(to, from);
    double square = vec3_dot(along, along);
    double share = square > 0 ? vec3_dot(vec3_sub(point, from), along) / square : 0;
    return vec3_distance(point, vec3_add_scaled(from, along, clamp(share, 0, 1)));
}

/* From the joint to the next of its finger. The wrist has no length. */
static double distance_to_joint_cm(const Body *body, const Hand *hand, int index, Vec3 point)
{
    const Joint *joint = &hand->joints[index];
    Vec3 from = body->rest_world[joint->node].origin, to = from;
    if (joint->digit != DIGIT_NONE) {
        const HandFinger *finger = &hand->fingers[joint->digit];
        bool is_last = index + 1 == finger->first + finger->count;
        to = is_last ? finger->tip_cm : body->rest_world[joint[1].node].origin;
    }
    return distance_to_bone_cm(point, from, to);
}

/* The joint of a hand whose bone runs nearest, or NULL if none is within `least_cm`. */
static const Joint *nearest_hand_joint(const Character *character, uint32_t vertex, double least_cm)
{
    const Body *body = character->body;
    const Joint *nearest = NULL;
    for (size_t i = 0; i < character->hands.count; i++) {
        const Hand *hand = &character->hands.items[i];
        for (int j = 0; j < hand->joint_count; j++) {
            double away_cm = distance_to_joint_cm(body, hand, j, body->rest_cm[vertex]);
            if (away_cm < least_cm)
                least_cm = away_cm, nearest = &hand->joints[j];
        }
    }
    return nearest;
}

int place_nearest_bone(const Character *character, uint32_t vertex)
{
    const Body *body = character->body;
    Vec3 at_cm = body->rest_cm[vertex];
    int nearest = NO_NODE;
    double least_cm = INFINITY;
    for (int node = 0; node < (int)body->node_count; node++) {
        if (!body->nodes[node].is_joint)
            continue;
        int parent = character->skeleton.parent[node];
        int owner = parent != NO_NODE && body->nodes[parent].is_joint ? parent : node;
        double away_cm = distance_to_bone_cm(at_cm, body->rest_world[owner].origin,
                                             body->rest_world[node].origin);
        if (away_cm < least_cm)
            least_cm = away_cm, nearest = owner;
    }
    /* A finger's last bone may have no joint at its end. */
    const Joint *joint = nearest_hand_joint(character, vertex, least_cm);
    return joint ? joint->node : nearest;
}

void place_add_name(const Character *character, uint32_t vertex, Text *text)
{
    const Joint *joint = nearest_hand_joint(character, vertex, HAND_REACH_CM * character->size);
    if (!joint)
        text_add(text, "away from the hands");
    else if (joint->digit == DIGIT_NONE || joint->role == ROLE_METACARPAL)
        text_addf(text, "the %s palm or wrist", hand_side_name(joint->side));
    else
        text_addf(text, "the %s %s%s", hand_side_name(joint->side), digit_name(joint->digit),
                  joint->digit == DIGIT_THUMB ? "" : " finger");
}

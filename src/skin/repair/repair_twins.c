/* Which bone is whose twin, and where one arm's skin lies on the other. Each bone has its own map,
 * so the arms need not be bound alike. */
#include <string.h>

#include "base/memory.h"
#include "skin/repair/repair_guide.h"

/* At size 1: a hand whose joints the body's plane mirrors this well needs no frame of its own. */
static const double joint_slack_cm = 0.3;
/* At size 1, the farthest that a node's image may lie from its twin. */
static const double twin_slack_cm = 10;

static Vec3 place_cm(const Character *character, int joint)
{
    return character->bind.world[character->joints[joint].node].origin;
}

static Affine reflection_between(Vec3 a_cm, Vec3 b_cm)
{
    Vec3 normal = vec3_unit_or(vec3_sub(b_cm, a_cm), vec3(1, 0, 0));
    return (Affine){vec3_add_scaled(vec3(1, 0, 0), normal, -2 * normal.x),
                    vec3_add_scaled(vec3(0, 1, 0), normal, -2 * normal.y),
                    vec3_add_scaled(vec3(0, 0, 1), normal, -2 * normal.z),
                    vec3_scale(normal, vec3_dot(vec3_add(a_cm, b_cm), normal))};
}

ArmPair arm_pair_of(const Character *character, const HandGuide *from, const HandGuide *to)
{
    int own = from->hand.arm.shoulder, other = to->hand.arm.shoulder;
    return (ArmPair){
        from, to,
        own != NO_JOINT && other != NO_JOINT
            ? reflection_between(place_cm(character, own), place_cm(character, other))
            : reflection_between(from->hand.joints[0].origin_cm, to->hand.joints[0].origin_cm)};
}

/* The map, turned and stretched so that it takes one bone on to the other. */
static Affine fitted(Affine map, Vec3 from_cm, Vec3 end_cm, Vec3 twin_cm, Vec3 twin_end_cm)
{
    Vec3 image = affine_vector(&map, vec3_sub(end_cm, from_cm)),
         twin = vec3_sub(twin_end_cm, twin_cm);
    if (vec3_length(image) > 0 && vec3_length(twin) > 0) {
        Vec3 along = vec3_unit_or(twin, twin), *axes[] = {&map.x, &map.y, &map.z};
        Quat turn = quat_between(vec3_unit_or(image, image), along);
        double gain = vec3_length(twin) / vec3_length(image) - 1;
        for (size_t i = 0; i < COUNT_OF(axes); i++) {
            Vec3 turned = quat_rotate(turn, *axes[i]);
            *axes[i] = vec3_add_scaled(turned, along, gain * vec3_dot(turned, along));
        }
    }
    map.origin = vec3_sub(twin_cm, affine_vector(&map, from_cm));
    return map;
}

static int shared_joints(const HandFinger *a, const HandFinger *b)
{
    return a->count < b->count ? a->count : b->count;
}

/* A hand's own frame rests on its skin too, so the body's plane is better where it fits. */
static Affine wrist_map(const ArmPair *pair, double size)
{
    const Hand *from = &pair->from->hand, *to = &pair->to->hand;
    bool fits = from->joint_count == to->joint_count;
    for (int i = 0; fits && i < from->joint_count; i++)
        fits = vec3_distance(affine_point(&pair->reflection, from->joints[i].origin_cm),
                             to->joints[i].origin_cm) < joint_slack_cm * size ||
               from->joints[i].phalanx > 0;
    Affine own = {from->forward, from->thumbward, from->palmward, from->joints[0].origin_cm};
    Affine other = {to->forward, to->thumbward, to->palmward, to->joints[0].origin_cm};
    own = affine_inverse(&own);
    return fits ? pair->reflection : affine_mul(&other, &own);
}

void arm_pair_map(const ArmPair *pair, const Character *character, Affine *of_joint)
{
    const Hand *from = &pair->from->hand, *to = &pair->to->hand;
    Arm own = from->arm, other = to->arm;
    if (own.collarbone != NO_JOINT)
        of_joint[own.collarbone] = pair->reflection;
    if (own.elbow != NO_JOINT && other.elbow != NO_JOINT) {
        Vec3 elbow_cm = place_cm(character, own.elbow), twin_cm = place_cm(character, other.elbow);
        if (own.shoulder != NO_JOINT && other.shoulder != NO_JOINT)
            of_joint[own.shoulder] = fitted(pair->reflection, place_cm(character, own.shoulder),
                                            elbow_cm, place_cm(character, other.shoulder), twin_cm);
        of_joint[own.elbow] = fitted(pair->reflection, elbow_cm, from->joints[0].origin_cm, twin_cm,
                                     to->joints[0].origin_cm);
        if (own.forearm != NO_JOINT)
            of_joint[own.forearm] = of_joint[own.elbow];
    }
    Affine *of_own = of_joint + character->joint_of_node[from->joints[0].node];
    of_own[0] = wrist_map(pair, character->size);
    for (Digit digit = DIGIT_THUMB; digit < DIGIT_COUNT; digit++) {
        const HandFinger *finger = &from->fingers[digit];
        const Joint *joints = from->joints + finger->first,
                    *twins = to->joints + to->fingers[digit].first;
        Affine map = of_own[0];
        for (int i = 0; i < finger->count; i++) {
            if (i + 1 < shared_joints(finger, &to->fingers[digit]))
                map = fitted(map, joints[i].origin_cm, joints[i + 1].origin_cm, twins[i].origin_cm,
                             twins[i + 1].origin_cm);
            of_own[finger->first + i] = map;
        }
    }
}

void arm_pair_match_nodes(const ArmPair *pair, const Character *character, int *twins)
{
    const Hand *from = &pair->from->hand, *to = &pair->to->hand;
    const int *parent = character->skeleton.parent;
    for (int a = from->joints[0].node, b = to->joints[0].node; a != NO_NODE && b != NO_NODE;
         a = parent[a], b = parent[b])
        twins[a] = b;
    for (Digit digit = DIGIT_THUMB; digit < DIGIT_COUNT; digit++)
        for (int i = 0; i < shared_joints(&from->fingers[digit], &to->fingers[digit]); i++)
            twins[from->joints[from->fingers[digit].first + i].node] =
                to->joints[to->fingers[digit].first + i].node;
}

/* Twins' names differ in their side alone, which tells apart bones that start in one place. */
static double name_difference(const char *a, const char *b)
{
    size_t first = strlen(a), second = strlen(b), start = 0;
    while (a[start] && a[start] == b[start])
        start++;
    for (; first > start && second > start && a[first - 1] == b[second - 1]; second--)
        first--;
    return (double)(first + second - 2 * start);
}

void match_other_nodes(const Character *character, const Affine *reflection, const Affine *of_joint,
                       int *twins)
{
    /* More siblings than this are no skeleton's. */
    enum { MOST_TRIED = 256 };
    static const double letter_cm = 0.01;
    const Skeleton *skeleton = &character->skeleton;
    const ModelNode *nodes = character->body->nodes;
    const Affine *world = character->bind.world;
    int *first_child = NEW(int, skeleton->count), *next_child = NEW(int, skeleton->count); /* + 1 */
    for (size_t node = 0; node < skeleton->count; node++)
        if (skeleton->parent[node] != NO_NODE) {
            next_child[node] = first_child[skeleton->parent[node]];
            first_child[skeleton->parent[node]] = (int)node + 1;
        }
    FOR_EACH (const int, node, skeleton->order, skeleton->count) {
        int parent = skeleton->parent[*node], joint = character->joint_of_node[*node], tried = 0;
        if (twins[*node] != NO_NODE)
            continue;
        twins[*node] = parent == NO_NODE || twins[parent] == parent ? *node : twins[parent];
        Vec3 image_cm =
            affine_point(joint == NO_JOINT ? reflection : &of_joint[joint], world[*node].origin);
        double least_cm = twin_slack_cm * character->size;
        for (int child = parent == NO_NODE ? 0 : first_child[twins[parent]];
             child-- && tried++ < MOST_TRIED; child = next_child[child]) {
            double cm =
                vec3_distance(image_cm, world[child].origin) +
                letter_cm * character->size * name_difference(nodes[*node].name, nodes[child].name);
            if (cm < least_cm && nodes[child].is_joint == nodes[*node].is_joint) {
                least_cm = cm;
                twins[*node] = child;
            }
        }
    }
    free(first_child);
    free(next_child);
}

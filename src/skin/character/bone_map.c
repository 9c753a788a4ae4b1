#include "skin/character/bone_map.h"

#include "base/sets.h"

/* Holds a run of the bones. Ball 1 holds all, and ball n's halves are 2n and 2n + 1. */
typedef struct Ball {
    Vec3 centre_cm;
    double radius_cm;
} Ball;

/* Only bones that lie on top of each other are tried in such numbers, and then any will do. */
enum { BONES_IN_LEAF = 4, MOST_TRIED = 512 };

static Level own_level(const Character *character, const Joint *joint)
{
    switch (joint->role) {
    case ROLE_COLLARBONE:
        return LEVEL_COLLARBONE;
    case ROLE_SHOULDER:
        return LEVEL_SHOULDER;
    case ROLE_ELBOW:
    case ROLE_FOREARM:
        return LEVEL_ELBOW;
    case ROLE_WRIST:
    case ROLE_METACARPAL:
    case ROLE_THUMB_BASE:
        return LEVEL_WRIST;
    case ROLE_PHALANX:
        return (Level)fmin(LEVEL_KNUCKLE + joint->phalanx - (joint->digit == DIGIT_THUMB),
                           LEVEL_DISTAL);
    default:
        return joint->parent == NO_JOINT ? LEVEL_TRUNK
                                         : own_level(character, &character->joints[joint->parent]);
    }
}

static void add_bone(BoneMap *map, int node, Vec3 to_cm)
{
    const Character *character = map->character;
    Bone bone = {character->bind.world[node].origin, to_cm, node, character->joint_of_node[node]};
    if (vec3_is_finite(bone.from_cm) && vec3_is_finite(to_cm))
        *APPEND(map->bones, map->count) = bone;
}

/* The skin that a node moves, measured from the node. */
typedef struct Load {
    Vec3 sum_cm;
    double sum_cm2, weight;
} Load;

static Load *weigh_nodes(const Character *character)
{
    const Body *body = character->body;
    Load *loads = NEW(Load, body->node_count);
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++) {
        InfluenceList list = body_influences(body, vertex);
        FOR_EACH (const Influence, one, list.items, list.count) {
            Load *load = &loads[one->node];
            Vec3 step_cm = vec3_sub(character->bind.vertices_cm[vertex],
                                    character->bind.world[one->node].origin);
            load->sum_cm = vec3_add_scaled(load->sum_cm, step_cm, fabs(one->weight));
            load->sum_cm2 += vec3_dot(step_cm, step_cm) * fabs(one->weight);
            load->weight += fabs(one->weight);
        }
    }
    return loads;
}

/* Skin this many times as far from its node as it is wide is a stray patch, and shows no bone. */
static const double stray_widths = 8;

static Vec3 reach_through_cm(const Load *load)
{
    Vec3 centre_cm = vec3_scale(load->sum_cm, 1 / load->weight);
    double away_cm2 = vec3_dot(centre_cm, centre_cm),
           spread_cm2 = load->sum_cm2 / load->weight - away_cm2;
    return vec3_scale(centre_cm, away_cm2 > stray_widths * stray_widths * spread_cm2 ? 0 : 1.5);
}

/* A finger's bones run from joint to joint, and the wrist's to each finger, whoever their parents
 * are. Marks those that it has ended. */
static void add_hand(BoneMap *map, const Hand *hand, bool *is_ended)
{
    const Character *character = map->character;
    FOR_EACH (const HandFinger, finger, hand->fingers, DIGIT_COUNT) {
        int node = hand->joints[0].node;
        FOR_EACH (const Joint, joint, hand->joints + finger->first, finger->count) {
            is_ended[node] = is_ended[joint->node] = true;
            if (joint->role == ROLE_TIP)
                break;
            add_bone(map, node, character->bind.world[joint->node].origin);
            node = joint->node;
        }
        if (finger->count > 0)
            add_bone(map, node,
                     bind_pose_point(&character->bind, character->body, node, finger->tip_cm));
    }
}

/* Controls and targets move no skin, and lie anywhere, so they are no bones. One with no child runs
 * through its own skin: that is all that shows where a head, a feather or a held thing lies. */
static void add_bones(BoneMap *map)
{
    const Character *character = map->character;
    const Skeleton *skeleton = &character->skeleton;
    const ModelNode *nodes = character->body->nodes;
    const Affine *world = character->bind.world;
    Load *loads = weigh_nodes(character);
    bool *is_ended = NEW(bool, skeleton->count), *leads_to_skin = NEW(bool, skeleton->count);
    FOR_EACH (const Hand, hand, character->hands.items, character->hands.count)
        add_hand(map, hand, is_ended);
    for (size_t i = skeleton->count; i-- > 0;) {
        int node = skeleton->order[i], parent = skeleton->parent[node];
        const Joint *joint = character_joint_at(character, node);
        bool is_bone = nodes[node].is_joint && loads[node].weight > 0;
        if (is_bone && !is_ended[node])
            add_bone(map, node, vec3_add(world[node].origin, reach_through_cm(&loads[node])));
        if (parent == NO_NODE || !(is_bone || joint || leads_to_skin[node]))
            continue;
        leads_to_skin[parent] = true;
        bool in_limb = character_moves_node(character, parent);
        /* A helper or a prop may hang far from its limb. */
        bool continues = in_limb ? joint && joint->digit == DIGIT_NONE : loads[parent].weight > 0;
        if (continues || (in_limb && !character->node_in_hand[node])) {
            add_bone(map, parent, world[node].origin);
            is_ended[parent] = true;
        }
    }
    free(loads);
    free(is_ended);
    free(leads_to_skin);
}

static int by_x(const void *a, const void *b)
{
    const Bone *first = a, *second = b;
    double gap = first->from_cm.x + first->to_cm.x - second->from_cm.x - second->to_cm.x;
    return gap != 0 ? (gap > 0) - (gap < 0) : first->node - second->node;
}

static Vec3 turned(Vec3 v)
{
    return vec3(v.y, v.z, v.x);
}

/* Sorts along the longest side of their box, by turning that side into x and back. */
static void sort_along_longest(Bone *bones, size_t count, Vec3 extent)
{
    int axis = extent.x >= fmax(extent.y, extent.z) ? 0 : extent.y >= extent.z ? 1 : 2;
    for (int turn = 0; turn < 3; turn++) {
        if (turn == axis)
            qsort(bones, count, sizeof *bones, by_x);
        FOR_EACH (Bone, bone, bones, count) {
            bone->from_cm = turned(bone->from_cm);
            bone->to_cm = turned(bone->to_cm);
        }
    }
}

static void enclose(BoneMap *map, size_t number, Bone *bones, size_t count)
{
    Vec3 low = bones->from_cm, high = low;
    for (size_t i = 0; i < 2 * count; i++) {
        Vec3 at = i % 2 ? bones[i / 2].to_cm : bones[i / 2].from_cm;
        low = vec3(fmin(low.x, at.x), fmin(low.y, at.y), fmin(low.z, at.z));
        high = vec3(fmax(high.x, at.x), fmax(high.y, at.y), fmax(high.z, at.z));
    }
    map->balls[number] = (Ball){vec3_lerp(low, high, 0.5), vec3_distance(low, high) / 2};
    if (count <= BONES_IN_LEAF)
        return;
    sort_along_longest(bones, count, vec3_sub(high, low));
    enclose(map, 2 * number, bones, count / 2);
    enclose(map, 2 * number + 1, bones + count / 2, count - count / 2);
}

/* The joints of a skin, with all that hangs from them. */
static uint32_t *number_rigs(const Character *character)
{
    const Body *body = character->body;
    const Skeleton *skeleton = &character->skeleton;
    const size_t *start = body->model->skin_start;
    uint32_t *rigs = sets_new(body->node_count);
    for (size_t skin = 0; skin < body->model->skin_count; skin++)
        for (size_t i = start[skin] + 1; i < start[skin + 1]; i++)
            sets_join(rigs, body->bindings[i - 1].node, body->bindings[i].node);
    bool *is_below = NEW(bool, body->node_count);
    FOR_EACH (const int, node, skeleton->order, skeleton->count) {
        int parent = skeleton->parent[*node];
        is_below[*node] = parent != NO_NODE && (body->nodes[parent].is_joint || is_below[parent]);
        if (is_below[*node])
            sets_join(rigs, parent, *node);
    }
    free(is_below);
    uint32_t *numbers = NEW(uint32_t, body->node_count);
    for (uint32_t node = 0; node < body->node_count; node++)
        numbers[node] = 1 + sets_find(rigs, node);
    free(rigs);
    return numbers;
}

BoneMap bone_map_of(const Character *character)
{
    BoneMap map = {character, NEW(Level, character->joint_count), number_rigs(character)};
    for (size_t i = 0; i < character->joint_count; i++)
        map.levels[i] = own_level(character, &character->joints[i]);
    add_bones(&map);
    map.balls = NEW(Ball, 2 * map.count + 2);
    if (map.count > 0)
        enclose(&map, 1, map.bones, map.count);
    return map;
}

void bone_map_free(BoneMap *map)
{
    free(map->levels);
    free(map->rigs);
    free(map->bones);
    free(map->balls);
}

typedef struct Search {
    const BoneMap *map;
    Vec3 point_cm;
    BoneFilter filter;
    const Bone *nearest;
    double cm;
    int tried; /* bones of its skeleton, since the first was found */
} Search;

static bool passes(const BoneMap *map, const Bone *bone, BoneFilter filter)
{
    if (filter.kind == BONES_BUT_PROPS)
        return !is_prop_bone(map->character, bone->node);
    if (filter.kind == BONES_BEFORE)
        return joint_level(map, bone->joint, map->character->joints[filter.joint].side) <
               map->levels[filter.joint];
    return filter.kind == BONES_ALL || joint_is_under(map->character, bone->joint, filter.joint);
}

static double gap_cm(const Search *search, size_t number)
{
    const Ball *ball = &search->map->balls[number];
    return vec3_distance(search->point_cm, ball->centre_cm) - ball->radius_cm;
}

static void search_ball(Search *search, size_t number, const Bone *bones, size_t count)
{
    if (count <= BONES_IN_LEAF) {
        FOR_EACH (const Bone, bone, bones, count) {
            if (search->filter.rig != 0 && search->map->rigs[bone->node] != search->filter.rig)
                continue;
            search->tried += search->nearest != NULL;
            Vec3 away_cm = bone_offset_cm(bone, search->point_cm);
            if (vec3_dot(away_cm, away_cm) < search->cm * search->cm &&
                passes(search->map, bone, search->filter)) {
                search->cm = vec3_length(away_cm);
                search->nearest = bone;
            }
        }
        return;
    }
    double gaps_cm[] = {gap_cm(search, 2 * number), gap_cm(search, 2 * number + 1)};
    for (size_t i = 0, half = gaps_cm[1] < gaps_cm[0]; i < 2; i++, half = !half)
        if (gaps_cm[half] < search->cm && search->tried < MOST_TRIED)
            search_ball(search, 2 * number + half, bones + half * (count / 2),
                        half ? count - count / 2 : count / 2);
}

const Bone *bone_map_nearest(const BoneMap *map, Vec3 point_cm, BoneFilter filter, double *cm)
{
    Search search = {map, point_cm, filter, NULL, INFINITY};
    search_ball(&search, 1, map->bones, map->count);
    *cm = search.cm;
    return search.nearest;
}

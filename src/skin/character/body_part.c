#include "skin/character/body_part.h"

#include "base/memory.h"
#include "os/glob.h"

/* How far a joint's name reaches along a limb, as a share of the limb. */
static const double shoulder_share = 0.3, elbow_share = 0.22, wrist_share = 0.1;
/* At size 1: skin this near to a knuckle counts as its finger's. */
static const double knuckle_cm = 2.5;

/* The joints of one arm. It may lack all but the wrist. */
typedef struct ArmLine {
    const Joint *shoulder, *elbow, *wrist;
    const Hand *hand;
} ArmLine;

static const PartSet fingers = (1 << DIGIT_COUNT) - 1;

BodyPart part_at(HandSide side, int kind)
{
    return (BodyPart)((kind == PART_HEAD ? 0 : (int)side * PART_KINDS) + kind);
}

HandSide part_side(BodyPart part)
{
    return (HandSide)(part / PART_KINDS);
}

static PartKind kind_of(BodyPart part)
{
    return (PartKind)(part % PART_KINDS);
}

static PartSet fingers_at(HandSide side)
{
    return fingers << part_at(side, DIGIT_THUMB);
}

PartSet part_set_all_fingers(PartSet parts)
{
    PartSet all = 0;
    for (HandSide side = HAND_SIDE_UNKNOWN; side <= HAND_RIGHT; side++)
        all |= parts & fingers_at(side) ? fingers_at(side) : 0;
    return all;
}

static void add_fingers(PartSet digits, Text *text)
{
    int first = __builtin_ctzll(digits), last = 63 - __builtin_clzll(digits);
    if (__builtin_popcountll(digits) > 2)
        text_add(text, "hand (fingers)");
    else if (first == last)
        text_addf(text, "%s%s", digit_name(first), first == DIGIT_THUMB ? "" : " finger");
    else
        text_addf(text, "%s and %s finger%s", digit_name(first), digit_name(last),
                  first == DIGIT_THUMB ? "" : "s");
}

static const char *const kind_names[PART_KINDS] = {[PART_PALM] = "hand (palm)",
                                                   [PART_WRIST] = "wrist",
                                                   [PART_FOREARM] = "forearm",
                                                   [PART_ELBOW] = "elbow",
                                                   [PART_UPPER_ARM] = "upper arm",
                                                   [PART_SHOULDER] = "shoulder",
                                                   [PART_TRUNK] = "trunk",
                                                   [PART_HEAD] = "head",
                                                   [PART_LEG] = "leg",
                                                   [PART_OTHER] = "body",
                                                   [PART_HAND] = "hand"};

static bool is_of_arm(int kind)
{
    return kind >= PART_WRIST && kind <= PART_SHOULDER;
}

void part_add_name(BodyPart main, PartSet parts, Text *text)
{
    HandSide side = part_side(main);
    PartKind kind = kind_of(main);
    PartSet kinds = (parts | part_set_of(main)) >> part_at(side, DIGIT_THUMB);
    if (side)
        text_addf(text, "%s %s", hand_side_name(side), kind == PART_OTHER ? "side of the " : "");
    if (kind < PART_PALM)
        add_fingers(kinds & fingers, text);
    else if (kind == PART_PALM && __builtin_popcountll(kinds & fingers) > 1)
        text_add(text, kind_names[PART_HAND]);
    else
        text_add(text, kind == PART_TRUNK && side ? "flank (trunk)" : kind_names[kind]);
    for (int other = PART_WRIST; is_of_arm(kind) && is_of_arm(other); other++)
        if (other != (int)kind && kinds & part_set_of(other))
            text_addf(text, " and %s", kind_names[other]);
}

PartSet part_set_of_hand(HandSide side)
{
    return fingers_at(side) | part_set_of(part_at(side, PART_PALM)) |
           part_set_of(part_at(side, PART_HAND));
}

PartSet part_set_named(const char *name)
{
    PartSet named = 0;
    for (int main = 0; main < PART_COUNT; main++) {
        HandSide side = part_side(main);
        /* An arm has as many parts as a hand has fingers. */
        int first = is_of_arm(kind_of(main)) ? PART_WRIST : DIGIT_THUMB;
        for (PartSet others = 0; others <= fingers; others++) {
            Text text = {0};
            part_add_name(main, others << part_at(side, first), &text);
            if (text_equal(text.data, name))
                named |= kind_of(main) == PART_HAND ? part_set_of_hand(side) : part_set_of(main);
            text_free(&text);
        }
    }
    return named;
}

static int kind_of_joint(const Joint *joint)
{
    switch (joint->role) {
    case ROLE_WRIST:
        return PART_HAND;
    case ROLE_METACARPAL:
        return PART_PALM;
    case ROLE_COLLARBONE:
        return PART_SHOULDER;
    case ROLE_SHOULDER:
        return PART_UPPER_ARM;
    case ROLE_ELBOW:
    case ROLE_FOREARM:
        return PART_FOREARM;
    default:
        return joint->digit == DIGIT_NONE ? PART_OTHER : (int)joint->digit;
    }
}

static PartKind kind_by_name(const char *name)
{
    static const struct {
        const char *pattern;
        PartKind kind;
    } words[] = {{"*leg*", PART_LEG},     {"*thigh*", PART_LEG},    {"*calf*", PART_LEG},
                 {"*shin*", PART_LEG},    {"*knee*", PART_LEG},     {"*foot*", PART_LEG},
                 {"*head*", PART_HEAD},   {"*neck*", PART_HEAD},    {"*spine*", PART_TRUNK},
                 {"*chest*", PART_TRUNK}, {"*breast*", PART_TRUNK}, {"*pelvis*", PART_TRUNK}};
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (glob_matches_any_case(words[i].pattern, name))
            return words[i].kind;
    return PART_OTHER;
}

static void trace_arm(BodyMap *map, size_t hand)
{
    const Character *character = map->character;
    ArmLine *arm = &map->arms[hand];
    arm->hand = &character->hands.items[hand];
    arm->wrist = arm->hand->joints;
    int at = (int)(arm->wrist - character->joints);
    for (; at != NO_JOINT && map->arm_of_joint[at] < 0; at = character->joints[at].parent) {
        const Joint *joint = &character->joints[at];
        map->arm_of_joint[at] = (int)hand;
        arm->elbow = joint->role == ROLE_ELBOW ? joint : arm->elbow;
        arm->shoulder = joint->role == ROLE_SHOULDER ? joint : arm->shoulder;
    }
    if (isnan(map->sides_cm[arm->wrist->side].x))
        map->sides_cm[arm->wrist->side] = (arm->shoulder ? arm->shoulder : arm->wrist)->origin_cm;
}

static HandSide side_at(const BodyMap *map, Vec3 at_cm)
{
    double left_cm = vec3_distance(at_cm, map->sides_cm[HAND_LEFT]);
    double right_cm = vec3_distance(at_cm, map->sides_cm[HAND_RIGHT]);
    if (isnan(left_cm) || isnan(right_cm))
        return HAND_SIDE_UNKNOWN;
    return left_cm <= right_cm ? HAND_LEFT : HAND_RIGHT;
}

/* The trunk is what the arms hang from. A bone that says nothing of itself is where its parent is.
 */
static BodyPart part_of_node(const BodyMap *map, int node, bool carries_arm)
{
    const Character *character = map->character;
    const Joint *joint = character_joint_at(character, node);
    int parent = character->skeleton.parent[node];
    PartKind above = parent == NO_NODE ? PART_OTHER : kind_of(map->of_node[parent]);
    if (joint && joint->role != ROLE_CHOSEN)
        return part_at(joint->side, kind_of_joint(joint));
    if (above == PART_HAND)
        return part_at(part_side(map->of_node[parent]), PART_PALM);
    if (above < PART_TRUNK)
        return map->of_node[parent];
    PartKind kind = carries_arm ? PART_TRUNK : kind_by_name(character->body->nodes[node].name);
    return part_at(side_at(map, character->body->rest_world[node].origin),
                   kind == PART_OTHER && above != PART_TRUNK ? above : kind);
}

void body_map_init(BodyMap *map, const Character *character)
{
    const Skeleton *skeleton = &character->skeleton;
    *map = (BodyMap){character, bone_map_of(character), NEW(BodyPart, skeleton->count),
                     NEW(ArmLine, character->hands.count), NEW(int, character->joint_count)};
    for (HandSide side = HAND_SIDE_UNKNOWN; side <= HAND_RIGHT; side++)
        map->sides_cm[side].x = NAN;
    for (size_t i = 0; i < character->joint_count; i++)
        map->arm_of_joint[i] = -1;
    bool *carries_arm = NEW(bool, skeleton->count);
    for (size_t i = 0; i < character->hands.count; i++) {
        trace_arm(map, i);
        for (int node = map->arms[i].wrist->node; node != NO_NODE && !carries_arm[node];
             node = skeleton->parent[node])
            carries_arm[node] = true;
    }
    for (size_t i = 0; i < skeleton->count; i++) {
        int node = skeleton->order[i], at = character->joint_of_node[node];
        map->of_node[node] = part_of_node(map, node, carries_arm[node]);
        if (at != NO_JOINT && map->arm_of_joint[at] < 0 && character->joints[at].parent != NO_JOINT)
            map->arm_of_joint[at] = map->arm_of_joint[character->joints[at].parent];
    }
    free(carries_arm);
}

void body_map_free(BodyMap *map)
{
    bone_map_free(&map->bones);
    free(map->of_node);
    free(map->arms);
    free(map->arm_of_joint);
}

/* 0 at the one joint and 1 at the other; NaN if either is missing. */
static double share_along(const Joint *from, const Joint *to, Vec3 at_cm)
{
    if (!from || !to)
        return NAN;
    Vec3 limb_cm = vec3_sub(to->origin_cm, from->origin_cm);
    return vec3_dot(vec3_sub(at_cm, from->origin_cm), limb_cm) / vec3_dot(limb_cm, limb_cm);
}

static int kind_on_palm(const Hand *hand, Vec3 at_cm, double least_cm)
{
    int kind = PART_PALM;
    FOR_EACH (const Joint, joint, hand->joints, hand->joint_count) {
        double cm = vec3_distance(at_cm, joint->origin_cm);
        if (joint->role == ROLE_PHALANX && joint->phalanx == 0 && cm < least_cm)
            least_cm = cm, kind = joint->digit;
    }
    return kind;
}

static int kind_on_arm(const ArmLine *arm, int of_bone, Vec3 at_cm, double size)
{
    double upper = share_along(arm->shoulder, arm->elbow, at_cm);
    double lower = share_along(arm->elbow, arm->wrist, at_cm);
    if (of_bone == PART_UPPER_ARM)
        return upper < shoulder_share    ? PART_SHOULDER
               : upper > 1 - elbow_share ? PART_ELBOW
                                         : of_bone;
    if (of_bone == PART_FOREARM)
        return lower < elbow_share ? PART_ELBOW : lower > 1 - wrist_share ? PART_WRIST : of_bone;
    if (of_bone == PART_HAND && fabs(lower - 1) < wrist_share / 2)
        return PART_WRIST;
    bool is_palm = of_bone == PART_HAND || of_bone == PART_PALM;
    return is_palm ? kind_on_palm(arm->hand, at_cm, knuckle_cm * size) : of_bone;
}

int body_map_home(const BodyMap *map, uint32_t vertex)
{
    const Character *character = map->character;
    if (character->placements[vertex].home != NO_NODE || map->bones.count == 0)
        return character->placements[vertex].home;
    double cm;
    const Bone *bone =
        bone_map_nearest(&map->bones, character->bind.vertices_cm[vertex],
                         (BoneFilter){.rig = bone_map_rig(&map->bones, vertex)}, &cm);
    return bone ? bone->node : NO_NODE;
}

BodyPart body_map_vertex(const BodyMap *map, uint32_t vertex)
{
    const Character *character = map->character;
    Vec3 at_cm = character->body->rest_cm[vertex];
    int home = body_map_home(map, vertex);
    PartKind kind = home == NO_NODE ? PART_OTHER : kind_of(map->of_node[home]);
    if (kind >= PART_TRUNK && kind != PART_HAND)
        return part_at(side_at(map, at_cm), kind);
    int arm = map->arm_of_joint[character->joint_of_node[home]];
    return part_at(part_side(map->of_node[home]),
                   arm < 0 ? (int)kind
                           : kind_on_arm(&map->arms[arm], kind, at_cm, character->size));
}

PartSet body_map_skin_of(const BodyMap *map, int node)
{
    BodyPart part = map->of_node[node];
    return kind_of(part) == PART_HAND ? part_set_of_hand(part_side(part)) : part_set_of(part);
}

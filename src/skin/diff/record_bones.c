/* A record's bones, and the poses that they are turned in. */
#include <float.h>

#include "base/memory.h"
#include "skin/diff/record_motion.h"
#include "skin/pose/pose.h"
#include "skin/pose/posed.h"

enum { LOW = -1, HIGH = 1, MOST_TURNS = 3, HAND_MARKS = 2 };

/* The joints of a role, at one end of their range. */
typedef struct Turn {
    JointRole role;
    JointAxis axis;
    int end;
} Turn;

#define DIGIT(name) (1U << DIGIT_##name)

/* Any two fingers part in one of the first three, so weight on the wrong one shows. */
static const struct {
    const char *name;
    unsigned curled;
    Turn turns[MOST_TURNS];
} poses[RECORD_POSES] = {
    {"in the fist", (1U << DIGIT_COUNT) - 1},
    {"with the index and ring fingers curled", DIGIT(INDEX) | DIGIT(RING)},
    {"with the index and middle fingers curled", DIGIT(INDEX) | DIGIT(MIDDLE)},
    {"in a tight fist", .turns = {{ROLE_PHALANX, AXIS_FLEX, HIGH},
                                  {ROLE_THUMB_BASE, AXIS_SPREAD, HIGH},
                                  {ROLE_METACARPAL, AXIS_FLEX, HIGH}}},
    {"with the thumb across the palm",
     .turns = {{ROLE_THUMB_BASE, AXIS_FLEX, HIGH}, {ROLE_THUMB_BASE, AXIS_SPREAD, LOW}}},
    {"with the wrist bent", .turns = {{ROLE_WRIST, AXIS_FLEX, HIGH}}},
    {"with the wrist bent back", .turns = {{ROLE_WRIST, AXIS_FLEX, LOW}}},
    {"with the forearm twisted", .turns = {{ROLE_WRIST, AXIS_TWIST, HIGH},
                                           {ROLE_FOREARM, AXIS_TWIST, HIGH},
                                           {ROLE_ELBOW, AXIS_TWIST, HIGH}}},
    {"with the elbow bent", .turns = {{ROLE_ELBOW, AXIS_FLEX, HIGH}}},
    {"with the arm lowered", .turns = {{ROLE_SHOULDER, AXIS_SPREAD, LOW}}},
    {"with the arm raised",
     .turns = {{ROLE_SHOULDER, AXIS_SPREAD, HIGH}, {ROLE_COLLARBONE, AXIS_SPREAD, HIGH}}},
    {"with the arm forward",
     .turns = {{ROLE_SHOULDER, AXIS_FLEX, HIGH}, {ROLE_COLLARBONE, AXIS_FLEX, HIGH}}},
    {"with the chosen bones bent", .turns = {{ROLE_CHOSEN, AXIS_FLEX, HIGH}}},
};

const char *record_pose_name(int pose)
{
    return poses[pose].name;
}

static Quat turned(const Character *character, const Joint *joint, int pose)
{
    double angles_deg[AXIS_COUNT] = {0};
    AngleRange flex = joint->ranges[AXIS_FLEX];
    /* A hand that rests curled is opened, or its fingers would never part. */
    if (joint->role == ROLE_PHALANX)
        angles_deg[AXIS_FLEX] =
            clamp(-joint_rest_deg(joint, AXIS_FLEX), flex.low_deg, flex.high_deg);
    FOR_EACH (const Turn, turn, poses[pose].turns, MOST_TURNS) {
        AngleRange range = joint->ranges[turn->axis];
        if (turn->end && turn->role == character_range_role(character, joint))
            angles_deg[turn->axis] = turn->end == HIGH ? range.high_deg : range.low_deg;
    }
    return joint_rotation(&character->skeleton, joint, angles_deg);
}

static void strike(const Character *character, const HandPose *fist, int pose, Posed *posed)
{
    posed_reset(posed, character);
    FOR_EACH (const Joint, joint, character->joints, character->joint_count)
        posed->local[joint->node].rotation = turned(character, joint, pose);
    FOR_EACH (const PosedBone, bone, fist->bones, fist->bone_count)
        if (poses[pose].curled >> character_joint_at(character, bone->node)->digit & 1)
            posed->local[bone->node].rotation = bone->rotation;
    posed_update_joints(posed, character);
}

static Quat rotation_from_bind(const Character *character, const Posed *posed, int node)
{
    if (node == NO_NODE)
        return quat_identity();
    Affine unbind = affine_inverse(&character->bind.world[node]);
    Affine carry = affine_mul(&posed->world[node], &unbind);
    return rotation_within(&carry);
}

/* `nodes` has that of each bone. */
static void add_turns(SkinRecord *record, const Character *character, const int *nodes)
{
    Posed *posed = posed_new(character);
    HandPose fist;
    hand_pose_built_in(character, "fist", &fist);
    for (int pose = 0; pose < RECORD_POSES; pose++) {
        strike(character, &fist, pose, posed);
        for (size_t i = 1; i < record->head.bone_count; i++) {
            if (record->bones[i].key.kind == BONE_PLAIN)
                continue;
            Quat above = rotation_from_bind(character, posed, character->skeleton.parent[nodes[i]]);
            Quat turn =
                quat_mul(quat_inverse(above), rotation_from_bind(character, posed, nodes[i]));
            const double parts[] = {turn.x, turn.y, turn.z, turn.w};
            for (size_t k = 0; k < COUNT_OF(parts); k++)
                record->bones[i].turns[pose][k] =
                    (int16_t)lround(copysign(INT16_MAX, turn.w) * parts[k]);
        }
    }
    hand_pose_free(&fist);
    posed_free(posed);
}

static BoneKey key_of_hand(const HandList *hands, size_t hand, BoneKind kind)
{
    BoneKey key = {kind, hands->items[hand].side};
    for (size_t i = 0; i <= hand; i++)
        key.hand += hands->items[i].side == key.side;
    return key;
}

static bool is_of_hand(const Character *character, const Hand *hand, const Joint *joint)
{
    int index = (int)(joint - character->joints);
    const Arm *arm = &hand->arm;
    return (joint >= hand->joints && joint < hand->joints + hand->joint_count) ||
           index == arm->collarbone || index == arm->shoulder || index == arm->elbow ||
           index == arm->forearm;
}

static BoneKey key_of_joint(const Character *character, const Joint *joint)
{
    const HandList *hands = &character->hands;
    size_t hand = 0;
    while (hand < hands->count && !is_of_hand(character, &hands->items[hand], joint))
        hand++;
    BoneKey key =
        hand < hands->count ? key_of_hand(hands, hand, BONE_JOINT) : (BoneKey){BONE_JOINT};
    key.role = joint->role;
    key.digit = joint->digit == DIGIT_NONE ? DIGIT_COUNT : (uint8_t)joint->digit;
    key.number =
        (uint8_t)(key.hand ? joint->phalanx : character->joints + character->joint_count - joint);
    return key;
}

static void store_point(float xyz[3], Vec3 at_cm)
{
    xyz[0] = (float)clamp(at_cm.x, -FLT_MAX, FLT_MAX);
    xyz[1] = (float)clamp(at_cm.y, -FLT_MAX, FLT_MAX);
    xyz[2] = (float)clamp(at_cm.z, -FLT_MAX, FLT_MAX);
}

static uint16_t add_bone(SkinRecord *record, BoneKey key, uint16_t parent, Vec3 origin_cm)
{
    if (record->head.bone_count == RECORD_MOST_BONES || !vec3_is_finite(origin_cm))
        return parent;
    RecordBone *bone = &record->bones[record->head.bone_count];
    *bone = (RecordBone){.parent = parent, .key = key};
    store_point(bone->origin_cm, origin_cm);
    return (uint16_t)record->head.bone_count++;
}

/* The joints of a straight arm with a mitten lie on one line, and would not show its roll. */
static void add_marks(SkinRecord *record, const Character *character, const uint16_t *bone_of)
{
    for (size_t i = 0; i < character->hands.count; i++) {
        const Hand *hand = &character->hands.items[i];
        const Joint *wrist = hand->joints;
        const Vec3 ways[HAND_MARKS] = {hand->forward, hand->palmward};
        BoneKey key = key_of_hand(&character->hands, i, BONE_MARK);
        for (; key.number < HAND_MARKS; key.number++) {
            Vec3 at_cm = vec3_add_scaled(wrist->origin_cm, ways[key.number], hand->length_cm / 2);
            add_bone(record, key, bone_of[wrist->node],
                     bind_pose_point(&character->bind, character->body, wrist->node, at_cm));
        }
    }
}

/* What one node moves itself. */
typedef struct NodeSkin {
    double weight;
    Vec3 sum_cm;
    bool bears_skin; /* or has a node below it that does */
    bool is_driven;
} NodeSkin;

static NodeSkin *survey_nodes(const Character *character)
{
    const Body *body = character->body;
    NodeSkin *skins = NEW(NodeSkin, body->node_count);
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++) {
        InfluenceList list = body_influences(body, vertex);
        FOR_EACH (const Influence, one, list.items, list.count) {
            NodeSkin *skin = &skins[one->node];
            skin->weight += fabs(one->weight);
            skin->sum_cm = vec3_add_scaled(skin->sum_cm, character->bind.vertices_cm[vertex],
                                           fabs(one->weight));
            skin->bears_skin = true;
        }
    }
    for (size_t i = body->node_count; i-- > 0;)
        if (body->nodes[body->order[i]].parent != NO_NODE)
            skins[body->nodes[body->order[i]].parent].bears_skin |=
                skins[body->order[i]].bears_skin;
    FOR_EACH (const Constraint, one, character->constraints.items, character->constraints.count)
        skins[one->bound.node].is_driven = true;
    return skins;
}

static BoneKey key_of_node(const Character *character, const NodeSkin *skins, int node)
{
    const Joint *joint = character_joint_at(character, node);
    if (skins[node].is_driven)
        return (BoneKey){BONE_DRIVEN};
    return joint && character_range_role(character, joint) != ROLE_TIP
               ? key_of_joint(character, joint)
               : (BoneKey){BONE_PLAIN};
}

/* Bones that no pose turns are kept too, for the baseline may have read one as a joint. */
static bool is_worth_keeping(const Body *body, const NodeSkin *skins, int node)
{
    return skins[node].weight > 0 || (skins[node].bears_skin && body->nodes[node].is_joint);
}

/* `nodes` has that of each bone. */
static void add_file_parents(SkinRecord *record, const Body *body, const uint16_t *bone_of,
                             const int *nodes)
{
    uint16_t *above = NEW(uint16_t, body->node_count);
    FOR_EACH (const int, node, body->order, body->node_count) {
        int parent = body->nodes[*node].parent;
        uint16_t bone = bone_of[*node];
        above[*node] = parent == NO_NODE ? 0 : above[parent];
        if (!bone || nodes[bone] != *node)
            continue;
        record->bones[bone].file_parent = above[*node];
        above[*node] = bone;
    }
    free(above);
}

uint16_t *record_add_bones(SkinRecord *record, const Character *character)
{
    const Skeleton *skeleton = &character->skeleton;
    uint16_t *bone_of = NEW(uint16_t, skeleton->count);
    NodeSkin *skins = survey_nodes(character);
    int nodes[RECORD_MOST_BONES] = {0};
    size_t spoken_for = 1 + character->joint_count + character->constraints.count +
                        HAND_MARKS * character->hands.count;
    record->bones = NEW(RecordBone, RECORD_MOST_BONES);
    record->head.bone_count = 1;
    FOR_EACH (const int, node, skeleton->order, skeleton->count) {
        int above = skeleton->parent[*node];
        uint16_t parent = bone_of[*node] = above == NO_NODE ? 0 : bone_of[above];
        BoneKey key = key_of_node(character, skins, *node);
        if (key.kind == BONE_PLAIN &&
            (!is_worth_keeping(character->body, skins, *node) || spoken_for++ >= RECORD_MOST_BONES))
            continue;
        uint16_t bone = add_bone(record, key, parent, character->bind.world[*node].origin);
        if (bone == parent)
            continue;
        bone_of[*node] = bone;
        nodes[bone] = *node;
        record->bones[bone].node = (uint16_t)*node;
        const NodeSkin *skin = &skins[*node];
        store_point(record->bones[bone].skin_cm, skin->weight > 0
                                                     ? vec3_scale(skin->sum_cm, 1 / skin->weight)
                                                     : character->bind.world[*node].origin);
    }
    add_file_parents(record, character->body, bone_of, nodes);
    add_turns(record, character, nodes);
    add_marks(record, character, bone_of);
    free(skins);
    return bone_of;
}

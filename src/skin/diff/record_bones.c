/* A record's bones, and the poses that they are turned in. */
#include <float.h>

#include "base/memory.h"
#include "skin/diff/record_motion.h"
#include "skin/pose/pose.h"
#include "skin/pose/posed.h"

enum { LOW = -1, HIGH = 1, MOST_TURNS = 3 };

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

static uint16_t add_bone(SkinRecord *record, BoneKey key, uint16_t parent, Vec3 origin_cm)
{
    if (record->head.bone_count == RECORD_MOST_BONES || !(vec3_length(origin_cm) < FLT_MAX))
        return parent;
    record->bones[record->head.bone_count] =
        (RecordBone){{(float)origin_cm.x, (float)origin_cm.y, (float)origin_cm.z}, parent, key};
    return (uint16_t)record->head.bone_count++;
}

/* The joints of a straight arm with a mitten lie on one line, and would not show its roll. */
static void add_marks(SkinRecord *record, const Character *character, const uint16_t *bone_of)
{
    for (size_t i = 0; i < character->hands.count; i++) {
        const Hand *hand = &character->hands.items[i];
        const Joint *wrist = hand->joints;
        const Vec3 ways[] = {hand->forward, hand->palmward};
        BoneKey key = key_of_hand(&character->hands, i, BONE_MARK);
        for (; key.number < COUNT_OF(ways); key.number++) {
            Vec3 at_cm = vec3_add_scaled(wrist->origin_cm, ways[key.number], hand->length_cm / 2);
            add_bone(record, key, bone_of[wrist->node],
                     bind_pose_point(&character->bind, character->body, wrist->node, at_cm));
        }
    }
}

uint16_t *record_add_bones(SkinRecord *record, const Character *character)
{
    const Skeleton *skeleton = &character->skeleton;
    uint16_t *bone_of = NEW(uint16_t, skeleton->count);
    bool *is_driven = NEW(bool, skeleton->count);
    int nodes[RECORD_MOST_BONES] = {0};
    FOR_EACH (const Constraint, one, character->constraints.items, character->constraints.count)
        is_driven[one->bound.node] = true;
    record->bones = NEW(RecordBone, RECORD_MOST_BONES);
    record->head.bone_count = 1;
    FOR_EACH (const int, node, skeleton->order, skeleton->count) {
        const Joint *joint = character_joint_at(character, *node);
        int above = skeleton->parent[*node];
        uint16_t parent = bone_of[*node] = above == NO_NODE ? 0 : bone_of[above];
        if (!is_driven[*node] && (!joint || character_range_role(character, joint) == ROLE_TIP))
            continue;
        BoneKey key = is_driven[*node] ? (BoneKey){BONE_DRIVEN} : key_of_joint(character, joint);
        bone_of[*node] = add_bone(record, key, parent, character->bind.world[*node].origin);
        if (bone_of[*node] != parent)
            nodes[bone_of[*node]] = *node;
    }
    add_turns(record, character, nodes);
    add_marks(record, character, bone_of);
    free(is_driven);
    return bone_of;
}

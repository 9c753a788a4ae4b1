/* Which of the model's nodes is which part. The hand finder gives the wrist and the fingers; the
 * elbow and the shoulder are above the wrist, past any twist bones. */
#include "arm/import/source.h"

#include <ctype.h>
#include <string.h>

#include "base/memory.h"

#define WORDS(...) ((const char *const[]){__VA_ARGS__, NULL})
/* No character's arm is this long, so the file's unit cannot be the metre. */
#define ABSURD_ARM_CM 1000.0
/* A bone shorter than this share of the arm has no direction. */
#define SHORTEST_SHARE 1e-4

static bool is_called(const Body *body, int node, const char *const *words)
{
    char letters[256];
    size_t count = 0;
    for (const char *at = body->nodes[node].name; *at && count + 1 < sizeof letters; at++)
        if (isalpha((unsigned char)*at))
            letters[count++] = (char)tolower((unsigned char)*at);
    letters[count] = '\0';
    for (; *words; words++)
        if (strstr(letters, *words))
            return true;
    return false;
}

/* The topmost of the nearest run of ancestors that one of `words` names, as a bone may come in
 * segments. Failing that, the nearest that is elsewhere and is no twist bone or wrist. */
static int bone_above(const Body *body, const int *parent, int below, const char *const *words)
{
    enum { FURTHEST = 5 };
    int named = NO_NODE, plain = NO_NODE, steps = 0;
    for (int node = parent[below]; node != NO_NODE; node = parent[node], steps++) {
        if (is_called(body, node, words))
            named = node;
        else if (named != NO_NODE || steps >= FURTHEST)
            break;
        if (plain == NO_NODE && !is_called(body, node, WORDS("twist", "roll", "wrist")) &&
            vec3_distance(body->rest_world[node].origin, body->rest_world[below].origin) > 0)
            plain = node;
    }
    return named != NO_NODE ? named : plain;
}

static ArmSide side_by_shape(const Hand *hand)
{
    Vec3 right_palm = vec3_cross(hand->thumbward, hand->forward);
    return vec3_dot(hand->palmward, right_palm) > 0 ? ARM_RIGHT : ARM_LEFT;
}

static bool choose_hand(const HandList *hands, HandSide wanted, SourceArm *arm, Text *notes,
                        Error *error)
{
    if (hands->count == 0)
        return error_set(error, "has no hand; name the bones or parts like hand_r and index_01_r, "
                                "or list them with --hands");
    const Hand *first[2] = {0};
    int counts[2] = {0};
    for (size_t i = 0; i < hands->count; i++) {
        ArmSide side = side_by_shape(&hands->items[i]);
        if (counts[side]++ == 0)
            first[side] = &hands->items[i];
    }
    arm->side = wanted == HAND_LEFT || (!wanted && !counts[ARM_RIGHT]) ? ARM_LEFT : ARM_RIGHT;
    arm->hand = first[arm->side];
    const char *side = arm_side_names[arm->side];
    if (!arm->hand)
        return error_set(error, "has no %s hand: '%s' has the shape of a %s one; leave --side out",
                         side, arm->body->nodes[hands->items[0].joints[0].node].name,
                         arm_side_names[!arm->side]);
    const char *name = arm->body->nodes[arm->hand->joints[0].node].name;
    if (counts[arm->side] > 1)
        text_addf(notes, "of %d %s hands, '%s' was taken\n", counts[arm->side], side, name);
    if (!bone_name_read(name).side)
        text_addf(notes,
                  "the side is from the hand's shape alone; if it is wrong, end the name '%s' in "
                  "_l or _r\n",
                  name);
    if (!text_equal(hand_side_name(arm->hand->side), side))
        text_addf(notes, "'%s' is named as a %s hand, but has the shape of a %s one\n", name,
                  hand_side_name(arm->hand->side), side);
    return true;
}

static bool find_chain(const Skeleton *skeleton, SourceArm *arm, Error *error)
{
    const Body *body = arm->body;
    const int *parent = skeleton->parent;
    int hand = arm->hand->joints[0].node;
    int elbow = bone_above(body, parent, hand, WORDS("forearm", "lowerarm", "elbow"));
    int shoulder =
        elbow == NO_NODE ? NO_NODE : bone_above(body, parent, elbow, WORDS("upperarm", "uparm"));
    if (shoulder == NO_NODE || (body->nodes[hand].is_joint && !body->nodes[shoulder].is_joint))
        return error_set(error, "'%s' has no forearm and upper arm above it; export the whole arm",
                         body->nodes[hand].name);
    arm->bones[ARM_UPPER_ARM].node = shoulder;
    arm->bones[ARM_FOREARM].node = elbow;
    arm->bones[ARM_HAND].node = hand;
    for (int node = parent[hand]; node != elbow; node = parent[node])
        if (bone_name_read(body->nodes[node].name).is_wrist &&
            vec3_distance(body->rest_world[node].origin, body->rest_world[elbow].origin) > 0)
            arm->bones[ARM_WRIST].node = node;
    for (size_t node = 0; node < body->node_count && !source_has(arm, ARM_ROD); node++)
        if (parent[node] == elbow && is_called(body, (int)node, WORDS("rod", "piston")) &&
            !is_called(body, (int)node, WORDS("twist", "roll", "wrist", "hand")))
            arm->bones[ARM_ROD].node = (int)node;
    return true;
}

/* A rigid part's mesh may be a child that repeats its name and its place. */
static void find_phalanges(SourceArm *arm, int finger)
{
    const Affine *world = arm->body->rest_world;
    const HandFinger *found = &arm->hand->fingers[finger];
    for (int i = found->first; i < found->first + found->count; i++) {
        const Joint *joint = &arm->hand->joints[i];
        int *count = &arm->phalanx_count[finger];
        if (joint->role == ROLE_METACARPAL || joint->role == ROLE_TIP)
            continue;
        if (*count == ARM_PHALANX_COUNT) { /* a thumb of four: the first stays with the hand */
            SourceBone *first = &arm->bones[arm_phalanx(finger, 0)];
            memmove(first, first + 1, (size_t)-- * count * sizeof *first);
        }
        if (*count && !arm->body->nodes[joint->node].is_joint &&
            arm->body->nodes[joint->node].mesh != NO_MESH && i + 1 == found->first + found->count &&
            vec3_distance(world[joint->node].origin, world[joint[-1].node].origin) == 0)
            continue;
        arm->bones[arm_phalanx(finger, (*count)++)].node = joint->node;
    }
}

static void choose_scale(SourceArm *arm, double unit_cm, Text *notes)
{
    const Affine *world = arm->body->rest_world;
    Vec3 elbow = world[arm->bones[ARM_FOREARM].node].origin;
    double length_cm = vec3_distance(world[arm->bones[ARM_UPPER_ARM].node].origin, elbow) +
                       vec3_distance(elbow, world[arm->bones[ARM_HAND].node].origin);
    if (unit_cm == 0 && length_cm > ABSURD_ARM_CM) {
        unit_cm = length_cm > 20 * ABSURD_ARM_CM ? 0.1 : 1;
        text_addf(notes,
                  "in metres the arm would be %.0f m long, so it was read in %s; see --units\n",
                  length_cm / CM_PER_M, unit_cm == 1 ? "centimetres" : "millimetres");
    }
    arm->scale = unit_cm > 0 ? unit_cm / CM_PER_M : 1;
}

/* Without an end bone, the last phalanx runs along the same local axis as the bone before it. */
static Vec3 fingertip_cm(const SourceArm *arm, int finger)
{
    int count = arm->phalanx_count[finger];
    const SourceBone *last = &arm->bones[arm_phalanx(finger, count - 1)];
    const SourceBone *before = count > 1 ? last - 1 : &arm->bones[ARM_HAND];
    const HandFinger *found = &arm->hand->fingers[finger];
    const Joint *end = &arm->hand->joints[found->first + found->count - 1];
    Vec3 step = vec3_sub(last->frame.origin, before->frame.origin);
    Vec3 tip = vec3_scale(found->tip_cm, arm->scale);
    if (end->role == ROLE_TIP && vec3_distance(tip, last->frame.origin) > 0.1 * vec3_length(step))
        return tip;
    Affine inverse = affine_inverse(&before->frame);
    Vec3 carried = affine_vector(&last->frame, affine_vector(&inverse, step));
    if (count == 1 || !(vec3_dot(carried, step) > 0))
        carried = step;
    return vec3_add_scaled(last->frame.origin, vec3_unit_or(carried, step),
                           0.8 * vec3_length(step));
}

/* Through the node's own frame, so that a mirrored node is no special case. */
static Vec3 closing_direction(const SourceArm *arm, int finger)
{
    const SourceBone *bone = &arm->bones[arm_phalanx(finger, 0)];
    const Joint *joint = arm->hand->joints;
    while (joint->node != bone->node)
        joint++;
    Affine inverse = affine_inverse(&bone->frame);
    Vec3 along = affine_vector(&inverse, vec3_sub(bone->end_cm, bone->frame.origin));
    return vec3_unit_or(affine_vector(&bone->frame, vec3_cross(joint->axes[AXIS_FLEX], along)),
                        arm->hand->palmward);
}

static void place_bones(SourceArm *arm)
{
    SourceBone *bones = arm->bones;
    for (int part = 0; part < ARM_PART_COUNT; part++) {
        if (!source_has(arm, part))
            continue;
        bones[part].frame = arm->body->rest_world[bones[part].node];
        bones[part].end_cm = bones[part].frame.origin =
            vec3_scale(bones[part].frame.origin, arm->scale);
    }
    bones[ARM_UPPER_ARM].end_cm = source_joint_cm(arm, ARM_FOREARM);
    bones[ARM_FOREARM].end_cm = bones[ARM_WRIST].end_cm = source_joint_cm(arm, ARM_HAND);
    static const int nearest_middle_last[] = {ARM_THUMB, ARM_LITTLE, ARM_RING, ARM_INDEX,
                                              ARM_MIDDLE};
    for (int i = 0; i < ARM_FINGER_COUNT; i++) {
        int finger = nearest_middle_last[i], count = arm->phalanx_count[finger];
        for (int phalanx = 0; phalanx < count; phalanx++) {
            SourceBone *bone = &bones[arm_phalanx(finger, phalanx)];
            bone->end_cm = phalanx + 1 < count ? bone[1].frame.origin : fingertip_cm(arm, finger);
        }
        if (count) {
            arm->closing[finger] = closing_direction(arm, finger);
            bones[ARM_HAND].end_cm = source_joint_cm(arm, arm_phalanx(finger, 0));
        }
    }
}

static bool check_lengths(const SourceArm *arm, Error *error)
{
    double arm_cm = vec3_distance(source_joint_cm(arm, ARM_UPPER_ARM), arm->bones[ARM_HAND].end_cm);
    for (int part = ARM_UPPER_ARM; part < ARM_ROD; part++) {
        const SourceBone *bone = &arm->bones[part];
        if (source_has(arm, part) && part != ARM_WRIST &&
            !(vec3_distance(bone->frame.origin, bone->end_cm) > SHORTEST_SHARE * arm_cm))
            return error_set(error,
                             "'%s' has no length: the next joint is in the same place; put each "
                             "part's origin at its joint",
                             source_name(arm, part));
    }
    return true;
}

bool source_find(const Character *character, ImportOptions options, SourceArm *arm, Text *notes,
                 Error *error)
{
    *arm = (SourceArm){.body = character->body};
    for (int part = 0; part < ARM_PART_COUNT; part++)
        arm->bones[part].node = NO_NODE;
    if (!choose_hand(&character->hands, options.side, arm, notes, error) ||
        !find_chain(&character->skeleton, arm, error))
        return false;
    int finger_bones = 0;
    for (int finger = 0; finger < ARM_FINGER_COUNT; finger++) {
        find_phalanges(arm, finger);
        finger_bones += finger == ARM_THUMB ? 0 : arm->phalanx_count[finger];
    }
    if (finger_bones == 0)
        return error_set(error,
                         "'%s' has no finger besides a thumb, so nothing shows where its knuckles "
                         "are; add a finger bone, or list the fingers with --hands",
                         source_name(arm, ARM_HAND));
    choose_scale(arm, options.unit_cm, notes);
    place_bones(arm);
    return check_lengths(arm, error);
}

void source_free(SourceArm *arm)
{
    for (int part = 0; part < ARM_PART_COUNT; part++)
        free(arm->bones[part].points_cm);
}

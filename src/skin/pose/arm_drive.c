#include "skin/pose/arm_drive.h"

#include "skin/character/arm.h"

static Vec3 pivot_cm(const Character *character, int joint)
{
    return character->body->rest_world[character->joints[joint].node].origin;
}

Affine arm_drive_space(const Character *character, const Hand *hand)
{
    const Bearings *bearings = &hand->arm.chest;
    return (Affine){bearings->front, bearings->outward, bearings->up,
                    pivot_cm(character, hand->arm.shoulder)};
}

Vec3 arm_drive_upper_cm(const Character *character, const Hand *hand)
{
    return vec3_sub(pivot_cm(character, hand->arm.elbow), pivot_cm(character, hand->arm.shoulder));
}

Vec3 arm_drive_lower_cm(const Character *character, const Hand *hand)
{
    return vec3_sub(hand->joints[0].origin_cm, pivot_cm(character, hand->arm.elbow));
}

/* From the world at rest to the pose in which the node was bound, with `trunk` held still. */
static Affine to_bound(const Character *character, int trunk, int node)
{
    Affine carry = bind_pose_carry(&character->bind, character->body, node);
    if (trunk != NO_NODE) {
        Affine whole = bind_pose_carry(&character->bind, character->body, trunk);
        Affine back = affine_inverse(&whole);
        carry = affine_mul(&back, &carry);
    }
    return isnormal(affine_determinant(&carry)) ? carry : affine_identity();
}

/* The rotation in that space of a bone at rest. `along` and `hinge` are as it was bound. */
static Quat resting(const Affine *space, const Affine *bound, Vec3 along, Vec3 hinge)
{
    Affine whole = affine_mul(bound, space), to_space = affine_inverse(&whole);
    Vec3 x = vec3_unit_or(affine_vector(&to_space, along), vec3(1, 0, 0));
    Vec3 z = orthonormal_to(affine_vector(&to_space, vec3_cross(hinge, along)), x);
    return quat_from_axes(x, vec3_cross(z, x), z);
}

/* A turn about `axes`, which are in the world at rest, in the node's own frame. A mirror between
 * the two reverses it. */
static Quat in_node(const Character *character, int node, const Affine *axes, Quat turn)
{
    Affine frame = joint_frame(character->body, &character->skeleton, node);
    Affine inverse = affine_inverse(&frame), to_node = affine_mul(&inverse, axes);
    Vec3 axis = vec3_unit_or(affine_vector(&to_node, quat_vector(turn)), vec3(1, 0, 0));
    Vec3 v =
        vec3_scale(axis, copysign(vec3_length(quat_vector(turn)), affine_determinant(&to_node)));
    return (Quat){v.x, v.y, v.z, turn.w};
}

static void turn_wrist(const Character *character, const Hand *hand, Quat turn, Transform *local)
{
    int node = hand->joints[0].node;
    const Affine *bound = character->bind.world;
    Quat straight = skeleton_local(&bound[node], &bound[character->skeleton.parent[node]]).rotation;
    /* A solver's thumb is on -Y, and its palm faces -Z. */
    Affine palm = {hand->forward, vec3_scale(hand->thumbward, -1), vec3_scale(hand->palmward, -1)};
    local[node].rotation = quat_mul(straight, in_node(character, node, &palm, turn));
}

static BoneTurns rest_turns(const Character *character, const Hand *hand)
{
    int shoulder = character->joints[hand->arm.shoulder].node;
    int trunk = character->skeleton.parent[shoulder];
    Affine space = arm_drive_space(character, hand);
    Affine upper_bound = to_bound(character, trunk, shoulder);
    Affine lower_bound = to_bound(character, trunk, character->joints[hand->arm.elbow].node);
    Vec3 upper =
        vec3_unit_or(affine_vector(&upper_bound, arm_drive_upper_cm(character, hand)), space.y);
    Vec3 lower =
        vec3_unit_or(affine_vector(&lower_bound, arm_drive_lower_cm(character, hand)), upper);
    Vec3 hinge = arm_hinge(&hand->arm.chest, upper, lower);
    return (BoneTurns){resting(&space, &upper_bound, upper, hinge),
                       resting(&space, &lower_bound, lower, hinge)};
}

void arm_drive_apply(const Character *character, const Hand *hand, const BoneTurns *turns,
                     Transform *local)
{
    const Transform *rest = character->skeleton.rest;
    int shoulder = character->joints[hand->arm.shoulder].node;
    int elbow = character->joints[hand->arm.elbow].node;
    Affine space = arm_drive_space(character, hand);
    BoneTurns from = rest_turns(character, hand);
    Quat upper = quat_mul(turns->upper, quat_inverse(from.upper));
    Quat lower =
        quat_mul(quat_inverse(upper), quat_mul(turns->forearm, quat_inverse(from.forearm)));
    local[shoulder].rotation =
        quat_mul(rest[shoulder].rotation, in_node(character, shoulder, &space, upper));
    local[elbow].rotation =
        quat_mul(rest[elbow].rotation, in_node(character, elbow, &space, lower));
    if (!hand->lacks_wrist)
        turn_wrist(character, hand, quat_mul(quat_inverse(turns->forearm), turns->hand), local);
}

Vec3 arm_drive_forearm(const Character *character, const Hand *hand, const Transform *local)
{
    int elbow = character->joints[hand->arm.elbow].node;
    Affine frame = joint_frame(character->body, &character->skeleton, elbow),
           to_frame = affine_inverse(&frame);
    Affine space = arm_drive_space(character, hand), to_space = affine_inverse(&space);
    Quat turn =
        quat_mul(quat_inverse(character->skeleton.rest[elbow].rotation), local[elbow].rotation);
    Vec3 turned = quat_rotate(turn, affine_vector(&to_frame, arm_drive_lower_cm(character, hand)));
    return quat_rotate(quat_inverse(rest_turns(character, hand).upper),
                       affine_vector(&to_space, affine_vector(&frame, turned)));
}

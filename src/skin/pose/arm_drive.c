#include "skin/pose/arm_drive.h"

static Vec3 pivot_cm(const Character *character, int joint)
{
    return character->body->rest_world[character->joints[joint].node].origin;
}

Affine arm_drive_space(const Character *character, const Hand *hand)
{
    const Bearings *bearings = &hand->arm.bearings;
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

/* The way in which flex moves the forearm, in the world. */
static Vec3 bend_direction(const Character *character, const Hand *hand)
{
    const Joint *elbow = &character->joints[hand->arm.elbow];
    Affine frame = joint_frame(character->body, &character->skeleton, elbow->node);
    Affine inverse = affine_inverse(&frame);
    Vec3 along = affine_vector(&inverse, arm_drive_lower_cm(character, hand));
    return affine_vector(&frame, vec3_cross(elbow->axes[AXIS_FLEX], along));
}

/* The rotation that takes X along the bone, and Y as near the hinge as it can. */
static Quat resting(Vec3 bone, Vec3 hinge)
{
    Vec3 x = vec3_unit_or(bone, vec3(1, 0, 0)), y = orthonormal_to(hinge, x);
    return quat_from_axes(x, y, vec3_cross(x, y));
}

/* Turns the node from its rest. `axes` are those of `turn`, in the world at rest; a mirror between
 * them and the node's frame reverses a turn. */
static void turn_node(const Character *character, int node, const Affine *axes, Quat turn,
                      Transform *local)
{
    Affine frame = joint_frame(character->body, &character->skeleton, node);
    Affine inverse = affine_inverse(&frame), to_node = affine_mul(&inverse, axes);
    Vec3 axis = vec3_unit_or(affine_vector(&to_node, quat_vector(turn)), vec3(1, 0, 0));
    Vec3 v =
        vec3_scale(axis, copysign(vec3_length(quat_vector(turn)), affine_determinant(&to_node)));
    local[node].rotation =
        quat_mul(character->skeleton.rest[node].rotation, (Quat){v.x, v.y, v.z, turn.w});
}

void arm_drive_apply(const Character *character, const Hand *hand, const BoneTurns *turns,
                     Transform *local)
{
    Affine space = arm_drive_space(character, hand), to_space = affine_inverse(&space);
    Vec3 upper = affine_vector(&to_space, arm_drive_upper_cm(character, hand));
    Vec3 lower = affine_vector(&to_space, arm_drive_lower_cm(character, hand));
    Vec3 hinge = vec3_cross(affine_vector(&to_space, bend_direction(character, hand)), lower);
    Quat upper_turn = quat_mul(turns->upper, quat_inverse(resting(upper, hinge)));
    Quat lower_turn = quat_mul(turns->forearm, quat_inverse(resting(lower, hinge)));
    turn_node(character, character->joints[hand->arm.shoulder].node, &space, upper_turn, local);
    turn_node(character, character->joints[hand->arm.elbow].node, &space,
              quat_mul(quat_inverse(upper_turn), lower_turn), local);
    if (hand->lacks_wrist)
        return;
    /* A solver's thumb is on -Y, and its palm faces -Z. */
    Affine palm = {hand->forward, vec3_scale(hand->thumbward, -1), vec3_scale(hand->palmward, -1)};
    turn_node(character, hand->joints[0].node, &palm,
              quat_mul(quat_inverse(turns->forearm), turns->hand), local);
}

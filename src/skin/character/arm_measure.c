/* An arm's axes, from where its joints rest in the world. Flex moves a bone forward and spread
 * raises it. The shoulder's range is about a neutral arm, so that T-poses, A-poses and hanging arms
 * sweep the same directions. */
#include "skin/character/arm.h"

/* Below the horizontal, as in an A-pose. */
static const double neutral_arm_deg = 45;
/* An elbow bent further than this shows which way it hinges. */
static const double plain_bend_deg = 25;

/* Bodies stand square to the axes, however their spines curve. */
static Vec3 snapped_to_axis(Vec3 unit)
{
    static const double least_cosine = 0.8;
    if (fabs(unit.x) > least_cosine)
        return vec3(copysign(1, unit.x), 0, 0);
    if (fabs(unit.y) > least_cosine)
        return vec3(0, copysign(1, unit.y), 0);
    return fabs(unit.z) > least_cosine ? vec3(0, 0, copysign(1, unit.z)) : unit;
}

/* Along the spine, or else glTF's +Y. */
static Vec3 find_up(const Body *body, const Skeleton *skeleton, int trunk, double arm_cm)
{
    enum { MAX_SPINE_BONES = 16 };
    Vec3 spine = {0};
    int node = trunk;
    for (int i = 0; i < MAX_SPINE_BONES && node != NO_NODE && body->nodes[node].is_joint &&
                    vec3_length(spine) < 0.5 * arm_cm;
         i++, node = skeleton->parent[node])
        spine = vec3_sub(body->rest_world[trunk].origin, body->rest_world[node].origin);
    if (!(vec3_length(spine) > 0.1 * arm_cm) || spine.y > 0.5 * vec3_length(spine))
        return vec3(0, 1, 0);
    return snapped_to_axis(vec3_unit_or(spine, vec3(0, 1, 0)));
}

static Bearings bearings_of(const Hand *hand, Vec3 outward, Vec3 up)
{
    outward = orthonormal_to(snapped_to_axis(orthonormal_to(outward, up)), up);
    /* By its shape, which a mirror changes and its name does not. */
    bool is_right = hand_shaped_side(hand) == HAND_RIGHT;
    return (Bearings){outward, up, vec3_scale(vec3_cross(outward, up), is_right ? -1 : 1)};
}

static Bearings find_bearings(const ArmNodes *arm, const Hand *hand, const Body *body,
                              const Skeleton *skeleton)
{
    Vec3 top_cm = body->rest_world[arm->shoulder == NO_NODE ? arm->elbow : arm->shoulder].origin;
    Vec3 outward = vec3_sub(hand->joints[0].origin_cm, top_cm);
    double arm_cm = vec3_length(outward);
    Vec3 up = find_up(body, skeleton, arm->trunk, arm_cm);
    int inner = arm->collarbone != NO_NODE ? arm->collarbone : arm->trunk;
    if (inner != NO_NODE) {
        Vec3 offset = vec3_reject(vec3_sub(top_cm, body->rest_world[inner].origin), up);
        if (vec3_length(offset) > 0.05 * arm_cm)
            outward = offset;
    }
    return bearings_of(hand, outward, up);
}

/* Carries a bone's frame from `neutral`, which is square to the front, to where it rests. Gives
 * that swing as flex and spread. */
static void swing_from(Vec3 neutral, Vec3 along, const Bearings *bearings, Vec3 *curl, Vec3 *aside,
                       double swing_deg[AXIS_COUNT])
{
    Vec3 raised = vec3_add_scaled(vec3_scale(bearings->up, vec3_dot(neutral, bearings->outward)),
                                  bearings->outward, -vec3_dot(neutral, bearings->up));
    Quat swing = quat_between(neutral, along);
    *curl = quat_rotate(swing, bearings->front);
    *aside = quat_rotate(swing, raised);
    Vec3 toward = orthonormal_to(along, neutral);
    double angle_deg = degrees(vec3_angle_rad(neutral, along));
    swing_deg[AXIS_FLEX] = angle_deg * vec3_dot(toward, bearings->front);
    swing_deg[AXIS_SPREAD] = angle_deg * vec3_dot(toward, raised);
}

static Vec3 neutral_arm(const Bearings *bearings)
{
    return vec3_add_scaled(vec3_scale(bearings->outward, cos(radians(neutral_arm_deg))),
                           bearings->up, -sin(radians(neutral_arm_deg)));
}

Vec3 arm_hinge(const Bearings *bearings, Vec3 upper, Vec3 forearm)
{
    Vec3 curl = quat_rotate(quat_between(neutral_arm(bearings), upper), bearings->front);
    Vec3 hinge = vec3_cross(upper, curl);
    bool is_bent = degrees(vec3_angle_rad(upper, forearm)) > plain_bend_deg;
    return is_bent ? vec3_unit_or(vec3_cross(upper, forearm), hinge) : hinge;
}

/* A collarbone may sweep far back, so the line between two shoulders is the surer guide. */
Bearings arm_chest(const ArmNodes *arm, int other_shoulder, const Hand *hand, const Body *body,
                   const Skeleton *skeleton)
{
    Bearings own = find_bearings(arm, hand, body, skeleton);
    if (other_shoulder == NO_NODE)
        return own;
    Vec3 across =
        vec3_sub(body->rest_world[arm->shoulder].origin, body->rest_world[other_shoulder].origin);
    return bearings_of(hand, vec3_unit_or(vec3_reject(across, own.up), own.outward), own.up);
}

void arm_measure_joint(Joint *joint, const ArmNodes *arm, const Hand *hand, const Body *body,
                       const Skeleton *skeleton)
{
    Bearings bearings = find_bearings(arm, hand, body, skeleton);
    Vec3 elbow_cm = body->rest_world[arm->elbow].origin;
    Vec3 forearm = vec3_unit_or(vec3_sub(hand->joints[0].origin_cm, elbow_cm), hand->forward);
    Vec3 upper = forearm, curl, aside;
    if (arm->shoulder != NO_NODE)
        upper = vec3_unit_or(vec3_sub(elbow_cm, body->rest_world[arm->shoulder].origin), forearm);
    double swing_deg[AXIS_COUNT];
    if (joint->role == ROLE_COLLARBONE) {
        Vec3 along = vec3_unit_or(
            vec3_sub(body->rest_world[arm->shoulder].origin, joint->origin_cm), bearings.outward);
        swing_from(bearings.outward, along, &bearings, &curl, &aside, swing_deg);
        joint_set_axes(joint, body, skeleton, along, curl, aside);
        return;
    }
    Vec3 neutral = neutral_arm(&bearings);
    swing_from(neutral, upper, &bearings, &curl, &aside, swing_deg);
    if (joint->role == ROLE_SHOULDER) {
        joint_set_axes(joint, body, skeleton, upper, curl, aside);
        joint->rest_flex_deg = swing_deg[AXIS_FLEX];
        joint->rest_spread_deg = swing_deg[AXIS_SPREAD];
        return;
    }
    Vec3 hinge = arm_hinge(&bearings, upper, forearm);
    double sign = vec3_dot(vec3_cross(upper, curl), aside) < 0 ? -1 : 1;
    joint_set_axes(joint, body, skeleton, forearm, vec3_cross(hinge, forearm),
                   vec3_scale(hinge, sign));
    if (joint->role == ROLE_ELBOW)
        joint->rest_flex_deg =
            degrees(atan2(vec3_dot(vec3_cross(upper, forearm), hinge), vec3_dot(upper, forearm)));
}

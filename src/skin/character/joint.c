#include "skin/character/joint.h"

#include <assert.h>
#include <string.h>

#include "base/memory.h"

/* Limits lie just beyond what sound clips hold, stylised ones included. Rigs put an arm's roll in
 * any of its bones, so above the wrist only wrung skin limits it. */
#define FREE                                                                                       \
    {                                                                                              \
        -180, 180                                                                                  \
    }
const JointRoleDef joint_roles[ROLE_COUNT] = {
    [ROLE_WRIST] = {"wrist",
                    {{-70, 70}, {-20, 20}, {-30, 30}},
                    {{-105, 105}, {-110, 110}, {-160, 160}}},
    [ROLE_METACARPAL] = {"metacarpal",
                         {{-5, 5}, {-5, 5}, {-5, 5}},
                         {{-60, 60}, {-60, 60}, {-90, 90}}},
    [ROLE_THUMB_BASE] = {"thumb_base",
                         {{-40, 40}, {-40, 40}, {-15, 15}},
                         {{-95, 105}, {-100, 100}, {-125, 125}}},
    [ROLE_PHALANX] = {"phalanx",
                      {{-10, 90}, {-15, 15}, {-15, 15}},
                      {{-62, 170}, {-72, 72}, {-120, 120}}},
    [ROLE_TIP] = {"tip", {{0, 0}, {0, 0}, {0, 0}}, {FREE, FREE, FREE}},
    [ROLE_COLLARBONE] = {"collarbone", {{-10, 10}, {-5, 15}, {0, 0}}, {{-95, 95}, {-75, 75}, FREE}},
    [ROLE_SHOULDER] = {"shoulder",
                       {{-20, 50}, {-30, 50}, {-20, 20}},
                       {{-98, 180}, {-115, 180}, FREE}},
    [ROLE_ELBOW] = {"elbow", {{0, 110}, {0, 0}, {-30, 30}}, {{-45, 170}, FREE, FREE}},
    [ROLE_FOREARM] = {"forearm", {{0, 0}, {0, 0}, {-30, 30}}, {{-90, 90}, {-90, 90}, FREE}},
    [ROLE_CHOSEN] = {"chosen", {{-30, 30}, {-30, 30}, {-15, 15}}, {FREE, FREE, FREE}},
};

double joint_role_chord(JointRole role)
{
    double most_deg = 0;
    FOR_EACH (const AngleRange, range, joint_roles[role].ranges, AXIS_COUNT)
        most_deg = fmax(most_deg, fmax(-range->low_deg, range->high_deg));
    return chord_of_deg(most_deg);
}

JointRanges joint_ranges_default(void)
{
    JointRanges ranges;
    for (JointRole role = 0; role < ROLE_COUNT; role++)
        memcpy(ranges.of[role], joint_roles[role].ranges, sizeof ranges.of[role]);
    return ranges;
}

JointRanges joint_limits_default(void)
{
    JointRanges limits;
    for (JointRole role = 0; role < ROLE_COUNT; role++)
        memcpy(limits.of[role], joint_roles[role].limits, sizeof limits.of[role]);
    return limits;
}

const char *const joint_axis_keys[AXIS_COUNT + 1] = {"flex_deg", "spread_deg", "twist_deg"};

const char *joint_axis_name(JointAxis axis)
{
    static const char *const names[] = {"flex", "spread", "twist"};
    return names[axis];
}

/* A rest outside the range is reached too, but never by a longer way than the range is wide. */
static AngleRange range_from_rest(AngleRange range, double rest_deg)
{
    double width_deg = fmin(range.high_deg - range.low_deg, 180);
    if (rest_deg == 0)
        return range;
    return (AngleRange){clamp(range.low_deg - rest_deg, -width_deg, 0),
                        clamp(range.high_deg - rest_deg, 0, width_deg)};
}

double joint_rest_deg(const Joint *joint, JointAxis axis)
{
    double rest_deg = axis == AXIS_FLEX     ? joint->rest_flex_deg
                      : axis == AXIS_SPREAD ? joint->rest_spread_deg
                                            : 0;
    return isfinite(rest_deg) && !joint->rest_is_neutral ? rest_deg : 0;
}

void joint_set_ranges(Joint *joint, const AngleRange ranges[AXIS_COUNT])
{
    for (JointAxis axis = 0; axis < AXIS_COUNT; axis++) {
        AngleRange range = ranges[axis];
        assert(range.low_deg <= 0 && range.high_deg >= 0);
        joint->ranges[axis] = range_from_rest(range, joint_rest_deg(joint, axis));
    }
}

int *joints_of_nodes(const Skeleton *skeleton, const Joint *joints, size_t count)
{
    int *joint_of = NEW(int, skeleton->count);
    for (size_t node = 0; node < skeleton->count; node++)
        joint_of[node] = NO_JOINT;
    for (size_t i = 0; i < count; i++)
        joint_of[joints[i].node] = (int)i;
    for (size_t i = 0; i < skeleton->count; i++) {
        int node = skeleton->order[i], parent = skeleton->parent[node];
        if (joint_of[node] == NO_JOINT && parent != NO_NODE)
            joint_of[node] = joint_of[parent];
    }
    return joint_of;
}

Vec3 orthonormal_to(Vec3 v, Vec3 axis)
{
    Vec3 part = vec3_reject(v, axis);
    return vec3_length(part) > 1e-6 * vec3_length(v) ? vec3_unit_or(part, vec3_any_square(axis))
                                                     : vec3_any_square(axis);
}

Affine joint_frame(const Body *body, const Skeleton *skeleton, int node)
{
    Affine frame = affine_from_parts(vec3(0, 0, 0), skeleton->rest[node].rotation, vec3(1, 1, 1));
    int parent = skeleton->parent[node];
    if (parent != NO_NODE)
        frame = affine_mul(&body->rest_world[parent], &frame);
    Affine inverse = affine_inverse(&frame);
    return isfinite(affine_determinant(&inverse)) ? frame : affine_identity();
}

/* The axes are cross products in the joint's frame, so a mirror is no special case. */
void joint_set_axes(Joint *joint, const Body *body, const Skeleton *skeleton, Vec3 along, Vec3 curl,
                    Vec3 aside)
{
    Affine frame = joint_frame(body, skeleton, joint->node), inverse = affine_inverse(&frame);
    along = vec3_unit_or(affine_vector(&inverse, along), vec3(0, 1, 0));
    curl = orthonormal_to(affine_vector(&inverse, curl), along);
    Vec3 flex = vec3_cross(along, curl);
    double sign = vec3_dot(affine_vector(&inverse, aside), flex) < 0 ? -1 : 1;
    aside = vec3_scale(flex, sign);
    joint->axes[AXIS_FLEX] = flex;
    joint->axes[AXIS_SPREAD] = vec3_cross(along, aside);
    joint->axes[AXIS_TWIST] = vec3_cross(aside, curl);
}

Quat joint_rotation(const Skeleton *skeleton, const Joint *joint,
                    const double angles_deg[AXIS_COUNT])
{
    Vec3 swing = vec3_scale(joint->axes[AXIS_FLEX], radians(angles_deg[AXIS_FLEX]));
    swing = vec3_add_scaled(swing, joint->axes[AXIS_SPREAD], radians(angles_deg[AXIS_SPREAD]));
    Quat twist = quat_about(joint->axes[AXIS_TWIST], radians(angles_deg[AXIS_TWIST]));
    return quat_mul(skeleton->rest[joint->node].rotation,
                    quat_mul(quat_from_rotation_vector(swing), twist));
}

void joint_angles(const Skeleton *skeleton, const Joint *joint, Quat rotation,
                  double angles_deg[AXIS_COUNT])
{
    Quat turn = quat_mul(quat_inverse(skeleton->rest[joint->node].rotation), rotation);
    Vec3 bone = joint->axes[AXIS_TWIST];
    turn = quat_scale(turn, copysign(1, turn.w));
    double twist_rad = 2 * atan2(vec3_dot(quat_vector(turn), bone), turn.w);
    Vec3 swing = quat_to_rotation_vector(quat_mul(turn, quat_about(bone, -twist_rad)));
    angles_deg[AXIS_FLEX] = degrees(vec3_dot(swing, joint->axes[AXIS_FLEX]));
    angles_deg[AXIS_SPREAD] = degrees(vec3_dot(swing, joint->axes[AXIS_SPREAD]));
    angles_deg[AXIS_TWIST] = degrees(twist_rad);
}

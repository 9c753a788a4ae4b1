#include "skin/character/ranges.h"

const char *const joint_role_names[ROLE_COUNT] = {"wrist", "metacarpal", "thumb_base", "phalanx",
                                                  "tip"};

const JointRanges default_joint_ranges = {{
    [ROLE_WRIST] = {{-70, 70}, {-20, 20}, {-30, 30}},
    [ROLE_METACARPAL] = {{-5, 5}, {-5, 5}, {-5, 5}},
    [ROLE_THUMB_BASE] = {{-40, 40}, {-40, 40}, {-15, 15}},
    [ROLE_PHALANX] = {{-10, 90}, {-15, 15}, {-15, 15}},
    [ROLE_TIP] = {{0, 0}, {0, 0}, {0, 0}},
}};

const char *joint_axis_name(JointAxis axis)
{
    static const char *const names[] = {"flex", "spread", "twist"};
    return names[axis];
}

Quat joint_rotation(const Skeleton *skeleton, const HandJoint *joint,
                    const double angles_deg[AXIS_COUNT])
{
    Vec3 swing = vec3_scale(joint->axes[AXIS_FLEX], radians(angles_deg[AXIS_FLEX]));
    swing = vec3_add_scaled(swing, joint->axes[AXIS_SPREAD], radians(angles_deg[AXIS_SPREAD]));
    Quat twist = quat_about(joint->axes[AXIS_TWIST], radians(angles_deg[AXIS_TWIST]));
    return quat_mul(skeleton->rest[joint->node].rotation,
                    quat_mul(quat_from_rotation_vector(swing), twist));
}

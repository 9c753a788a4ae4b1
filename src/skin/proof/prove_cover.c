#include "skin/proof/prove_cover.h"

#include "skin/pose/playhead.h"

/* What storing a rotation in float32, and a translation or scale in any usual way, can change. */
static const double ROUNDING_DEG = 1e-3, ROUNDING_SHARE = 1e-3;

/* A role's range is about neutral, and takes no joint farther from rest than it is wide. */
static void widen(AngleRange *range, double rest_deg, double angle_deg)
{
    if (angle_deg < 0)
        range->low_deg = fmin(range->low_deg, floor(fmin(rest_deg, range->high_deg) + angle_deg));
    else
        range->high_deg = fmax(range->high_deg, ceil(fmax(rest_deg, range->low_deg) + angle_deg));
}

static void cover_joint(const Character *character, const Joint *joint, Quat rotation,
                        Excess *excess, JointRanges *wide)
{
    double angles_deg[AXIS_COUNT];
    joint_angles(&character->skeleton, joint, rotation, angles_deg);
    for (JointAxis axis = 0; axis < AXIS_COUNT; axis++) {
        AngleRange range = joint->ranges[axis];
        AngleRange *widened = &wide->of[character_range_role(character, joint)][axis];
        double angle_deg = angles_deg[axis];
        double by_deg = fabs(angle_deg - clamp(angle_deg, range.low_deg, range.high_deg));
        excess->fits_no_range |= isnan(by_deg);
        if (!(by_deg > ROUNDING_DEG))
            continue;
        if (by_deg > excess->by_deg)
            *excess = (Excess){by_deg, joint, axis, angle_deg, excess->fits_no_range};
        widen(widened, joint_rest_deg(joint, axis), angle_deg);
    }
}

static bool is_near(Vec3 value, Vec3 rest)
{
    return vec3_distance(value, rest) <= ROUNDING_SHARE * fmax(vec3_length(rest), ROUNDING_SHARE);
}

void cover_pose(const Character *character, const Transform *local, Excess *excess,
                JointRanges *wide)
{
    const Skeleton *skeleton = &character->skeleton;
    for (size_t i = 0; i < character->joint_count; i++) {
        const Joint *joint = &character->joints[i];
        cover_joint(character, joint, local[joint->node].rotation, excess, wide);
    }
    for (int node = 0; node < (int)skeleton->count; node++) {
        const Transform *now = &local[node], *rest = &skeleton->rest[node];
        if (character_moves_node(character, node))
            excess->fits_no_range |=
                !is_near(now->translation, rest->translation) ||
                !is_near(now->scale, rest->scale) ||
                (!character_joint_at(character, node) &&
                 degrees(quat_distance_rad(now->rotation, rest->rotation)) > ROUNDING_DEG);
    }
}

void cover_motion(const Character *character, const Motion *motion, Excess *excess,
                  JointRanges *wide)
{
    Playback playback = playback_of(motion);
    Playhead *head = playhead_new(&playback, character);
    while (playhead_next(head))
        cover_pose(character, head->posed->local, excess, wide);
    playhead_free(head);
}

#include "skin/pose/pose_thumb.h"

#include "base/memory.h"

/* Of the hand's length: a little under the thickness of a finger, as skin gives. */
static const double clear_share = 0.06;
static const double step_deg = 5;

enum { BONE_POINTS = 8, FINGER_POINTS = FINGER_MAX_JOINTS * BONE_POINTS };

/* Lists points along a digit's posed phalanges, and counts them. */
static int trace_digit(const Body *body, const Hand *hand, Digit digit, const Affine *world,
                       Vec3 *points_cm)
{
    const HandFinger *finger = &hand->fingers[digit];
    int count = 0, end = finger->first + finger->count;
    for (int i = finger->first; i < end; i++) {
        if (hand->joints[i].role != ROLE_PHALANX)
            continue;
        int node = hand->joints[i].node;
        bool is_last = i + 1 == end || hand->joints[i + 1].role == ROLE_TIP;
        Affine to_bone = affine_inverse(&body->rest_world[node]);
        Vec3 end_cm = is_last ? affine_point(&world[node], affine_point(&to_bone, finger->tip_cm))
                              : world[hand->joints[i + 1].node].origin;
        for (int step = 0; step < BONE_POINTS; step++)
            points_cm[count++] = vec3_lerp(world[node].origin, end_cm, step / (BONE_POINTS - 1.0));
    }
    return count;
}

static double clearance_cm(const Body *body, const Hand *hand, const Affine *world)
{
    Vec3 thumb_cm[FINGER_POINTS], finger_cm[FINGER_POINTS];
    int thumb_count = trace_digit(body, hand, DIGIT_THUMB, world, thumb_cm);
    double least_cm = INFINITY;
    for (Digit digit = DIGIT_INDEX; digit < DIGIT_COUNT; digit++)
        for (int f = trace_digit(body, hand, digit, world, finger_cm); f-- > 0;)
            for (int t = 0; t < thumb_count; t++)
                least_cm = fmin(least_cm, vec3_distance(thumb_cm[t], finger_cm[f]));
    return least_cm;
}

double thumb_clearing_spread_deg(const Character *character, const Hand *hand, const Joint *base,
                                 double flex_deg, const Transform *local)
{
    const Skeleton *skeleton = &character->skeleton;
    double most_deg = fmax(0, base->ranges[AXIS_SPREAD].high_deg);
    /* One finger's bones stand for a whole mitten, so they do not show where its skin is. */
    if (hand->finger_count == 2)
        return fmin(most_deg, joint_roles[base->role].ranges[AXIS_SPREAD].high_deg);
    Transform *tried = memory_copy(local, skeleton->count, sizeof *tried);
    Affine *world = NEW(Affine, skeleton->count);
    double best_deg = 0, best_cm = 0;
    for (int step = 0; step * step_deg <= most_deg && best_cm < clear_share * hand->length_cm;
         step++) {
        double angles_deg[AXIS_COUNT] = {flex_deg, step * step_deg};
        tried[base->node].rotation = joint_rotation(skeleton, base, angles_deg);
        skeleton_world(skeleton, tried, world);
        double gap_cm = clearance_cm(character->body, hand, world);
        if (gap_cm > best_cm) {
            best_cm = gap_cm;
            best_deg = angles_deg[AXIS_SPREAD];
        }
    }
    free(tried);
    free(world);
    return best_deg;
}

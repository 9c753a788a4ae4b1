#include "skin/faults/finger_passes.h"

#include "base/memory.h"

/* A finger's capsules in the palm's space. */
typedef struct PosedFinger {
    Capsule capsules[FINGER_MAX_JOINTS];
    int count;
} PosedFinger;

static void pose_finger(const FingerSolid *finger, const Affine *world, int base,
                        const Affine *base_to_palm, PosedFinger *posed)
{
    Affine to_base = affine_inverse(&world[base]), to_palm = affine_mul(base_to_palm, &to_base);
    posed->count = finger->count;
    for (int i = 0; i < finger->count; i++) {
        Capsule *capsule = &posed->capsules[i];
        *capsule = finger->capsules[i];
        const Affine *own = &world[capsule->node];
        capsule->axis = (Span){affine_point(&to_palm, affine_point(own, capsule->axis.from_cm)),
                               affine_point(&to_palm, affine_point(own, capsule->axis.to_cm))};
    }
}

enum { STEPS = 6 };

/* Follows the finger outward. It goes in by an outer bone and from the front: one that is bent
 * round the back or the rim goes through nothing. */
static Pass pass_through_palm(const HandSolid *solid, const PosedFinger *finger, int base)
{
    /* Of its radius: how far it must stand out of the back. Tight fists show a speck of nail. */
    static const double showing_share = 0.5;
    /* Of the palm's thickness: what is this far from its back comes from the front. */
    static const double front_share = 0.4;
    Pass pass = {0};
    const PalmCell *in = NULL;
    double highest_cm = -INFINITY;
    FOR_EACH (const Capsule, capsule, finger->capsules, finger->count) {
        for (int step = 0; step <= STEPS && !capsule->is_at_knuckle; step++) {
            Vec3 at_cm = vec3_lerp(capsule->axis.from_cm, capsule->axis.to_cm, 1.0 * step / STEPS);
            const PalmCell *cell = palm_cell_at(solid, at_cm);
            highest_cm = at_cm.z > highest_cm ? at_cm.z : highest_cm;
            bool enters = cell && at_cm.z > cell->back_cm &&
                          highest_cm > cell->back_cm + front_share * solid->thickness_cm;
            in = in || enters ? cell : NULL;
            if (!in || at_cm.z > in->front_cm)
                continue;
            double depth_cm = in->front_cm - at_cm.z + capsule->radius_cm;
            double share =
                depth_cm / (in->front_cm - in->back_cm + showing_share * capsule->radius_cm);
            if (share > pass.share)
                pass = (Pass){share, depth_cm, capsule->node, base};
        }
    }
    return pass;
}

/* How far the two tips have changed sides, over how far they may. Fingers that only lie in each
 * other look like fingers that touch, and a fist hides more than an open hand does. */
static double share_crossed(const PosedFinger *finger, const PosedFinger *other)
{
    /* Of the two fingers' radii together. */
    static const double open_share = 0.35, curled_share = 1;
    const Capsule *own = &finger->capsules[finger->count - 1];
    const Capsule *theirs = &other->capsules[other->count - 1];
    bool is_curled =
        own->axis.to_cm.y < own->axis.from_cm.y && theirs->axis.to_cm.y < theirs->axis.from_cm.y;
    double side = copysign(1, other->capsules->axis.from_cm.x - finger->capsules->axis.from_cm.x);
    return side * (own->axis.to_cm.x - theirs->axis.to_cm.x) /
           ((own->radius_cm + theirs->radius_cm) * (is_curled ? curled_share : open_share));
}

static Pass pass_through_finger(const PosedFinger *finger, const PosedFinger *other)
{
    /* Of the two radii together. Over a half, each bone is in the other's flesh. */
    static const double most_overlap = 0.65;
    Pass pass = {0};
    double crossed = finger->count && other->count ? share_crossed(finger, other) : 0;
    if (!(crossed > 0))
        return pass;
    FOR_EACH (const Capsule, own, finger->capsules, finger->count) {
        FOR_EACH (const Capsule, theirs, other->capsules, other->count) {
            double both_cm = own->radius_cm + theirs->radius_cm;
            double depth_cm =
                both_cm -
                span_distance_cm(theirs->axis, span_nearest_to_span(own->axis, theirs->axis));
            double share = depth_cm / (most_overlap * both_cm);
            if (share > pass.share)
                pass = (Pass){share, depth_cm, own->node, theirs->node};
        }
    }
    pass.share = fmin(pass.share, crossed);
    return pass;
}

Passes finger_passes(const HandSolid *solid, const Affine *world)
{
    Passes passes = {0};
    PosedFinger fingers[DIGIT_COUNT], on_base;
    int wrist = solid->hand->joints[0].node;
    for (Digit digit = DIGIT_THUMB; digit < DIGIT_COUNT; digit++) {
        const FingerSolid *finger = &solid->fingers[digit];
        pose_finger(finger, world, wrist, &solid->to_palm, &fingers[digit]);
        /* A metacarpal takes its part of the palm along. */
        if (finger->base != wrist)
            pose_finger(finger, world, finger->base, &finger->to_palm, &on_base);
        passes.of[digit][digit] = pass_through_palm(
            solid, finger->base != wrist ? &on_base : &fingers[digit], finger->base);
        /* Most fists that ship have the thumb inside the fingers. */
        for (Digit other = DIGIT_INDEX; other < digit; other++)
            if (!finger->is_fused || !solid->fingers[other].is_fused)
                passes.of[other][digit] = pass_through_finger(&fingers[other], &fingers[digit]);
    }
    return passes;
}

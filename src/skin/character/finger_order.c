#include "skin/character/finger_order.h"

#include "base/memory.h"

/* At size 1: the least skin that has a place, and how far from the joint it must lie. */
static const double least_area_cm2 = 1, least_offset_cm = 0.2;

static bool precedes_phalanx(const Hand *hand, int joint)
{
    const Joint *own = &hand->joints[joint];
    return joint + 1 < hand->joint_count && own->role == ROLE_PHALANX &&
           own[1].role == ROLE_PHALANX && own[1].digit == own->digit;
}

double phalanx_own_weight(const Hand *hand, const SkinPatch *skin, int joint)
{
    return skin->carried[joint] - (precedes_phalanx(hand, joint) ? skin->carried[joint + 1] : 0);
}

void finger_reversals_cm(const Segments *segments, const Primitive *primitive,
                         double reversals_cm[HAND_MAX_JOINTS])
{
    const Character *character = segments->character;
    const Body *body = character->body;
    const Hand *hand = segments->hand;
    double areas_cm2[HAND_MAX_JOINTS] = {0}, size = character->size;
    Vec3 sums_cm[HAND_MAX_JOINTS] = {0};
    FOR_EACH (const Triangle, triangle, body->triangles + primitive->first_triangle,
              primitive->triangle_count) {
        if (!character->vertex_in_hand[triangle->corners[0]])
            continue;
        SkinPatch skin = patch_of_triangle(segments, triangle);
        if (!(skin.carried[0] > 0) ||
            vec3_distance(patch_centre_cm(&skin), segments->bones->from_cm) > 1.5 * hand->length_cm)
            continue;
        for (int joint = 1; joint < hand->joint_count; joint++) {
            double cm2 = phalanx_own_weight(hand, &skin, joint);
            areas_cm2[joint] += cm2;
            sums_cm[joint] = vec3_add_scaled(sums_cm[joint], patch_centre_cm(&skin), cm2);
        }
    }
    for (int joint = 0; joint < HAND_MAX_JOINTS; joint++)
        reversals_cm[joint] = 0;
    FOR_EACH (const BoneSegment, bone, segments->bones, segments->bone_count) {
        int joint = bone->joint;
        if (!precedes_phalanx(hand, joint) ||
            fmin(areas_cm2[joint], areas_cm2[joint + 1]) < least_area_cm2 * size * size)
            continue;
        double beyond_cm[2];
        for (int i = 0; i < 2; i++)
            beyond_cm[i] = vec3_dot(
                vec3_sub(vec3_scale(sums_cm[joint + i], 1 / areas_cm2[joint + i]), bone->to_cm),
                bone->along);
        if (beyond_cm[0] > least_offset_cm * size && beyond_cm[1] < -least_offset_cm * size)
            reversals_cm[joint] = beyond_cm[0] - beyond_cm[1];
    }
}

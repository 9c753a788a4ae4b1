#include "skin/character/segments.h"

#include "base/memory.h"

static Vec3 in_world(const Character *character, const Joint *joint, Vec3 direction)
{
    return affine_vector(&character->bind.world[joint->node], direction);
}

/* The twist axis runs up the bone in one hand, and down it in the other. */
static Vec3 back_of(const Segments *segments, const BoneSegment *bone)
{
    const Joint *joint = &segments->hand->joints[bone->joint];
    Vec3 twist = joint->axes[AXIS_TWIST];
    Vec3 back = in_world(segments->character, joint, vec3_cross(twist, joint->axes[AXIS_FLEX]));
    double sign = vec3_dot(in_world(segments->character, joint, twist), bone->along) < 0 ? -1 : 1;
    return vec3_unit_or(vec3_scale(back, sign), vec3(0, 0, 0));
}

static void add_finger(Segments *segments, Digit digit)
{
    const Hand *hand = segments->hand;
    const HandFinger *finger = &hand->fingers[digit];
    BoneSegment *bone = &segments->bones[segments->bone_count++];
    const Character *character = segments->character;
    const Joint *wrist = hand->joints;
    *bone = (BoneSegment){0, digit,
                          .from_cm = bind_pose_point(&character->bind, character->body, wrist->node,
                                                     wrist->origin_cm)};
    for (int i = finger->first; i < finger->first + finger->count; i++) {
        const Joint *joint = &hand->joints[i];
        if (joint->role == ROLE_TIP)
            break;
        Vec3 origin_cm = bone->to_cm = character->bind.world[joint->node].origin;
        bone = &segments->bones[segments->bone_count++];
        *bone = (BoneSegment){i, digit, joint->role == ROLE_PHALANX, .from_cm = origin_cm};
    }
    bone->to_cm = bind_pose_point(&character->bind, character->body, hand->joints[bone->joint].node,
                                  finger->tip_cm);
    bone->is_last = true;
}

void segments_init(Segments *segments, const Character *character, const Hand *hand)
{
    *segments = (Segments){
        character, hand,
        .joint_of_node = joints_of_nodes(&character->skeleton, hand->joints, hand->joint_count)};
    for (Digit digit = DIGIT_THUMB; digit < DIGIT_COUNT; digit++)
        if (hand->fingers[digit].count > 0)
            add_finger(segments, digit);
    FOR_EACH (BoneSegment, bone, segments->bones, segments->bone_count) {
        bone->length_cm = vec3_distance(bone->from_cm, bone->to_cm);
        bone->along = vec3_unit_or(vec3_sub(bone->to_cm, bone->from_cm), vec3(0, 0, 0));
        bone->back = back_of(segments, bone);
    }
}

void segments_free(Segments *segments)
{
    free(segments->joint_of_node);
}

const BoneSegment *segments_nearest(const Segments *segments, Digit digit, Vec3 point_cm)
{
    /* Outside a bend two bones are equally near, and rounding must not choose between them. */
    static const double tie_share = 1 - 1e-4;
    const BoneSegment *nearest = NULL;
    double least_cm2 = INFINITY;
    FOR_EACH (const BoneSegment, bone, segments->bones, segments->bone_count) {
        if (digit != DIGIT_NONE && bone->digit != digit)
            continue;
        Vec3 away_cm = segment_offset_cm(bone, point_cm, 0);
        if (!nearest || vec3_dot(away_cm, away_cm) < tie_share * least_cm2)
            least_cm2 = vec3_dot(away_cm, away_cm), nearest = bone;
    }
    return nearest;
}

bool segment_is_moved_by(const Segments *segments, const BoneSegment *bone, int joint)
{
    return joint == 0 ||
           (segments->hand->joints[joint].digit == bone->digit && joint <= bone->joint);
}

void hand_carry_weight(const Hand *hand, int joint, double weight, double *carried)
{
    if (joint < 0)
        return;
    carried[0] += weight;
    for (int i = joint; joint > 0 && i >= hand->fingers[hand->joints[joint].digit].first; i--)
        carried[i] += weight;
}

static void add_vertex(const Segments *segments, uint32_t vertex, double area_cm2, SkinPatch *skin)
{
    const Body *body = segments->character->body;
    InfluenceList list = body_influences(body, vertex);
    skin->centre_cm =
        vec3_add_scaled(skin->centre_cm, segments->character->bind.vertices_cm[vertex], area_cm2);
    FOR_EACH (const Influence, one, list.items, list.count)
        hand_carry_weight(segments->hand, segments->joint_of_node[one->node],
                          one->weight * area_cm2, skin->carried);
}

SkinPatch patch_of_vertex(const Segments *segments, uint32_t vertex)
{
    SkinPatch skin = {1};
    add_vertex(segments, vertex, 1, &skin);
    return skin;
}

SkinPatch patch_of_triangle(const Segments *segments, const Triangle *triangle)
{
    SkinPatch skin = {triangle_area_cm2(segments->character->bind.vertices_cm, triangle)};
    for (int corner = 0; corner < 3; corner++)
        add_vertex(segments, triangle->corners[corner], skin.area_cm2 / 3, &skin);
    return skin;
}

void patch_add(SkinPatch *sum, const SkinPatch *skin)
{
    sum->area_cm2 += skin->area_cm2;
    sum->centre_cm = vec3_add(sum->centre_cm, skin->centre_cm);
    sum->radius_cm += skin->radius_cm;
    for (int joint = 0; joint < HAND_MAX_JOINTS; joint++)
        sum->carried[joint] += skin->carried[joint];
}

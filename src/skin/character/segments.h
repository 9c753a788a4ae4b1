/* Where skin sits on a hand's skeleton in the bind pose, and how far it follows each joint.
 * Areas weigh everything, so neither a mesh's density nor its order has a say. */
#pragma once

#include "skin/character/character.h"

/* The bone from a joint to the next. Each finger has one from the wrist, whose `joint` is 0. */
typedef struct BoneSegment {
    int joint;
    Digit digit;
    bool is_phalanx, is_last;
    Vec3 from_cm, to_cm;
    double length_cm;
    Vec3 along, back; /* unit vectors; flex moves it away from its back */
} BoneSegment;

typedef struct Segments {
    const Character *character;
    const Hand *hand;
    BoneSegment bones[HAND_MAX_JOINTS + DIGIT_COUNT];
    int bone_count;
    int *joint_of_node;
} Segments;

/* Adds the weight to `carried`, by the hand's joints, for that joint and all that move it. A joint
 * of -1 adds nothing. */
void hand_carry_weight(const Hand *hand, int joint, double weight, double *carried);

void segments_init(Segments *segments, const Character *character, const Hand *hand);
void segments_free(Segments *segments);

/* From the nearest point of the bone, which runs on for `beyond_cm` if it is its finger's last. */
static inline Vec3 segment_offset_cm(const BoneSegment *bone, Vec3 point_cm, double beyond_cm)
{
    Vec3 step_cm = vec3_sub(point_cm, bone->from_cm);
    double length_cm = bone->length_cm + (bone->is_last ? beyond_cm : 0);
    return vec3_add_scaled(step_cm, bone->along,
                           -clamp(vec3_dot(step_cm, bone->along), 0, length_cm));
}

/* The nearest bone of that finger, or with DIGIT_NONE of any. The hand must have one. */
const BoneSegment *segments_nearest(const Segments *segments, Digit digit, Vec3 point_cm);
/* Whether turning that joint moves the bone. */
bool segment_is_moved_by(const Segments *segments, const BoneSegment *bone, int joint);

/* A triangle, or the sum of some. All but the area are times the area. */
typedef struct SkinPatch {
    double area_cm2;
    Vec3 centre_cm;
    double radius_cm;                /* from its bone; the caller's to fill in */
    double carried[HAND_MAX_JOINTS]; /* the weight on each joint and all below it */
} SkinPatch;

SkinPatch patch_of_triangle(const Segments *segments, const Triangle *triangle);
/* As if it had an area of 1. */
SkinPatch patch_of_vertex(const Segments *segments, uint32_t vertex);
void patch_add(SkinPatch *sum, const SkinPatch *skin);

static inline Vec3 patch_centre_cm(const SkinPatch *skin)
{
    return vec3_scale(skin->centre_cm, 1 / skin->area_cm2);
}

#include "skin/pose/pose.h"

#include "base/memory.h"
#include "skin/pose/pose_thumb.h"

const char *const built_in_pose_names[] = {"flat", "relaxed", "grip", "fist", NULL};
/* How far each goes from the rest pose to the fist. */
static const double closed_share[] = {0, 0.2, 0.65, 1};

/* Each phalanx's bend in a fist, counted from straight. */
static const double finger_fist_deg[] = {82, 90, 65};
static const double thumb_fist_deg[] = {20, 48, 65, 50};
/* A thumb of two bones must make the same turn across the fingers with fewer joints. */
static const double short_thumb_fist_deg[] = {25, 70};

static const double *fist_angles_deg(const Hand *hand, Digit digit)
{
    if (digit != DIGIT_THUMB)
        return finger_fist_deg;
    const HandFinger *thumb = &hand->fingers[DIGIT_THUMB];
    for (int i = thumb->first; i < thumb->first + thumb->count; i++)
        if (hand->joints[i].role == ROLE_PHALANX && hand->joints[i].phalanx > 1)
            return thumb_fist_deg;
    return short_thumb_fist_deg;
}

static double fist_flex_deg(const Hand *hand, const Joint *joint)
{
    if (joint->role != ROLE_PHALANX && joint->role != ROLE_THUMB_BASE)
        return 0;
    const double *fist_deg = fist_angles_deg(hand, joint->digit);
    AngleRange range = joint->ranges[AXIS_FLEX];
    return clamp(fist_deg[joint->phalanx] - joint->rest_flex_deg, range.low_deg, range.high_deg);
}

/* `fist` has a transform for each node, and gets this hand's fingers closed. */
static void close_hand(const Character *character, const Hand *hand, double share, Transform *fist,
                       HandPose *pose)
{
    const Skeleton *skeleton = &character->skeleton;
    const Joint *end = hand->joints + hand->joint_count;
    for (const Joint *joint = hand->joints + 1; joint < end; joint++) {
        double angles_deg[AXIS_COUNT] = {fist_flex_deg(hand, joint)};
        fist[joint->node].rotation = joint_rotation(skeleton, joint, angles_deg);
    }
    for (const Joint *joint = hand->joints + 1; joint < end; joint++) {
        double flex_deg = fist_flex_deg(hand, joint);
        double spread_deg = joint->role == ROLE_THUMB_BASE
                                ? thumb_clearing_spread_deg(character, hand, joint, flex_deg, fist)
                                : 0;
        double angles_deg[AXIS_COUNT] = {share * flex_deg, share * spread_deg};
        *APPEND(pose->bones, pose->bone_count) =
            (PosedBone){joint->node, joint_rotation(skeleton, joint, angles_deg)};
    }
}

bool hand_pose_built_in(const Character *character, const char *name, HandPose *pose)
{
    size_t choice = 0;
    while (built_in_pose_names[choice] && !text_equal(built_in_pose_names[choice], name))
        choice++;
    if (choice >= COUNT_OF(closed_share))
        return false;
    *pose = (HandPose){text_copy(name)};
    const Skeleton *skeleton = &character->skeleton;
    Transform *fist = memory_copy(skeleton->rest, skeleton->count, sizeof *fist);
    for (size_t i = 0; i < character->hands.count; i++)
        close_hand(character, &character->hands.items[i], closed_share[choice], fist, pose);
    free(fist);
    return true;
}

void hand_pose_apply(const HandPose *pose, Transform *local)
{
    for (size_t i = 0; i < pose->bone_count; i++)
        local[pose->bones[i].node].rotation = pose->bones[i].rotation;
}

void hand_pose_free(HandPose *pose)
{
    free(pose->name);
    free(pose->bones);
    *pose = (HandPose){0};
}

static bool holds_hand_bone(const HandPose *pose, const Character *character)
{
    for (size_t i = 0; i < pose->bone_count; i++)
        if (character_judges_node(character, pose->bones[i].node))
            return true;
    return false;
}

const char *hand_pose_cannot_tell(const HandPose *pose, const Character *character)
{
    if (pose->bone_count == 0 && character->joint_count == 0)
        return "turns no bone of this body, which has no hands; give a pose file with its bones' "
               "names, or a clip";
    if (pose->bone_count == 0)
        return "matches none of the body's bones; use its names, or a built-in pose";
    if (pose->misses_finger)
        return "names a finger of this body, but matches none of that finger's bones; use the "
               "body's names, which 'rigproof skin info' lists";
    if (pose->skipped_count > 0 && !holds_hand_bone(pose, character))
        return "matches none of the hands' bones; use the body's names, or a built-in pose";
    const Body *body = character->body;
    const Skeleton *skeleton = &character->skeleton;
    bool *held = NEW(bool, skeleton->count), reaches = false;
    for (size_t i = 0; i < pose->bone_count; i++)
        held[pose->bones[i].node] = true;
    skeleton_mark_below(skeleton, held);
    for (size_t i = 0; i < body->influence_start[body->vertex_count] && !reaches; i++)
        reaches = held[body->influences[i].node] &&
                  character_judges_node(character, body->influences[i].node);
    free(held);
    return reaches ? NULL
                   : "holds no bone that moves a hand's skin; check its bones and the weights";
}

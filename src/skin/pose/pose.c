#include "skin/pose/pose.h"

#include "base/memory.h"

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

/* The least spread of the thumb's base that takes the thumb clear of the other fingers, or failing
 * that the clearest in range. It reads the skeleton alone, so weights never change a pose. `local`
 * holds the closed hand, and `flex_deg` is its base's flex. */
static double thumb_clearing_spread_deg(const Character *character, const Hand *hand,
                                        const Joint *base, double flex_deg, const Transform *local)
{
    const Skeleton *skeleton = &character->skeleton;
    double most_deg = base->ranges[AXIS_SPREAD].high_deg;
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
    *pose = (HandPose){text_copy(name), .is_built_in = true};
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

const char *hand_pose_cannot_tell(const HandPose *pose, const Character *character)
{
    if (pose->bone_count == 0 && character->hands.count == 0)
        return "turns no bone of this body, which has no hands; give a pose file with its bones' "
               "names, or a clip";
    if (pose->bone_count == 0)
        return "matches none of the body's bones; use its names, or a built-in pose";
    if (pose->misses_finger)
        return "names a finger of this body, but matches none of that finger's bones; use the "
               "body's names, which 'rigproof skin info' lists";
    bool holds_judged_bone = false;
    /* What was skipped may be its fingers, so an arm's bones are not enough. */
    FOR_EACH (const PosedBone, bone, pose->bones, pose->bone_count)
        holds_judged_bone |=
            character->node_in_hand[bone->node] || character->node_is_chosen[bone->node];
    if (pose->skipped_count > 0 && !holds_judged_bone)
        return "matches none of the hands' bones; use the body's names, or a built-in pose";
    const Body *body = character->body;
    const Skeleton *skeleton = &character->skeleton;
    bool *held = NEW(bool, skeleton->count), reaches = false;
    for (size_t i = 0; i < pose->bone_count; i++)
        held[pose->bones[i].node] = true;
    skeleton_mark_below(skeleton, held);
    for (size_t i = 0; i < body->influence_start[body->vertex_count] && !reaches; i++)
        reaches = held[body->influences[i].node] &&
                  character_moves_node(character, body->influences[i].node);
    free(held);
    return reaches ? NULL
                   : "holds no bone that moves an arm's or a hand's skin; check its bones and the "
                     "weights";
}

#include "skin/character/hand_measure.h"

#include "base/memory.h"

/* A hand rests straight if its fingers' joints are bent by less than this on average. Most are
 * modelled a little relaxed, and their skin is as sound from there as from straight. */
static const double straight_deg = 20;

Vec3 hand_bone_end_cm(const Hand *hand, int joint)
{
    const HandFinger *finger = &hand->fingers[hand->joints[joint].digit];
    bool is_last =
        joint + 1 == finger->first + finger->count || hand->joints[joint + 1].role == ROLE_TIP;
    return is_last ? finger->tip_cm : hand->joints[joint + 1].origin_cm;
}

Vec3 hand_knuckle_cm(const Hand *hand, Digit digit)
{
    const HandFinger *finger = &hand->fingers[digit];
    for (int joint = finger->first; joint < finger->first + finger->count; joint++)
        if (hand->joints[joint].role != ROLE_METACARPAL)
            return hand->joints[joint].origin_cm;
    return finger->tip_cm;
}

Vec3 hand_knuckles_cm(const Hand *hand)
{
    Vec3 sum = {0};
    int count = 0;
    for (Digit digit = DIGIT_INDEX; digit < DIGIT_COUNT; digit++) {
        if (hand->fingers[digit].count > 0) {
            sum = vec3_add(sum, hand_knuckle_cm(hand, digit));
            count++;
        }
    }
    if (count > 0)
        return vec3_scale(sum, 1.0 / count);
    return hand->finger_count ? hand->fingers[DIGIT_THUMB].tip_cm : hand->joints[0].origin_cm;
}

Vec3 hand_forearm_direction(const Hand *hand, const HandSurvey *survey)
{
    int elbow = survey_bone_above(survey, hand->joints[0].node, !hand->lacks_wrist);
    return direction_between(survey_at(survey, elbow), hand->joints[0].origin_cm, vec3(1, 0, 0));
}

/* The direction in which a straight finger first moves as it closes. The thumb closes across the
 * hand, toward a point in front of the far knuckles. */
static Vec3 closing_direction(const Hand *hand, Digit digit)
{
    if (digit != DIGIT_THUMB)
        return hand->palmward;
    Vec3 centre = hand_knuckles_cm(hand);
    double palm_cm = vec3_distance(centre, hand->joints[0].origin_cm);
    Vec3 goal = vec3_add_scaled(centre, hand->thumbward, -0.3 * palm_cm);
    goal = vec3_add_scaled(goal, hand->palmward, 0.65 * palm_cm);
    return vec3_sub(goal, hand_knuckle_cm(hand, DIGIT_THUMB));
}

/* From the world in the bind pose to the world at rest, for what moves with the node. */
static Affine to_rest(const HandSurvey *survey, int node)
{
    Affine carry = bind_pose_carry(&survey->pose, survey->body, node);
    Affine back = affine_inverse(&carry);
    return isfinite(affine_determinant(&back)) ? back : affine_identity();
}

Vec3 hand_tip_at_rest_cm(const Hand *hand, const HandSurvey *survey, const HandFinger *finger)
{
    Affine carry = to_rest(survey, hand->joints[finger->first + finger->count - 1].node);
    return affine_point(&carry, finger->tip_cm);
}

/* As joint_set_axes, from directions in the bind pose. */
static void set_axes(Joint *joint, const HandSurvey *survey, Vec3 along, Vec3 curl, Vec3 aside)
{
    Affine carry = to_rest(survey, joint->node);
    joint_set_axes(joint, survey->body, survey->skeleton, affine_vector(&carry, along),
                   affine_vector(&carry, curl), affine_vector(&carry, aside));
}

/* Adds how far the rest pose has turned the joint from the bind pose, in which its bone goes along
 * `along`, and flex and spread move it toward `curl` and `aside`. */
static void add_saved_turn(Joint *joint, const HandSurvey *survey, Vec3 along, Vec3 curl,
                           Vec3 aside)
{
    static const double rounding_deg = 0.01;
    int parent = survey->skeleton->parent[joint->node];
    if (parent == NO_NODE)
        return;
    Affine own = to_rest(survey, joint->node);
    Affine back = bind_pose_carry(&survey->pose, survey->body, parent);
    Vec3 turned = affine_vector(&back, affine_vector(&own, along));
    double angle_deg = degrees(vec3_angle_rad(along, turned));
    if (!(angle_deg > rounding_deg))
        return;
    Vec3 toward = orthonormal_to(turned, along);
    joint->rest_flex_deg += angle_deg * vec3_dot(toward, curl);
    joint->rest_spread_deg += angle_deg * vec3_dot(toward, aside);
}

static void measure_finger(Hand *hand, const HandSurvey *survey, Digit digit)
{
    const HandFinger *finger = &hand->fingers[digit];
    Vec3 before = digit == DIGIT_THUMB ? direction_between(hand_knuckle_cm(hand, digit),
                                                           finger->tip_cm, hand->forward)
                                       : hand->forward;
    Vec3 hinge = vec3_cross(before, orthonormal_to(closing_direction(hand, digit), before));
    /* The thumb spreads away from the back of the hand. */
    Vec3 outward =
        digit == DIGIT_THUMB ? vec3_add(hand->thumbward, hand->palmward) : hand->thumbward;
    double sign = vec3_dot(hinge, outward) < 0 ? -1 : 1;
    for (int i = finger->first; i < finger->first + finger->count; i++) {
        Joint *joint = &hand->joints[i];
        Vec3 along = direction_between(joint->origin_cm, hand_bone_end_cm(hand, i), before);
        Vec3 axis = orthonormal_to(hinge, along);
        Vec3 curl = vec3_cross(axis, along), aside = vec3_scale(axis, sign);
        set_axes(joint, survey, along, curl, aside);
        if (joint->role == ROLE_METACARPAL || joint->role == ROLE_TIP)
            continue;
        if (joint->role == ROLE_PHALANX)
            joint->rest_flex_deg =
                degrees(atan2(vec3_dot(vec3_cross(before, along), axis), vec3_dot(before, along)));
        add_saved_turn(joint, survey, along, curl, aside);
        before = along;
    }
}

/* Whether the file's pose bends one joint far, or the finger is curled as a whole. */
static bool rests_curled(const Hand *hand, const HandFinger *finger)
{
    double sum_deg = 0;
    int count = 0;
    FOR_EACH (const Joint, joint, hand->joints + finger->first, finger->count) {
        sum_deg += hypot(joint->rest_flex_deg, joint->rest_spread_deg);
        count += joint->role == ROLE_PHALANX || joint->role == ROLE_THUMB_BASE;
    }
    return sum_deg > straight_deg * fmax(count, 2);
}

static void mark_neutral_joints(Hand *hand)
{
    bool is_curled = false;
    for (Digit digit = DIGIT_INDEX; digit < DIGIT_COUNT; digit++)
        is_curled |= rests_curled(hand, &hand->fingers[digit]);
    bool thumb_is_curled = is_curled || rests_curled(hand, &hand->fingers[DIGIT_THUMB]);
    FOR_EACH (Joint, joint, hand->joints + 1, hand->joint_count - 1)
        joint->rest_is_neutral = !(joint->digit == DIGIT_THUMB ? thumb_is_curled : is_curled);
    /* With no wrist, that joint is measured as an elbow. */
    Joint *wrist = &hand->joints[0];
    wrist->rest_is_neutral =
        !hand->lacks_wrist && hypot(wrist->rest_flex_deg, wrist->rest_spread_deg) < straight_deg;
}

static void carry_to_rest(Hand *hand, const HandSurvey *survey)
{
    FOR_EACH (HandFinger, finger, hand->fingers, DIGIT_COUNT)
        if (finger->count > 0)
            finger->tip_cm = hand_tip_at_rest_cm(hand, survey, finger);
    Affine carry = to_rest(survey, hand->joints[0].node);
    Vec3 wrist_cm = affine_point(&carry, hand->joints[0].origin_cm);
    FOR_EACH (Joint, joint, hand->joints, hand->joint_count)
        joint->origin_cm = survey->body->rest_world[joint->node].origin;
    if (hand->lacks_wrist)
        hand->joints[0].origin_cm = wrist_cm;
    Vec3 forward = affine_vector(&carry, hand->forward);
    hand->length_cm *= vec3_length(forward);
    hand->forward = vec3_unit_or(forward, hand->forward);
    hand->thumbward = orthonormal_to(affine_vector(&carry, hand->thumbward), hand->forward);
    Vec3 normal = vec3_cross(hand->thumbward, hand->forward);
    hand->palmward =
        vec3_scale(normal, vec3_dot(normal, affine_vector(&carry, hand->palmward)) < 0 ? -1 : 1);
}

void hand_measure(Hand *hand, const HandSurvey *survey)
{
    Joint *wrist = &hand->joints[0];
    hand_find_length(hand, survey);
    hand_find_palm(hand, survey);
    set_axes(wrist, survey, hand->forward, hand->palmward, hand->thumbward);
    if (!hand->lacks_wrist)
        add_saved_turn(wrist, survey, hand->forward, hand->palmward, hand->thumbward);
    for (Digit digit = DIGIT_THUMB; digit < DIGIT_COUNT; digit++)
        if (hand->fingers[digit].count > 0)
            measure_finger(hand, survey, digit);
    mark_neutral_joints(hand);
    carry_to_rest(hand, survey);
    FOR_EACH (Joint, joint, hand->joints, hand->joint_count)
        joint->side = hand->side;
}

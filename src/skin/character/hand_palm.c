/* Which way a hand faces. Its knuckles or its skin give the plane of the palm, and several weak
 * signs together say which side of that plane the palm is on. */
#include "base/memory.h"
#include "skin/character/hand_measure.h"

/* Each sign is worth about the sine of a lean that is plain to see. */
static const double name_weight = 0.3, stance_weight = 0.3, place_weight = 0.35;

/* The first and the last finger that is no thumb, or DIGIT_NONE. */
static void find_row(const Hand *hand, Digit *first, Digit *last)
{
    *first = *last = DIGIT_NONE;
    for (Digit digit = DIGIT_INDEX; digit < DIGIT_COUNT; digit++) {
        if (hand->fingers[digit].count > 0) {
            *first = *first == DIGIT_NONE ? digit : *first;
            *last = digit;
        }
    }
}

/* Whether the hand is on a whole body that stands, of which its place and the way down tell. */
static bool is_on_body(const Hand *hand, const HandSurvey *survey)
{
    static const double least_hands_tall = 3.5;
    int wrist = hand->joints[0].node;
    const Figure *figure = survey_figure(survey, wrist);
    Vec3 extent = figure_extent_cm(figure);
    return extent.y > least_hands_tall * hand->length_cm && extent.y > extent.z &&
           hand->joints[0].origin_cm.y - figure->low_cm.y > hand->length_cm &&
           2 * survey->bones[wrist].weighted_count < figure->weighted_count;
}

/* +1 if the arm leaves the trunk toward +X, or else -1. */
static double outward_sign(const Hand *hand, const HandSurvey *survey)
{
    int top = survey_bone_above(survey, hand->joints[0].node, 4);
    return hand->joints[0].origin_cm.x < survey_at(survey, top).x ? -1 : 1;
}

/* Bodies are bound with their palms down, or toward the thighs as their arms hang lower. */
static Vec3 usual_palm(const Hand *hand, const HandSurvey *survey)
{
    return orthonormal_to(vec3(-outward_sign(hand, survey), -1, 0), hand->forward);
}

/* The axis that a mitten's bones already bend about, or 0 if they are too straight to show it. */
static Vec3 bend_axis(const Hand *hand, Digit digit)
{
    static const double plain_deg = 40;
    const HandFinger *finger = &hand->fingers[digit];
    Vec3 sum = {0}, before = hand->forward;
    for (int i = finger->first; i < finger->first + finger->count; i++) {
        if (hand->joints[i].role != ROLE_PHALANX)
            continue;
        Vec3 along =
            direction_between(hand->joints[i].origin_cm, hand_bone_end_cm(hand, i), before);
        sum = vec3_add(sum, vec3_cross(before, along));
        before = along;
    }
    return vec3_length(sum) > radians(plain_deg) ? sum : vec3(0, 0, 0);
}

static Section section_of(const Hand *hand, const HandSurvey *survey, Digit digit)
{
    int nodes[FINGER_MAX_JOINTS], count = 0;
    FOR_EACH (const Joint, joint, hand->joints, hand->joint_count)
        if (joint->digit == digit)
            nodes[count++] = joint->node;
    return survey_section(survey, nodes, count, hand->forward, hand->joints[0].origin_cm,
                          1.5 * hand->length_cm);
}

/* A mitten is wider than it is thick. Gives the wide direction of the skin of its one finger or its
 * wrist, signed like `guess`; or `guess` itself where the skin is round. */
static Vec3 across_mitten(const Hand *hand, const HandSurvey *survey, Digit digit, Vec3 guess)
{
    /* At 1.44 to 1; a rounder section points nowhere. */
    static const double least_flatness = 0.35;
    Vec3 across = digit == DIGIT_NONE ? vec3(0, 0, 0) : bend_axis(hand, digit);
    if (vec3_length(across) == 0) {
        Section section = section_of(hand, survey, digit);
        if (section.flatness < least_flatness && !hand->lacks_wrist)
            section = section_of(hand, survey, DIGIT_NONE);
        across = section.flatness < least_flatness ? guess : section.wide;
    }
    return orthonormal_to(vec3_scale(across, vec3_dot(across, guess) < 0 ? -1 : 1), hand->forward);
}

/* Fingers rest bent toward the palm, the more so in a saved pose, and the thumb lies on its side.
 * Positive when they agree that `normal` is palmward; a sum of sines. */
static double lean_toward(const Hand *hand, const HandSurvey *survey, Vec3 normal)
{
    double thumb = 0, curl = 0;
    int fingers = 0;
    Affine to_bind = bind_pose_carry(&survey->pose, survey->body, hand->joints[0].node);
    for (Digit digit = DIGIT_THUMB; digit < DIGIT_COUNT; digit++) {
        const HandFinger *finger = &hand->fingers[digit];
        if (finger->count == 0)
            continue;
        Vec3 from = digit == DIGIT_THUMB ? hand->joints[0].origin_cm : hand_knuckle_cm(hand, digit);
        Vec3 saved_cm = affine_point(&to_bind, hand_tip_at_rest_cm(hand, survey, finger));
        double lean = vec3_dot(direction_between(from, saved_cm, hand->forward), normal);
        *(digit == DIGIT_THUMB ? &thumb : &curl) += lean;
        fingers += digit != DIGIT_THUMB;
    }
    return thumb + (fingers ? curl / fingers : 0);
}

/* By a negative scale on its whole skeleton. */
static bool is_mirrored(const Hand *hand, const HandSurvey *survey)
{
    return affine_determinant(&survey->pose.world[survey->bones[hand->joints[0].node].top]) < 0;
}

/* Which way along Z its body faces, or 0. A hem or a tail may pass for toes, so they overrule a
 * name only where they face as glTF does. */
static int facing_of(const Hand *hand, const HandSurvey *survey)
{
    int facing = is_on_body(hand, survey) ? survey_figure(survey, hand->joints[0].node)->facing : 0;
    bool is_doubted = hand->side && hand->finger_count < 2 && !is_mirrored(hand, survey);
    return facing < 0 && is_doubted ? 0 : facing;
}

/* Positive for the shape of a right hand, by its name and by which side of the body it is on. A
 * mirrored skeleton swaps its names, or has been mirrored to make the other hand. */
static double belief_in_right(const Hand *hand, const HandSurvey *survey)
{
    double named = !hand->side ? 0 : hand->side == HAND_RIGHT ? name_weight : -name_weight;
    return (is_mirrored(hand, survey) ? -0.3 : 1) * named -
           place_weight * outward_sign(hand, survey) * facing_of(hand, survey);
}

/* On a right hand the palm faces thumbward × forward. */
void hand_find_palm(Hand *hand, const HandSurvey *survey)
{
    Digit first, last;
    find_row(hand, &first, &last);
    Vec3 wrist_cm = hand->joints[0].origin_cm, forearm = hand_forearm_direction(hand, survey);
    hand->forward = first == DIGIT_NONE
                        ? forearm
                        : direction_between(wrist_cm, hand_knuckles_cm(hand), forearm);
    const HandFinger *thumb = &hand->fingers[DIGIT_THUMB];
    Vec3 usual = usual_palm(hand, survey), across = vec3_cross(hand->forward, usual);
    if (thumb->count > 0)
        across = orthonormal_to(vec3_sub(thumb->tip_cm, wrist_cm), hand->forward);
    across =
        first == last
            ? across_mitten(hand, survey, first, across)
            : orthonormal_to(vec3_sub(hand_knuckle_cm(hand, first), hand_knuckle_cm(hand, last)),
                             hand->forward);
    Vec3 right_palm = vec3_cross(across, hand->forward);
    double belief = belief_in_right(hand, survey), evidence = lean_toward(hand, survey, right_palm);
    bool is_handed = thumb->count > 0 || first != last, is_right;
    if (is_on_body(hand, survey) || !is_handed)
        evidence += stance_weight * vec3_dot(usual, right_palm);
    if (is_handed) {
        is_right = belief + evidence >= 0;
        hand->palmward = vec3_scale(right_palm, is_right ? 1 : -1);
        hand->thumbward = across;
    } else {
        /* glTF characters face +Z, so their right is toward -X. */
        is_right = belief != 0 ? belief > 0 : outward_sign(hand, survey) < 0;
        hand->palmward = vec3_scale(right_palm, evidence < 0 ? -1 : 1);
        hand->thumbward = vec3_scale(vec3_cross(hand->forward, hand->palmward), is_right ? 1 : -1);
    }
    hand->shows_side = !is_mirrored(hand, survey) && (is_handed || facing_of(hand, survey));
    if (!hand->side)
        hand->side = is_right ? HAND_RIGHT : HAND_LEFT;
}

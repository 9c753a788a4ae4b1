/* Anatomy from geometry. Rigs disagree on which local axis runs along a bone and which way it
 * curls, so everything here comes from rest positions in the world. */
#include "skin/character/hand.h"

#include "base/memory.h"

/* The joint before this one in its finger, or the wrist. */
static int joint_before(const Hand *hand, int joint)
{
    return joint > hand->fingers[hand->joints[joint].digit].first ? joint - 1 : 0;
}

static Vec3 bone_end(const Hand *hand, int joint)
{
    const HandFinger *finger = &hand->fingers[hand->joints[joint].digit];
    bool is_last =
        joint + 1 == finger->first + finger->count || hand->joints[joint + 1].role == ROLE_TIP;
    return is_last ? finger->tip_cm : hand->joints[joint + 1].origin_cm;
}

static Vec3 direction(Vec3 from, Vec3 to, Vec3 fallback)
{
    Vec3 step = vec3_sub(to, from);
    return vec3_length(step) > 1e-9 * vec3_length(to) ? vec3_unit_or(step, fallback) : fallback;
}

static Vec3 knuckle(const Hand *hand, Digit digit)
{
    const HandFinger *finger = &hand->fingers[digit];
    for (int joint = finger->first; joint < finger->first + finger->count; joint++)
        if (hand->joints[joint].role != ROLE_METACARPAL)
            return hand->joints[joint].origin_cm;
    return finger->tip_cm;
}

/* Exporters add end bones of any length, and one stray tip would loosen every limit. */
static bool is_true_tip(const Hand *hand, int joint)
{
    static const double longest_ratio = 3;
    int before = joint_before(hand, joint);
    if (hand->joints[joint].role != ROLE_TIP || before == 0)
        return hand->joints[joint].role == ROLE_TIP;
    Vec3 start = hand->joints[before].origin_cm;
    return !(vec3_distance(start, hand->joints[joint].origin_cm) >
             longest_ratio *
                 vec3_distance(start, hand->joints[joint_before(hand, before)].origin_cm));
}

static void find_tips(Hand *hand)
{
    Vec3 wrist = hand->joints[0].origin_cm;
    for (Digit digit = DIGIT_THUMB; digit < DIGIT_COUNT; digit++) {
        HandFinger *finger = &hand->fingers[digit];
        if (finger->count == 0)
            continue;
        int last = finger->first + finger->count - 1;
        finger->tip_cm = hand->joints[last].origin_cm;
        if (!is_true_tip(hand, last)) {
            last -= hand->joints[last].role == ROLE_TIP;
            finger->tip_cm = vec3_lerp(hand->joints[joint_before(hand, last)].origin_cm,
                                       hand->joints[last].origin_cm, 2);
        }
        hand->length_cm = worse(hand->length_cm, vec3_distance(wrist, finger->tip_cm));
    }
    for (int joint = 1; joint < hand->joint_count; joint++)
        if (hand->joints[joint].role != ROLE_TIP)
            hand->length_cm =
                worse(hand->length_cm, vec3_distance(wrist, hand->joints[joint].origin_cm));
}

/* The middle of the knuckles; of the thumb's tip if that is all there is. */
static Vec3 knuckle_centre(const Hand *hand)
{
    Vec3 sum = {0};
    int count = 0;
    for (Digit digit = DIGIT_INDEX; digit < DIGIT_COUNT; digit++) {
        if (hand->fingers[digit].count > 0) {
            sum = vec3_add(sum, knuckle(hand, digit));
            count++;
        }
    }
    if (count > 0)
        return vec3_scale(sum, 1.0 / count);
    return hand->finger_count ? hand->fingers[DIGIT_THUMB].tip_cm : hand->joints[0].origin_cm;
}

/* A mitten is wider than it is thick. Gives the wide direction of the skin that `nodes` carry,
 * across the hand and signed like `guess`; or `guess` itself where the skin is round. */
static Vec3 widest_direction(const Hand *hand, const Body *body, const bool *nodes, Vec3 guess)
{
    /* (wide² - thick²) / (wide² + thick²) at 1.44 to 1; a rounder section points nowhere. */
    static const double least_flatness = 0.35;
    Vec3 other = vec3_cross(hand->forward, guess), wrist = hand->joints[0].origin_cm;
    double total = 0, x = 0, y = 0, xx = 0, xy = 0, yy = 0;
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++) {
        InfluenceList list = body_influences(body, vertex);
        Vec3 offset = vec3_sub(body->rest_cm[vertex], wrist);
        double u = vec3_dot(offset, guess), v = vec3_dot(offset, other);
        for (size_t i = 0; i < list.count; i++) {
            if (!nodes[list.items[i].node] || list.items[i].weight < 0.5 ||
                (hand->finger_count && vec3_length(offset) > 1.5 * hand->length_cm))
                continue;
            total++, x += u, y += v, xx += u * u, xy += u * v, yy += v * v;
        }
    }
    if (total < 4)
        return guess;
    xx -= x * x / total, xy -= x * y / total, yy -= y * y / total;
    if (hypot(xx - yy, 2 * xy) < least_flatness * (xx + yy))
        return guess;
    double angle = atan2(2 * xy, xx - yy) / 2;
    return vec3_add_scaled(vec3_scale(guess, cos(angle)), other, sin(angle));
}

static Vec3 find_thumbward(const Hand *hand, const Body *body, const Skeleton *skeleton)
{
    Digit first = DIGIT_NONE, last = DIGIT_NONE;
    for (Digit digit = DIGIT_INDEX; digit < DIGIT_COUNT; digit++) {
        if (hand->fingers[digit].count > 0) {
            first = first == DIGIT_NONE ? digit : first;
            last = digit;
        }
    }
    if (first != last)
        return orthonormal_to(vec3_sub(knuckle(hand, first), knuckle(hand, last)), hand->forward);
    /* glTF characters face +Z, and so do their thumbs in a T or an A pose. */
    Vec3 guess = vec3(0, 0, 1);
    if (hand->fingers[DIGIT_THUMB].count > 0 && first != DIGIT_NONE)
        guess = vec3_sub(hand->fingers[DIGIT_THUMB].tip_cm, hand->joints[0].origin_cm);
    bool *nodes = NEW(bool, skeleton->count);
    for (int joint = 0; joint < hand->joint_count; joint++)
        nodes[hand->joints[joint].node] = hand->joints[joint].digit == first;
    Vec3 widest = widest_direction(hand, body, nodes, orthonormal_to(guess, hand->forward));
    free(nodes);
    return widest;
}

/* Fingers rest bent toward the palm, and the thumb lies on its side. Positive when they agree
 * that `normal` is palmward; a sum of sines, so about 0.3 is plain to see. */
static double palm_evidence(const Hand *hand, Vec3 normal)
{
    double thumb = 0, curl = 0;
    int fingers = 0;
    for (Digit digit = DIGIT_THUMB; digit < DIGIT_COUNT; digit++) {
        const HandFinger *finger = &hand->fingers[digit];
        if (finger->count == 0)
            continue;
        Vec3 from = digit == DIGIT_THUMB ? hand->joints[0].origin_cm : knuckle(hand, digit);
        double lean = vec3_dot(direction(from, finger->tip_cm, hand->forward), normal);
        *(digit == DIGIT_THUMB ? &thumb : &curl) += lean;
        fingers += digit != DIGIT_THUMB;
    }
    return thumb + (fingers ? curl / fingers : 0);
}

static bool skeleton_is_mirrored(const Body *body, const Skeleton *skeleton, int node)
{
    int top = node;
    for (; node != NO_NODE; node = skeleton->parent[node])
        top = body->nodes[node].is_joint ? node : top;
    return affine_determinant(&body->rest_world[top]) < 0;
}

/* On a right hand the palm faces thumbward × forward. The name's side is trusted unless the shape
 * plainly says otherwise, and a mirrored skeleton swaps it. */
static void find_palm(Hand *hand, const Body *body, const Skeleton *skeleton)
{
    Vec3 right_palm = vec3_cross(hand->thumbward, hand->forward);
    double belief = !hand->side ? 0 : hand->side == HAND_RIGHT ? 0.3 : -0.3;
    if (skeleton_is_mirrored(body, skeleton, hand->joints[0].node))
        belief *= -0.3;
    bool shaped_right = belief + palm_evidence(hand, right_palm) >= 0;
    hand->palmward = vec3_scale(right_palm, shaped_right ? 1 : -1);
    if (!hand->side)
        hand->side = shaped_right ? HAND_RIGHT : HAND_LEFT;
}

/* The direction in which a straight finger first moves as it closes. The thumb closes across the
 * hand, toward a point in front of the far knuckles. */
static Vec3 closing_direction(const Hand *hand, Digit digit)
{
    if (digit != DIGIT_THUMB)
        return hand->palmward;
    Vec3 centre = knuckle_centre(hand);
    double palm_cm = vec3_distance(centre, hand->joints[0].origin_cm);
    Vec3 goal = vec3_add_scaled(centre, hand->thumbward, -0.3 * palm_cm);
    goal = vec3_add_scaled(goal, hand->palmward, 0.65 * palm_cm);
    return vec3_sub(goal, knuckle(hand, DIGIT_THUMB));
}

static void measure_finger(Hand *hand, const Body *body, const Skeleton *skeleton, Digit digit)
{
    const HandFinger *finger = &hand->fingers[digit];
    Vec3 before = digit == DIGIT_THUMB
                      ? direction(knuckle(hand, digit), finger->tip_cm, hand->forward)
                      : hand->forward;
    Vec3 hinge = vec3_cross(before, orthonormal_to(closing_direction(hand, digit), before));
    /* The thumb spreads away from the back of the hand. */
    Vec3 outward =
        digit == DIGIT_THUMB ? vec3_add(hand->thumbward, hand->palmward) : hand->thumbward;
    double sign = vec3_dot(hinge, outward) < 0 ? -1 : 1;
    for (int i = finger->first; i < finger->first + finger->count; i++) {
        Joint *joint = &hand->joints[i];
        Vec3 along = direction(hand->joints[i].origin_cm, bone_end(hand, i), before);
        Vec3 axis = orthonormal_to(hinge, along);
        joint_set_axes(joint, body, skeleton, along, vec3_cross(axis, along),
                       vec3_scale(axis, sign));
        if (joint->role == ROLE_METACARPAL)
            continue;
        if (joint->role == ROLE_PHALANX)
            joint->rest_flex_deg =
                degrees(atan2(vec3_dot(vec3_cross(before, along), axis), vec3_dot(before, along)));
        before = along;
    }
}

void hand_measure(Hand *hand, const Body *body, const Skeleton *skeleton)
{
    find_tips(hand);
    Vec3 wrist = hand->joints[0].origin_cm, forearm = vec3(1, 0, 0);
    int parent = skeleton->parent[hand->joints[0].node];
    if (parent != NO_NODE)
        forearm = direction(body->rest_world[parent].origin, wrist, forearm);
    hand->forward = direction(wrist, knuckle_centre(hand), forearm);
    hand->thumbward = find_thumbward(hand, body, skeleton);
    find_palm(hand, body, skeleton);
    joint_set_axes(&hand->joints[0], body, skeleton, hand->forward, hand->palmward,
                   hand->thumbward);
    for (Digit digit = DIGIT_THUMB; digit < DIGIT_COUNT; digit++)
        if (hand->fingers[digit].count > 0)
            measure_finger(hand, body, skeleton, digit);
    for (int i = 0; i < hand->joint_count; i++)
        hand->joints[i].side = hand->side;
}

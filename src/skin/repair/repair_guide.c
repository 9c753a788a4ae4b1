/* The arms' weights from their skeleton. repair_skeleton.c paints the hands. */
#include "skin/repair/repair_guide.h"

#include "base/memory.h"
#include "skin/body/facet.h"

/* A joint's blend reaches this many times the skin's distance from the bone, to either side. */
static const double elbow_reach = 1.2, shoulder_reach = 1.2;

static int joint_above(const Character *character, int node)
{
    int above = character->skeleton.parent[node];
    while (above != NO_NODE && !character->body->nodes[above].is_joint)
        above = character->skeleton.parent[above];
    return above == NO_NODE ? node : above;
}

static Hand hand_as_bound(const Character *character, const Hand *hand)
{
    const BindPose *bind = &character->bind;
    Hand bound = *hand;
    bound.joints = memory_copy(hand->joints, (size_t)hand->joint_count, sizeof(Joint));
    FOR_EACH (Joint, joint, bound.joints, bound.joint_count)
        joint->origin_cm = bind_pose_point(bind, character->body, joint->node, joint->origin_cm);
    FOR_EACH (HandFinger, finger, bound.fingers, DIGIT_COUNT)
        if (finger->count > 0)
            finger->tip_cm = bind_pose_point(bind, character->body,
                                             hand->joints[finger->first + finger->count - 1].node,
                                             finger->tip_cm);
    Affine carry = bind_pose_carry(bind, character->body, hand->joints[0].node);
    Vec3 *axes[] = {&bound.forward, &bound.thumbward, &bound.palmward};
    for (size_t i = 0; i < COUNT_OF(axes); i++)
        *axes[i] = vec3_unit_or(affine_vector(&carry, *axes[i]), *axes[i]);
    return bound;
}

/* Where two hands are near each other, a point belongs to the nearer. */
static void paint_hand(Guide *guide, HandGuide *hand, const Surface *surface, bool may_join)
{
    guide_find_points(hand, surface);
    Blend *blends = NEW(Blend, hand->count);
    guide_paint_hand(hand, surface, may_join, blends);
    for (size_t i = 0; i < hand->count; i++) {
        uint32_t point = hand->points[i];
        const HandGuide *rival = guide->hand_of[point];
        Vec3 at_cm = surface->at_cm[point];
        if (rival && vec3_distance(at_cm, rival->hand.joints[0].origin_cm) <=
                         vec3_distance(at_cm, hand->hand.joints[0].origin_cm))
            continue;
        guide->hand_of[point] = guide->arm_of[point] = hand;
        guide->blends[point] = blends[i];
    }
    free(blends);
}

static bool lies_on_arm(const Surface *surface, const Hand *hand, uint32_t point)
{
    const Character *character = surface->character;
    int home = character->placements[surface_vertex(surface, point)].home;
    int joint = home == NO_NODE ? NO_JOINT : character->joint_of_node[home];
    return joint != NO_JOINT &&
           (joint == hand->arm.shoulder || joint == hand->arm.elbow || joint == hand->arm.forearm);
}

/* A flank may be nearest to an arm too, but does not go round it. A fold in the arm's skin does not
 * either, but lies amid skin that does. */
static bool is_arm_skin(const Surface *surface, const Hand *hand, uint32_t point)
{
    const Placement *placements = surface->character->placements;
    IndexList around = weld_neighbours(&surface->graph, point);
    size_t sheaths = 0;
    FOR_EACH (const uint32_t, next, around.items, around.count)
        sheaths += placements[surface_vertex(surface, *next)].is_sheath;
    return lies_on_arm(surface, hand, point) &&
           3 * sheaths >=
               (placements[surface_vertex(surface, point)].is_sheath ? 1 : 2) * around.count;
}

static void paint_arm(Guide *guide, const HandGuide *limb, const Surface *surface)
{
    const Character *character = surface->character;
    const Hand *hand = &limb->hand;
    if (hand->arm.shoulder == NO_JOINT || hand->arm.elbow == NO_JOINT)
        return;
    int shoulder = character->joints[hand->arm.shoulder].node;
    int elbow = character->joints[hand->arm.elbow].node;
    Span upper = {character->bind.world[shoulder].origin, character->bind.world[elbow].origin};
    Span lower = {upper.to_cm, hand->joints[0].origin_cm};
    Vec3 outward = vec3_unit_or(vec3_sub(upper.to_cm, upper.from_cm), hand->forward);
    Vec3 onward = vec3_unit_or(vec3_sub(lower.to_cm, lower.from_cm), outward);
    Vec3 bisector = vec3_unit_or(vec3_add(outward, onward), outward);
    for (uint32_t point = 0; point < surface->count; point++) {
        if (guide->arm_of[point] || !is_arm_skin(surface, hand, point))
            continue;
        Vec3 at_cm = surface->at_cm[point];
        double away_cm = fmax(fmin(span_distance_cm(upper, at_cm), span_distance_cm(lower, at_cm)),
                              0.1 * character->size);
        double in_forearm =
            joint_passed(vec3_dot(vec3_sub(at_cm, upper.to_cm), bisector), elbow_reach * away_cm);
        double in_arm =
            fmax(in_forearm, joint_passed(vec3_dot(vec3_sub(at_cm, upper.from_cm), outward),
                                          shoulder_reach * away_cm));
        double along = vec3_dot(vec3_sub(at_cm, lower.from_cm), onward) /
                       vec3_distance(lower.from_cm, lower.to_cm);
        double twisted = smoothstep(along);
        Blend *blend = &guide->blends[point];
        blend_add(blend, joint_above(character, shoulder), 1 - in_arm);
        blend_add(blend, shoulder, in_arm - in_forearm);
        blend_add(blend, elbow, in_forearm * (1 - twisted));
        blend_add(blend, limb->forearm, in_forearm * twisted);
        guide->arm_of[point] = limb;
    }
}

void guide_init(Guide *guide, const Surface *surface, bool may_join)
{
    const Character *character = surface->character;
    size_t count = character->hands.count;
    *guide = (Guide){NEW(Blend, surface->count),
                     false,
                     NEW(HandGuide, count),
                     count,
                     NEW(const HandGuide *, surface->count),
                     NEW(const HandGuide *, surface->count)};
    for (size_t i = 0; i < count; i++) {
        const Hand *hand = &character->hands.items[i];
        int wrist = hand->joints[0].node;
        guide->hands[i] = (HandGuide){hand_as_bound(character, hand),
                                      hand->lacks_wrist ? wrist : joint_above(character, wrist)};
        paint_hand(guide, &guide->hands[i], surface, may_join);
    }
    for (size_t i = 0; i < count; i++)
        paint_arm(guide, &guide->hands[i], surface);
}

void guide_free(Guide *guide)
{
    FOR_EACH (HandGuide, hand, guide->hands, guide->count) {
        free(hand->points);
        free(hand->hand.joints);
    }
    free(guide->blends);
    free(guide->hands);
    free((void *)guide->hand_of);
    free((void *)guide->arm_of);
}

/* The weight on each joint and all below it. Few joints lie above the nodes of two blends. */
typedef struct Carried {
    int joints[4 * BLEND_MAX], count;
    double weights[4 * BLEND_MAX];
} Carried;

static void carry(const Character *character, const Blend *blend, double sign, Carried *carried)
{
    for (int i = 0; i < blend->count; i++)
        for (int joint = character->joint_of_node[blend->nodes[i]]; joint != NO_JOINT;
             joint = character->joints[joint].parent) {
            int at = 0;
            while (at < carried->count && carried->joints[at] != joint)
                at++;
            if (at == (int)COUNT_OF(carried->joints))
                continue;
            carried->count += at == carried->count;
            carried->joints[at] = joint;
            carried->weights[at] += sign * blend->weights[i];
        }
}

double blends_gap_cm(const Surface *surface, uint32_t point, const Blend *a, const Blend *b)
{
    const Character *character = surface->character;
    Carried carried = {0};
    carry(character, a, 1, &carried);
    carry(character, b, -1, &carried);
    double most_cm = 0;
    for (int i = 0; i < carried.count; i++) {
        Vec3 joint_cm = character->bind.world[character->joints[carried.joints[i]].node].origin;
        most_cm = fmax(most_cm,
                       fabs(carried.weights[i]) * vec3_distance(surface->at_cm[point], joint_cm));
    }
    return most_cm;
}

double guide_gap_cm(const Guide *guide, const Surface *surface, uint32_t vertex)
{
    uint32_t point = surface->weld.group_of[vertex];
    Blend own = blend_of_vertex(surface->character->body, vertex);
    return guide_at(guide, point) ? blends_gap_cm(surface, point, &own, guide_at(guide, point)) : 0;
}

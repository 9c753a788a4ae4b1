/* Labels, then wrists and their fans of fingers, then each joint's role, then measures. */
#include <assert.h>

#include "base/memory.h"
#include "skin/character/hand_measure.h"
#include "skin/character/hand_siblings.h"
#include "skin/character/hand_wrists.h"

static bool hand_has(const Hand *hand, int node)
{
    for (int i = 0; i < hand->joint_count; i++)
        if (hand->joints[i].node == node)
            return true;
    return false;
}

static void add_joint(const HandSurvey *survey, Hand *hand, Joint joint)
{
    assert(hand->joint_count < HAND_MAX_JOINTS);
    joint.origin_cm = survey_at(survey, joint.node);
    hand->joints[hand->joint_count++] = joint;
}

/* Whether no name says so, but each finger ends in a bone that only marks its tip. */
static bool ends_in_bare_tips(const HandSurvey *survey, const Fan *fan)
{
    FOR_EACH (const FingerChain, chain, fan->chains, fan->count)
        if (chain->is_named || chain->count < 2 ||
            survey->bones[finger_chain_last(chain)].is_weighted)
            return false;
    return survey->bones[fan->wrist].weighted_count > fan->count;
}

/* Some rigs call the last phalanx a tip. */
static bool has_skin_ahead(const HandSurvey *survey, int node)
{
    static const double least_share = 0.25; /* of the bone before it */
    Vec3 at_cm = survey_at(survey, node);
    Vec3 before = vec3_sub(at_cm, survey_at(survey, survey_bone_above(survey, node, 1)));
    return vec3_dot(vec3_sub(survey_skin_middle_cm(survey, node), at_cm), before) >
           least_share * vec3_dot(before, before);
}

static bool is_tip(const HandSurvey *survey, const Fan *fan, const FingerChain *chain, int index)
{
    const Body *body = survey->body;
    int node = chain->nodes[index];
    return (survey_name(survey, node)->segment == SEGMENT_TIP && !has_skin_ahead(survey, node)) ||
           (body->joint_count > 0 && !body->nodes[node].is_joint && !chain->is_named) ||
           (index + 1 == chain->count && ends_in_bare_tips(survey, fan));
}

static int most_phalanges(const HandSurvey *survey, const FingerChain *chain)
{
    enum { COUNTS_FROM_ZERO = 1 };
    if (chain->digit != DIGIT_THUMB)
        return 3;
    if (chain->is_named)
        return survey_name(survey, chain->nodes[0])->place == COUNTS_FROM_ZERO ? 4 : 3;
    return chain->count > 4 && survey->bones[chain->nodes[3]].is_weighted ? 4 : 3;
}

static void add_finger(const HandSurvey *survey, const Fan *fan, const FingerChain *chain,
                       Hand *hand)
{
    Digit digit = chain->digit;
    bool thumb = digit == DIGIT_THUMB;
    int first = hand->joint_count, index = 0;
    if (!thumb && chain->palm != NO_NODE && !hand_has(hand, chain->palm))
        add_joint(survey, hand, (Joint){chain->palm, ROLE_METACARPAL, digit});
    if (!thumb && fan_starts_in_palm(survey, fan, chain))
        add_joint(survey, hand, (Joint){chain->nodes[index++], ROLE_METACARPAL, digit});
    for (int phalanx = 0; index < chain->count; phalanx++, index++) {
        JointRole role = thumb && !phalanx ? ROLE_THUMB_BASE : ROLE_PHALANX;
        if (phalanx == most_phalanges(survey, chain) || is_tip(survey, fan, chain, index))
            role = ROLE_TIP;
        add_joint(survey, hand, (Joint){chain->nodes[index], role, digit, phalanx});
        if (role == ROLE_TIP)
            break;
    }
    hand->fingers[digit] = (HandFinger){first, hand->joint_count - first};
    hand->finger_count++;
    assert(hand->fingers[digit].count <= FINGER_MAX_JOINTS);
}

static Hand hand_of_fan(const HandSurvey *survey, const Fan *fan)
{
    Hand hand = {.joints = NEW(Joint, HAND_MAX_JOINTS),
                 .lacks_wrist = fan->lacks_wrist,
                 .unread_finger = fan_unread_finger(survey, fan)};
    add_joint(survey, &hand, (Joint){fan->wrist, ROLE_WRIST, DIGIT_NONE});
    hand.joints[0].origin_cm = fan->wrist_cm;
    for (Digit digit = DIGIT_THUMB; digit < DIGIT_COUNT; digit++)
        if (fan_finger(fan, digit))
            add_finger(survey, fan, fan_finger(fan, digit), &hand);
    hand.joints = memory_resize(hand.joints, (size_t)hand.joint_count, sizeof(Joint));
    for (int i = 0; i < hand.joint_count && !hand.side; i++)
        hand.side = survey->labels[hand.joints[i].node].name.side;
    hand_measure(&hand, survey);
    return hand;
}

bool hands_have_side(const HandList *hands, HandSide side)
{
    for (size_t i = 0; i < hands->count; i++)
        if (hands->items[i].side == side)
            return true;
    return false;
}

static int compare_hands(const void *a, const void *b)
{
    const Hand *first = a, *second = b;
    return first->side != second->side ? (int)first->side - (int)second->side
                                       : first->joints[0].node - second->joints[0].node;
}

static bool is_whole(const HandSurvey *survey, const Hand *hand)
{
    return hand->finger_count > 0 && survey->bones[hand->joints[0].node].weighted_count > 0;
}

/* A control rig repeats a hand, and so may a bone that only has its name. Such a copy lacks the
 * fingers or the skin that another hand of its side and figure has. A metarig has no skin at all.
 */
static void drop_copies(const HandSurvey *survey, HandList *hands)
{
    unsigned *whole_sides = NEW(unsigned, survey->figure_count);
    bool has_skin = false;
    FOR_EACH (const Hand, hand, hands->items, hands->count) {
        const SurveyBone *wrist = &survey->bones[hand->joints[0].node];
        whole_sides[wrist->figure] |= (unsigned)is_whole(survey, hand) << hand->side;
        has_skin |= wrist->weighted_count > 0;
    }
    size_t kept = 0;
    FOR_EACH (Hand, hand, hands->items, hands->count) {
        int wrist = hand->joints[0].node;
        bool is_copy = whole_sides[survey->bones[wrist].figure] & 1U << hand->side ||
                       (has_skin && survey_figure(survey, wrist)->weighted_count == 0);
        if (is_copy && !is_whole(survey, hand) && survey->labels[wrist].source == LABEL_NAME)
            free(hand->joints);
        else
            hands->items[kept++] = *hand;
    }
    hands->count = kept;
    free(whole_sides);
}

static bool check_map_was_used(const HandSurvey *survey, const HandList *hands, Error *error)
{
    for (size_t node = 0; node < survey->body->node_count; node++) {
        const HandLabel *label = &survey->labels[node];
        bool used = label->source != LABEL_MAP;
        for (size_t i = 0; i < hands->count && !used; i++)
            used = hands->items[i].side == label->name.side && hand_has(&hands->items[i], node);
        if (!used)
            return error_set(error,
                             "%s: %s: '%s' does not continue its finger from the wrist; list each "
                             "finger's bones from parent to child",
                             hand_side_letter(label->name.side),
                             label->name.is_wrist ? "wrist" : digit_name(label->name.digit),
                             survey->body->nodes[node].name);
    }
    return true;
}

bool hands_find(const Body *body, const cJSON *map, Skeleton *skeleton, HandList *hands,
                Error *error)
{
    *hands = (HandList){0};
    HandLabel *labels = hand_labels_read(body, map, error);
    if (!labels)
        return error_at(error, HAND_MAP_ERROR);
    hand_siblings_chain(body, labels, skeleton);
    HandSurvey survey = hand_survey_of(body, skeleton, labels);
    size_t count;
    Fan *fans = hand_wrists_find(&survey, &count);
    FOR_EACH (const Fan, fan, fans, count)
        *APPEND(hands->items, hands->count) = hand_of_fan(&survey, fan);
    drop_copies(&survey, hands);
    if (hands->count > 1)
        qsort(hands->items, hands->count, sizeof(Hand), compare_hands);
    bool ok = check_map_was_used(&survey, hands, error) || error_at(error, HAND_MAP_ERROR);
    free(fans);
    hand_survey_free(&survey);
    free(labels);
    return ok;
}

void hands_free(HandList *hands)
{
    for (size_t i = 0; i < hands->count; i++)
        free(hands->items[i].joints);
    free(hands->items);
}

size_t hand_opposite(const HandList *hands, const Skeleton *skeleton, size_t hand,
                     const bool *ignored)
{
    bool *above = NEW(bool, skeleton->count);
    for (int node = hands->items[hand].joints[0].node; node != NO_NODE;
         node = skeleton->parent[node])
        above[node] = true;
    size_t opposite = NO_HAND, fewest_steps = SIZE_MAX;
    for (size_t other = 0; other < hands->count; other++) {
        if (hands->items[other].side == hands->items[hand].side || (ignored && ignored[other]))
            continue;
        size_t steps = 0;
        int node = hands->items[other].joints[0].node;
        for (; node != NO_NODE && !above[node]; node = skeleton->parent[node])
            steps++;
        steps += node == NO_NODE ? skeleton->count : 0;
        if (steps < fewest_steps) {
            fewest_steps = steps;
            opposite = other;
        }
    }
    free(above);
    return opposite;
}

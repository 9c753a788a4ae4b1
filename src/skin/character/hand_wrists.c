/* From the surest sign to the least: a label with fingers under it, chains that fan out as only a
 * hand's do, a label alone, and the end of an arm. */
#include "skin/character/hand_wrists.h"

#include "base/memory.h"
#include "skin/character/arm_name.h"

/* With its helpers and markers. A larger tree is more of the body than a hand. */
enum { HAND_MAX_BONES = 128 };

typedef struct Search {
    const HandSurvey *survey;
    Fan *fans;
    size_t count;
    bool *holds_hand; /* for each bone: a hand's wrist is at or below it */
    bool *is_in_hand; /* or above it */
    int *hand_counts; /* for each figure */
} Search;

/* How many hands the node's figure has so far. */
static int *hands_beside(const Search *search, int node)
{
    return &search->hand_counts[search->survey->bones[node].figure];
}

static void take(Search *search, const Fan *fan)
{
    const HandSurvey *survey = search->survey;
    *APPEND(search->fans, search->count) = *fan;
    ++*hands_beside(search, fan->wrist);
    for (int node = fan->wrist; node != NO_NODE && !search->holds_hand[node];
         node = survey->bones[node].above)
        search->holds_hand[node] = true;
    const SurveyBone *top = &survey->bones[fan->wrist];
    for (size_t i = top->place; i < top->place + (size_t)top->count; i++) {
        int node = survey->bones_in_order[i];
        if (search->is_in_hand[node])
            i += (size_t)survey->bones[node].count - 1;
        search->is_in_hand[node] = true;
    }
}

static bool is_free(const Search *search, int node)
{
    return !search->holds_hand[node] && !search->is_in_hand[node];
}

static int labelled_chains(const HandSurvey *survey, const Fan *fan)
{
    int count = 0;
    FOR_EACH (const FingerChain, chain, fan->chains, fan->count)
        count += chain->is_named || survey_name(survey, chain->nodes[0])->says_finger;
    return count;
}

static void take_labelled(Search *search)
{
    const HandSurvey *survey = search->survey;
    FOR_EACH (const int, node, survey->bones_in_order, survey->bone_count) {
        const HandLabel *label = &survey->labels[*node];
        if (!label->name.is_wrist)
            continue;
        Fan fan = fan_at(survey, *node);
        if (label->source != LABEL_NAME || labelled_chains(survey, &fan) > 0)
            take(search, &fan);
    }
}

/* Of all the bones that have skin: about 0.2 for a body's hand, and 0.4 for one of two arms. */
static double share_of_bones(const HandSurvey *survey, int node)
{
    return survey->bones[node].weighted_count /
           fmax(survey_figure(survey, node)->weighted_count, 1);
}

/* Its fingers lie side by side, ahead of a palm of about their own length. */
static bool has_row_of_fingers(const HandSurvey *survey, const Fan *fan)
{
    static const double widest_deg = 50, least_palms = 0.25, most_palms = 3.5;
    Vec3 ahead = {0}, heading = {0};
    FOR_EACH (const FingerChain, chain, fan->chains, fan->count) {
        if (chain->digit == DIGIT_THUMB)
            continue;
        ahead = vec3_add(ahead, vec3_sub(fan_knuckle_cm(survey, fan, chain), fan->wrist_cm));
        heading = vec3_add(heading, fan_heading(survey, fan, chain));
    }
    FOR_EACH (const FingerChain, chain, fan->chains, fan->count) {
        Vec3 palm = vec3_sub(fan_knuckle_cm(survey, fan, chain), fan->wrist_cm);
        double palms = finger_chain_length_cm(survey, chain) / vec3_length(palm);
        if (chain->digit != DIGIT_THUMB &&
            !(palms > least_palms && palms < most_palms &&
              degrees(vec3_angle_rad(palm, ahead)) < widest_deg &&
              degrees(vec3_angle_rad(fan_heading(survey, fan, chain), heading)) < widest_deg))
            return false;
    }
    return degrees(vec3_angle_rad(ahead, heading)) < 90;
}

/* A bat's fingers outreach its arm. */
static bool is_wing(const HandSurvey *survey, const Fan *fan)
{
    int top = survey_bone_above(survey, fan->wrist, 3);
    double arm_cm = vec3_distance(survey_at(survey, top), fan->wrist_cm);
    FOR_EACH (const FingerChain, chain, fan->chains, fan->count)
        if (finger_chain_length_cm(survey, chain) > arm_cm)
            return true;
    return false;
}

/* A hand's fingers are most of its bones, and its thumb has no twin. A trunk with two legs, or
 * a head with two ears, fails one or the other. */
static bool is_all_fingers(const HandSurvey *survey, const Fan *fan)
{
    static const double twin_share = 0.02;
    /* Two chains prove little: a neck and one of the arms make two. */
    double least_share = fan->count > 2 ? 0.6 : 0.85;
    const FingerChain *thumb = fan_finger(fan, DIGIT_THUMB);
    double thumb_cm = finger_chain_length_cm(survey, thumb);
    double root_cm =
        vec3_distance(survey_at(survey, fan->wrist), survey_at(survey, thumb->nodes[0]));
    int held = 1;
    FOR_EACH (const FingerChain, chain, fan->chains, fan->count) {
        Vec3 at_cm = survey_at(survey, chain->nodes[0]);
        double unlike_cm = fabs(finger_chain_length_cm(survey, chain) - thumb_cm) +
                           fabs(vec3_distance(survey_at(survey, fan->wrist), at_cm) - root_cm);
        if (chain != thumb && unlike_cm <= twin_share * (thumb_cm + root_cm))
            return false;
        held += chain->palm != NO_NODE;
        FOR_EACH (const int, node, chain->nodes, chain->count)
            held += survey->bones[*node].is_weighted;
    }
    return held >= least_share * survey->bones[fan->wrist].weighted_count;
}

static bool is_hand(const HandSurvey *survey, const Fan *fan)
{
    static const double no_trunk_share = 0.3;
    const SurveyBone *bone = &survey->bones[fan->wrist];
    const FingerChain *thumb = fan_finger(fan, DIGIT_THUMB);
    if (fan->count < 2)
        return false;
    int near = 0;
    FOR_EACH (const FingerChain, chain, fan->chains, fan->count)
        near += survey->bones[chain->palm == NO_NODE ? chain->nodes[0] : chain->palm].above ==
                fan->wrist;
    if (near < 2)
        return false;
    if (labelled_chains(survey, fan) >= 2)
        return (thumb && thumb->is_named) || has_row_of_fingers(survey, fan);
    bool has_skin = bone->weighted_count > 0 ||
                    (bone->above != NO_NODE && survey->bones[bone->above].is_weighted);
    if (!has_skin || !thumb || fan->count > DIGIT_COUNT + 1 || !has_row_of_fingers(survey, fan) ||
        !is_all_fingers(survey, fan))
        return false;
    return share_of_bones(survey, fan->wrist) > no_trunk_share ||
           (fan->count > 2 && !survey_is_foot(survey, fan->wrist) && !is_wing(survey, fan));
}

static bool may_be_wrist(const Search *search, int node)
{
    const HandSurvey *survey = search->survey;
    if (node == NO_NODE || !is_free(search, node))
        return false;
    const SurveyBone *bone = &survey->bones[node];
    const BoneName *name = survey_name(survey, node);
    return (survey->body->nodes[node].is_joint || name->is_wrist) && name->digit == DIGIT_NONE &&
           !name->is_foreign && bone->count <= HAND_MAX_BONES && bone->first_child != NO_NODE &&
           survey->bones[bone->first_child].next_sibling != NO_NODE;
}

/* Then fingers that hang from the forearm have the wrong parent. */
static bool has_named_wrist(const HandSurvey *survey, int forearm)
{
    FOR_EACH_CHILD (child, survey, forearm)
        if (survey_name(survey, child)->is_wrist && survey->bones[child].vertex_count > 0)
            return true;
    return false;
}

static void take_fans(Search *search)
{
    const HandSurvey *survey = search->survey;
    for (size_t i = survey->bone_count; i-- > 0;) {
        int node = survey->bones_in_order[i], above = survey->bones[node].above;
        if (!may_be_wrist(search, node))
            continue;
        Fan fan = fan_at(survey, node);
        if (!is_hand(survey, &fan) || (fan.lacks_wrist && has_named_wrist(survey, node)))
            continue;
        /* A palm bone may carry some of the fingers. */
        if (!fan_finger(&fan, DIGIT_THUMB) && may_be_wrist(search, above)) {
            Fan wider = fan_at(survey, above);
            if (wider.count > fan.count && !wider.lacks_wrist && is_hand(survey, &wider))
                continue;
        }
        take(search, &fan);
    }
}

/* Of "wrist" and "hand" in a row, the first is the end of the forearm. */
static bool yields_to_child(const HandSurvey *survey, int node)
{
    int next = survey->bones[node].onward;
    return next != NO_NODE && survey_name(survey, next)->is_wrist &&
           survey->bones[next].vertex_count > 0;
}

/* A wrist with no weight still ends a skinned arm. */
static bool is_on_skin(const HandSurvey *survey, int node)
{
    const SurveyBone *bone = &survey->bones[node];
    return bone->weighted_count > 0 ||
           (bone->is_skinned && survey->bones[bone->above].onward == node &&
            arm_part_named(survey->body->nodes[bone->above].name) == PART_FOREARM);
}

/* An animal's foreleg may be named as a hand, and so may a control. */
static void take_bare_labels(Search *search)
{
    const HandSurvey *survey = search->survey;
    FOR_EACH (const int, node, survey->bones_in_order, survey->bone_count) {
        const SurveyBone *bone = &survey->bones[*node];
        if (!survey_name(survey, *node)->is_wrist || !is_free(search, *node) ||
            !is_on_skin(survey, *node) || bone->count > HAND_MAX_BONES ||
            yields_to_child(survey, *node) ||
            (!*hands_beside(search, *node) && survey_is_foot(survey, *node)))
            continue;
        Fan fan = fan_at(survey, *node);
        take(search, &fan);
    }
}

static void take_ends_of_arms(Search *search)
{
    size_t count;
    Fan *ends = hand_limbs_find(search->survey, &count);
    for (size_t i = 0; i < count; i += 2) {
        bool is_new[2] = {is_free(search, ends[i].wrist), is_free(search, ends[i + 1].wrist)};
        int known = *hands_beside(search, ends[i].wrist);
        for (size_t j = 0; j < 2 && known + is_new[0] + is_new[1] == 2; j++)
            if (is_new[j])
                take(search, &ends[i + j]);
    }
    free(ends);
}

Fan *hand_wrists_find(HandSurvey *survey, size_t *count)
{
    Search search = {survey, .holds_hand = NEW(bool, survey->skeleton->count),
                     .is_in_hand = NEW(bool, survey->skeleton->count),
                     .hand_counts = NEW(int, survey->figure_count)};
    take_labelled(&search);
    take_fans(&search);
    take_bare_labels(&search);
    take_ends_of_arms(&search);
    hand_orphans_adopt(survey, search.fans, search.count);
    free(search.holds_hand);
    free(search.is_in_hand);
    free(search.hand_counts);
    *count = search.count;
    return search.fans;
}

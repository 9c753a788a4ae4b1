/* A finger with the wrong parent is still part of its hand, so it is turned with it, and the fault
 * is named. Its name says that it is a finger, or else the other hand has one more. */
#include "base/memory.h"
#include "skin/character/hand_wrists.h"

typedef struct Adoption {
    HandSurvey *survey;
    Fan *fans;
    size_t count;
    bool *is_taken;    /* for each node */
    int *most_fingers; /* on a hand of each figure */
} Adoption;

static void mark_fan(const Adoption *adoption, const Fan *fan)
{
    int *most = &adoption->most_fingers[adoption->survey->bones[fan->wrist].figure];
    *most = fan->count > *most ? fan->count : *most;
    adoption->is_taken[fan->wrist] = true;
    FOR_EACH (const FingerChain, chain, fan->chains, fan->count) {
        if (chain->palm != NO_NODE)
            adoption->is_taken[chain->palm] = true;
        FOR_EACH (const int, node, chain->nodes, chain->count)
            adoption->is_taken[*node] = true;
    }
}

/* Of the node's figure, at rest. */
static Fan *nearest_fan(const Adoption *adoption, int node)
{
    const HandSurvey *survey = adoption->survey;
    const Affine *world = survey->body->rest_world;
    Fan *nearest = NULL;
    double least_cm = INFINITY;
    FOR_EACH (Fan, fan, adoption->fans, adoption->count) {
        const SurveyBone *wrist = &survey->bones[fan->wrist];
        double cm = vec3_distance(world[fan->wrist].origin, world[node].origin);
        if (cm < least_cm && wrist->weighted_count > 0 &&
            wrist->figure == survey->bones[node].figure)
            least_cm = cm, nearest = fan;
    }
    return nearest;
}

/* Whether the rest of a finger goes on from where the hand's part of it ends. */
static bool continues(const HandSurvey *survey, const Fan *fan, const FingerChain *start,
                      const FingerChain *rest)
{
    int last = finger_chain_last(start);
    Vec3 rest_cm = survey_at(survey, rest->nodes[0]);
    int place = survey_name(survey, rest->nodes[0])->place;
    /* A second finger with the same name starts beside the first, and counts from the start. */
    bool is_beyond = (!place || place > survey_name(survey, last)->place) &&
                     vec3_distance(rest_cm, survey_at(survey, last)) <=
                         vec3_distance(rest_cm, survey_at(survey, start->nodes[0]));
    return is_beyond && start->count + rest->count <= FINGER_MAX_JOINTS &&
           survey->bones[last].weighted_count == survey->bones[last].is_weighted &&
           !survey_is_under(survey, rest->nodes[0], start->nodes[0]) &&
           !survey_is_under(survey, start->nodes[0], rest->nodes[0]) &&
           !survey_are_stacked(survey, last, rest->nodes[0]) && fan_fits(survey, fan, rest);
}

/* A tail, a spine or a skirt may have a "middle" too. */
static bool lies_in_hand(const HandSurvey *survey, const Fan *fan, const FingerChain *chain)
{
    Vec3 palm_cm = vec3_sub(survey_at(survey, chain->nodes[0]), fan->wrist_cm);
    Vec3 forearm_cm = fan_forearm_cm(survey, fan);
    if (fan->count > 0)
        return fan_fits(survey, fan, chain);
    return vec3_length(palm_cm) < vec3_length(forearm_cm) &&
           vec3_angle_rad(palm_cm, forearm_cm) < radians(60);
}

static bool adopt_labelled(const HandSurvey *survey, Fan *fan, int node)
{
    FingerChain chain = finger_chain_labelled(survey, survey->bones[node].above, node);
    const FingerChain *taken = fan_finger(fan, chain.digit);
    if (taken && taken->is_named) {
        FingerChain *start = &fan->chains[taken - fan->chains];
        if (!continues(survey, fan, start, &chain))
            return false;
        FOR_EACH (const int, bone, chain.nodes, chain.count)
            start->nodes[start->count++] = *bone;
        return true;
    }
    if (fan->count == FAN_MAX_CHAINS || chain.count < 2 || !lies_in_hand(survey, fan, &chain))
        return false;
    fan->chains[fan->count++] = chain;
    fan_tell_digits(survey, fan);
    return true;
}

/* Moves the bone, those below it and their skin, in the survey's bind pose. */
static void move_bones(HandSurvey *survey, int top, Affine by)
{
    const SurveyBone *bones = survey->bones;
    if (survey->pose.vertices_cm == survey->body->rest_cm)
        return;
    FOR_EACH (const int, node, survey->bones_in_order + bones[top].place, bones[top].count) {
        survey->pose.world[*node] = affine_mul(&by, &survey->pose.world[*node]);
        FOR_EACH (const uint32_t, vertex, survey->vertices + bones[*node].first_vertex,
                  bones[*node].vertex_count)
            survey->pose.vertices_cm[*vertex] =
                affine_point(&by, survey->pose.vertices_cm[*vertex]);
    }
}

/* Whether the bone is much further from its parent than from that other. */
static bool is_stranded(const HandSurvey *survey, int node, int other)
{
    const Affine *world = survey->body->rest_world;
    int above = survey->bones[node].above;
    return above == NO_NODE || vec3_distance(world[node].origin, world[above].origin) >
                                   2 * vec3_distance(world[node].origin, world[other].origin);
}

static bool may_be_orphan(const HandSurvey *survey, int node)
{
    const HandLabel *label = &survey->labels[node];
    const SurveyBone *bone = &survey->bones[node];
    if (bone->weighted_count == 0 || bone->count > FINGER_MAX_BONES || label->source == LABEL_MAP ||
        label->name.is_foreign || label->name.is_helper)
        return false;
    return label->name.digit != DIGIT_NONE ||
           (bone->onward != NO_NODE && is_stranded(survey, node, bone->onward));
}

static void offer(const Adoption *adoption, int node)
{
    HandSurvey *survey = adoption->survey;
    Fan *fan = nearest_fan(adoption, node);
    if (!fan || survey_is_under(survey, fan->wrist, node))
        return;
    const BoneName *name = survey_name(survey, node);
    bool is_labelled = name->digit != DIGIT_NONE;
    /* The rest of a finger that no hand took stays with it. */
    int above = survey->bones[node].above;
    if (is_labelled && fan_finger(fan, name->digit) && above != NO_NODE &&
        !adoption->is_taken[above] && survey->bones[above].is_weighted &&
        survey_name(survey, above)->digit == name->digit)
        return;
    bool is_missed =
        name->says_finger || fan->count < adoption->most_fingers[survey->bones[node].figure];
    if (!is_labelled && !(is_missed && is_stranded(survey, node, fan->wrist)))
        return;
    /* An orphan stays behind when a saved pose is undone, so it is first brought along. */
    Affine own = bind_pose_carry(&survey->pose, survey->body, node), back = affine_inverse(&own);
    Affine wrists = bind_pose_carry(&survey->pose, survey->body, fan->wrist);
    Affine along = affine_mul(&wrists, &back);
    move_bones(survey, node, along);
    if (is_labelled ? adopt_labelled(survey, fan, node) : fan_adopt_shaped(survey, fan, node))
        mark_fan(adoption, fan);
    else
        move_bones(survey, node, affine_inverse(&along));
}

void hand_orphans_adopt(HandSurvey *survey, Fan *fans, size_t count)
{
    enum { MOST_OFFERS = 1024 }; /* each is held against every hand */
    Adoption adoption = {survey, fans, count, NEW(bool, survey->skeleton->count),
                         NEW(int, survey->figure_count)};
    FOR_EACH (const Fan, fan, fans, count)
        mark_fan(&adoption, fan);
    int offers = 0;
    FOR_EACH (const int, node, survey->bones_in_order, survey->bone_count)
        if (!adoption.is_taken[*node] && may_be_orphan(survey, *node) && offers++ < MOST_OFFERS)
            offer(&adoption, *node);
    free(adoption.is_taken);
    free(adoption.most_fingers);
}

#include "skin/character/hand_fan.h"

#include "base/memory.h"
#include "skin/character/arm_name.h"

Vec3 fan_forearm_cm(const HandSurvey *survey, const Fan *fan)
{
    int elbow = survey_bone_above(survey, fan->wrist, !fan->lacks_wrist);
    return vec3_sub(fan->wrist_cm, survey_at(survey, elbow));
}

const FingerChain *fan_finger(const Fan *fan, Digit digit)
{
    FOR_EACH (const FingerChain, chain, fan->chains, fan->count)
        if (chain->digit == digit)
            return chain;
    return NULL;
}

/* One that lies many times further away has come from another hand. */
static bool is_better_finger(const HandSurvey *survey, const Fan *fan, int node, int other)
{
    static const double far_ratio = 3;
    if (other == NO_NODE)
        return true;
    const Affine *world = survey->body->rest_world;
    double ratio = vec3_distance(world[fan->wrist].origin, world[node].origin) /
                   vec3_distance(world[fan->wrist].origin, world[other].origin);
    bool are_rivals = survey->bones[node].is_weighted && survey->bones[other].is_weighted &&
                      survey_name(survey, node)->place == survey_name(survey, other)->place &&
                      survey->bones[node].finger_next != NO_NODE &&
                      !survey_is_under(survey, node, other);
    if (are_rivals && (ratio > far_ratio || ratio < 1 / far_ratio))
        return ratio < 1;
    return survey->bones[node].finger_score > survey->bones[other].finger_score;
}

static void gather_labelled(const HandSurvey *survey, Fan *fan)
{
    int best[DIGIT_COUNT] = {NO_NODE, NO_NODE, NO_NODE, NO_NODE, NO_NODE};
    const SurveyBone *bones = survey->bones, *top = &bones[fan->wrist];
    for (size_t i = top->place + 1; i < top->place + (size_t)top->count; i++) {
        int node = survey->bones_in_order[i];
        Digit digit = survey_name(survey, node)->digit;
        if (fan_ends_at(survey, fan, node))
            i += (size_t)bones[node].count - 1;
        else if (digit != DIGIT_NONE && is_better_finger(survey, fan, node, best[digit]))
            best[digit] = node;
    }
    for (Digit digit = DIGIT_THUMB; digit < DIGIT_COUNT; digit++) {
        if (best[digit] == NO_NODE || survey_name(survey, best[digit])->segment == SEGMENT_TIP)
            continue;
        FingerChain *chain = &fan->chains[fan->count++];
        *chain = finger_chain_labelled(survey, fan->wrist, best[digit]);
        /* Rigify's palm bones do not name their finger. */
        int above = bones[chain->nodes[0]].above;
        if (above != fan->wrist && survey_name(survey, above)->segment == SEGMENT_METACARPAL &&
            survey_name(survey, above)->digit == DIGIT_NONE)
            chain->palm = above;
    }
}

/* A hand's first joints lie within a finger's length of its wrist, and a forearm's far beyond. */
static bool is_forearm(const HandSurvey *survey, const Fan *fan, double nearest_cm,
                       double finger_cm)
{
    const HandLabel *label = &survey->labels[fan->wrist];
    if (label->name.is_wrist && label->source == LABEL_VRM)
        return false;
    if (arm_part_named(survey->body->nodes[fan->wrist].name) == PART_FOREARM)
        return nearest_cm > 0.3 * finger_cm;
    double above_cm = vec3_distance(survey_at(survey, fan->wrist),
                                    survey_at(survey, survey_bone_above(survey, fan->wrist, 1)));
    return !label->name.is_wrist && above_cm > 0 && nearest_cm > 0.6 * above_cm &&
           nearest_cm > (fan->count > 1 ? 0.7 : 1.4) * finger_cm;
}

/* With no joint for it, the wrist is where the first chain starts, and leaves room for a palm. */
static void place_wrist(const HandSurvey *survey, Fan *fan)
{
    Vec3 node_cm = fan->wrist_cm = survey_at(survey, fan->wrist), along = {0};
    double nearest_cm = INFINITY, finger_cm = 0;
    FOR_EACH (const FingerChain, chain, fan->chains, fan->count)
        along = vec3_add(along, vec3_sub(survey_at(survey, chain->nodes[0]), node_cm));
    along = vec3_unit_or(along, vec3(1, 0, 0));
    FOR_EACH (const FingerChain, chain, fan->chains, fan->count) {
        int first = chain->palm == NO_NODE ? chain->nodes[0] : chain->palm;
        nearest_cm = fmin(nearest_cm, vec3_dot(vec3_sub(survey_at(survey, first), node_cm), along));
        finger_cm = fmax(finger_cm, finger_chain_length_cm(survey, chain));
    }
    fan->lacks_wrist = fan->count > 0 && is_forearm(survey, fan, nearest_cm, finger_cm);
    if (!fan->lacks_wrist)
        return;
    fan->wrist_cm = vec3_add_scaled(node_cm, along, nearest_cm);
    double knuckles_cm = 0;
    FOR_EACH (const FingerChain, chain, fan->chains, fan->count)
        knuckles_cm = fmax(knuckles_cm,
                           vec3_dot(vec3_sub(fan_knuckle_cm(survey, fan, chain), node_cm), along));
    if (knuckles_cm - nearest_cm < 0.25 * finger_cm)
        fan->wrist_cm =
            vec3_add_scaled(node_cm, along, fmax(nearest_cm / 2, knuckles_cm - finger_cm));
}

Fan fan_at(const HandSurvey *survey, int wrist)
{
    Fan fan = {wrist};
    gather_labelled(survey, &fan);
    fan_gather_shaped(survey, &fan);
    place_wrist(survey, &fan);
    fan_tell_digits(survey, &fan);
    return fan;
}

/* A finger with the wrong parent is still part of its hand, so it is turned with it, and the fault
 * is named. Its label says which finger it is, or else its skin says which hand it grows from. */
#include "base/memory.h"
#include "skin/character/hand_wrists.h"

typedef struct Adoption {
    HandSurvey *survey;
    Fan *fans;
    size_t count;
    Fan **fan_of; /* for each node: the hand of which it is the wrist or a finger's bone */
} Adoption;

static void mark_fan(const Adoption *adoption, Fan *fan)
{
    adoption->fan_of[fan->wrist] = fan;
    FOR_EACH (const FingerChain, chain, fan->chains, fan->count) {
        if (chain->palm != NO_NODE)
            adoption->fan_of[chain->palm] = fan;
        FOR_EACH (const int, node, chain->nodes, chain->count)
            adoption->fan_of[*node] = fan;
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

/* A hand to which some of the skin of the bone, or of those below it, is also bound; or NULL. */
static Fan *fan_sharing_skin(const Adoption *adoption, int top)
{
    static const double least_weight = 0.05;
    const HandSurvey *survey = adoption->survey;
    const SurveyBone *bones = survey->bones;
    FOR_EACH (const int, node, survey->bones_in_order + bones[top].place, bones[top].count) {
        FOR_EACH (const uint32_t, vertex, survey->vertices + bones[*node].first_vertex,
                  bones[*node].vertex_count) {
            InfluenceList list = body_influences(survey->body, *vertex);
            FOR_EACH (const Influence, influence, list.items, list.count)
                if (adoption->fan_of[influence->node] && influence->weight > least_weight)
                    return adoption->fan_of[influence->node];
        }
    }
    return NULL;
}

/* Whether the rest of a finger goes on from where the hand's part of it ends. */
static bool continues(const HandSurvey *survey, const Fan *fan, const FingerChain *start,
                      const FingerChain *rest)
{
    int last = start->nodes[start->count - 1];
    Vec3 last_cm = survey_at(survey, last), next_cm = survey_at(survey, rest->nodes[0]);
    return start->count + rest->count <= FINGER_MAX_JOINTS &&
           survey->bones[last].weighted_count == survey->bones[last].is_weighted &&
           !survey_is_under(survey, rest->nodes[0], start->nodes[0]) &&
           vec3_distance(last_cm, next_cm) > 0 && fan_fits(survey, fan, rest);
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

/* An orphan stays behind when a saved pose is undone, so it is first brought along. */
static void offer(const Adoption *adoption, Fan *fan, int node)
{
    HandSurvey *survey = adoption->survey;
    if (!fan || survey_is_under(survey, fan->wrist, node))
        return;
    bool is_labelled = survey_name(survey, node)->digit != DIGIT_NONE;
    if (!is_labelled && survey_is_under(survey, node, fan->wrist))
        return;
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
    enum { MOST_LABELLED = 256 }; /* each is held against every hand */
    Adoption adoption = {survey, fans, count, NEW(Fan *, survey->skeleton->count)};
    FOR_EACH (Fan, fan, fans, count)
        mark_fan(&adoption, fan);
    int labelled = 0;
    FOR_EACH (const int, node, survey->bones_in_order, survey->bone_count) {
        const HandLabel *label = &survey->labels[*node];
        const SurveyBone *bone = &survey->bones[*node];
        if (adoption.fan_of[*node] || bone->weighted_count == 0 || bone->count > FINGER_MAX_BONES ||
            bone->depth > FINGER_MAX_DEPTH || label->source == LABEL_MAP ||
            label->name.is_foreign || label->name.is_helper)
            continue;
        if (label->name.digit == DIGIT_NONE && !label->name.says_finger)
            offer(&adoption, fan_sharing_skin(&adoption, *node), *node);
        else if (labelled++ < MOST_LABELLED)
            offer(&adoption, nearest_fan(&adoption, *node), *node);
    }
    free((void *)adoption.fan_of);
}

/* A finger with the wrong parent is still part of its hand, so it is turned with it, and the fault
 * is named. Its label says which finger it is, or else its skin says which hand it grows from. */
#include "base/memory.h"
#include "skin/character/hand_wrists.h"

typedef struct Adoption {
    const HandSurvey *survey;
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

/* Of the node's figure. */
static Fan *nearest_fan(const Adoption *adoption, int node)
{
    const HandSurvey *survey = adoption->survey;
    Fan *nearest = NULL;
    double least_cm = INFINITY;
    FOR_EACH (Fan, fan, adoption->fans, adoption->count) {
        double cm = vec3_distance(fan->wrist_cm, survey_at(survey, node));
        if (cm < least_cm && survey->bones[fan->wrist].weighted_count > 0 &&
            survey->bones[fan->wrist].figure == survey->bones[node].figure)
            least_cm = cm, nearest = fan;
    }
    return nearest;
}

/* A hand to which some of the bone's skin is also bound, or NULL. */
static Fan *fan_sharing_skin(const Adoption *adoption, int node)
{
    const HandSurvey *survey = adoption->survey;
    const SurveyBone *bone = &survey->bones[node];
    FOR_EACH (const uint32_t, vertex, survey->vertices + bone->first_vertex, bone->vertex_count) {
        InfluenceList list = body_influences(survey->body, *vertex);
        FOR_EACH (const Influence, influence, list.items, list.count)
            if (adoption->fan_of[influence->node] && influence->weight > 0.1)
                return adoption->fan_of[influence->node];
    }
    return NULL;
}

/* Whether the rest of a finger goes on from where the hand's part of it ends. */
static bool continues(const HandSurvey *survey, const Fan *fan, const FingerChain *start,
                      const FingerChain *rest)
{
    int last = start->nodes[start->count - 1];
    double last_cm = vec3_distance(fan->wrist_cm, survey_at(survey, last));
    Vec3 next_cm = survey_at(survey, rest->nodes[0]);
    return start->is_named && start->count + rest->count <= FINGER_MAX_JOINTS &&
           !survey_is_under(survey, rest->nodes[0], start->nodes[0]) &&
           survey->bones[last].first_child == NO_NODE && start->count < 4 &&
           vec3_distance(fan->wrist_cm, next_cm) > last_cm &&
           vec3_distance(survey_at(survey, last), next_cm) < 2 * last_cm;
}

/* A tail, a spine or a skirt may have a "middle" too. */
static bool lies_in_hand(const HandSurvey *survey, const Fan *fan, const FingerChain *chain)
{
    /* Of the finger's length, which is about that of the palm. */
    static const double farthest_lengths = 3;
    Vec3 palm_cm = vec3_sub(survey_at(survey, chain->nodes[0]), fan->wrist_cm);
    Vec3 forearm_cm = fan_forearm_cm(survey, fan);
    bool is_ahead = vec3_length(palm_cm) < vec3_length(forearm_cm) &&
                    vec3_angle_rad(palm_cm, forearm_cm) < radians(60);
    return fan->count == 0 ? is_ahead && chain->count > 1
                           : fan_fits(survey, fan, chain) &&
                                 vec3_length(palm_cm) <
                                     farthest_lengths * finger_chain_length_cm(survey, chain);
}

static void adopt_labelled(const Adoption *adoption, int node)
{
    const HandSurvey *survey = adoption->survey;
    Fan *fan = nearest_fan(adoption, node);
    if (!fan || survey_is_under(survey, fan->wrist, node))
        return;
    FingerChain chain = finger_chain_labelled(survey, survey->bones[node].above, node);
    const FingerChain *taken = fan_finger(fan, chain.digit);
    if (taken && continues(survey, fan, taken, &chain)) {
        FingerChain *start = &fan->chains[taken - fan->chains];
        FOR_EACH (const int, bone, chain.nodes, chain.count)
            start->nodes[start->count++] = *bone;
    } else if (!(taken && taken->is_named) && fan->count < FAN_MAX_CHAINS &&
               lies_in_hand(survey, fan, &chain)) {
        fan->chains[fan->count++] = chain;
        fan_tell_digits(survey, fan);
    }
    mark_fan(adoption, fan);
}

static void adopt_shaped(const Adoption *adoption, int node)
{
    const HandSurvey *survey = adoption->survey;
    Fan *fan = fan_sharing_skin(adoption, node);
    if (fan && !survey_is_under(survey, node, fan->wrist) &&
        !survey_is_under(survey, fan->wrist, node) && fan_adopt_shaped(survey, fan, node))
        mark_fan(adoption, fan);
}

void hand_orphans_adopt(const HandSurvey *survey, Fan *fans, size_t count)
{
    enum { MOST_LABELLED = 256 }; /* each is held against every hand */
    Adoption adoption = {survey, fans, count, NEW(Fan *, survey->skeleton->count)};
    FOR_EACH (Fan, fan, fans, count)
        mark_fan(&adoption, fan);
    int labelled = 0;
    FOR_EACH (const int, node, survey->bones_in_order, survey->bone_count) {
        const HandLabel *label = &survey->labels[*node];
        if (adoption.fan_of[*node] || !survey->bones[*node].is_weighted ||
            label->source == LABEL_MAP || label->name.is_foreign || label->name.is_helper)
            continue;
        if (label->name.digit == DIGIT_NONE)
            adopt_shaped(&adoption, *node);
        else if (labelled++ < MOST_LABELLED)
            adopt_labelled(&adoption, *node);
    }
    free((void *)adoption.fan_of);
}

/* Labels say which finger a bone belongs to, and the hierarchy gives its order, so no convention's
 * numbering has to be known. */
#include "skin/character/hand_chain.h"

#include "base/memory.h"

double finger_chain_length_cm(const HandSurvey *survey, const FingerChain *chain)
{
    double length_cm = 0;
    for (int i = 1; i < chain->count; i++)
        length_cm += vec3_distance(survey_at(survey, chain->nodes[i - 1]),
                                   survey_at(survey, chain->nodes[i]));
    return length_cm;
}

static bool is_bare_control(const HandSurvey *survey, int node)
{
    return !survey->bones[node].is_weighted && survey->labels[node].source == LABEL_NAME;
}

/* A control rig stacks its controls on each joint. They are one joint: the one that has skin. */
static void append_bone(const HandSurvey *survey, FingerChain *chain, int node)
{
    int last = chain->count > 0 ? finger_chain_last(chain) : NO_NODE;
    if (last != NO_NODE && survey->body->joint_count > 0 &&
        survey_are_stacked(survey, node, last)) {
        if (is_bare_control(survey, node))
            return;
        chain->count -= is_bare_control(survey, last) &&
                        survey->bones[last].weighted_count == survey->bones[node].weighted_count;
    }
    chain->nodes[chain->count++] = node;
}

/* Goes on through unlabelled bones, until the chain has `most`. */
static void extend_chain(const HandSurvey *survey, FingerChain *chain, int most)
{
    for (int node = survey->bones[finger_chain_last(chain)].onward;
         node != NO_NODE && chain->count < most && chain->count < FINGER_MAX_JOINTS;
         node = survey->bones[node].onward) {
        const BoneName *name = survey_name(survey, node);
        if (survey_name(survey, finger_chain_last(chain))->segment == SEGMENT_TIP ||
            name->digit != DIGIT_NONE || name->is_wrist || name->is_foreign ||
            (name->is_helper && !survey_name(survey, chain->nodes[0])->is_helper))
            return;
        /* Without a skin, only a name tells a phalanx from a part that is fixed to one. */
        if (survey->body->joint_count == 0 && !name->says_finger)
            return;
        append_bone(survey, chain, node);
    }
}

FingerChain finger_chain_from(const HandSurvey *survey, int node)
{
    FingerChain chain = {{node}, 1, NO_NODE, DIGIT_NONE};
    extend_chain(survey, &chain, FINGER_MAX_JOINTS);
    return chain;
}

/* Whether it is a phalanx that only lacks the name, as the bone below it has. */
static bool is_unnamed_link(const HandSurvey *survey, int node)
{
    const SurveyBone *bone = &survey->bones[node];
    const BoneName *name = survey_name(survey, node);
    return name->digit == DIGIT_NONE && !name->is_wrist && !name->is_helper && bone->is_weighted &&
           bone->weighted_count == 1 + survey->bones[bone->onward].weighted_count &&
           survey_bone_above(survey, bone->onward, 1) == node;
}

/* Those that move skin of their own. */
static int phalanges_of(const HandSurvey *survey, const FingerChain *chain)
{
    int count = 0;
    FOR_EACH (const int, node, chain->nodes, chain->count) {
        Segment segment = survey_name(survey, *node)->segment;
        count += segment != SEGMENT_TIP &&
                 (segment != SEGMENT_METACARPAL || chain->digit == DIGIT_THUMB) &&
                 (survey->bones[*node].vertex_count > 0 || survey->bones[*node].weighted_count > 1);
    }
    return count;
}

static void insert_bone(FingerChain *chain, int place, int node)
{
    for (int i = chain->count++; i > place; i--)
        chain->nodes[i] = chain->nodes[i - 1];
    chain->nodes[place] = node;
}

FingerChain finger_chain_labelled(const HandSurvey *survey, int wrist, int node)
{
    enum { PHALANGES = 3 };
    const SurveyBone *bones = survey->bones;
    FingerChain chain = {.palm = NO_NODE, survey_name(survey, node)->digit, true};
    for (; node != NO_NODE && chain.count < FINGER_MAX_JOINTS; node = bones[node].finger_next)
        append_bone(survey, &chain, node);
    if (bones[finger_chain_last(&chain)].weighted_count >
        bones[finger_chain_last(&chain)].is_weighted)
        extend_chain(survey, &chain, chain.count + PHALANGES - phalanges_of(survey, &chain));
    for (int i = chain.count - 1;
         i >= 0 && chain.count < FINGER_MAX_JOINTS && phalanges_of(survey, &chain) < PHALANGES;
         i--) {
        int above = bones[chain.nodes[i]].above;
        if (above == (i > 0 ? chain.nodes[i - 1] : wrist) || above == NO_NODE ||
            !is_unnamed_link(survey, above) ||
            (survey_name(survey, above)->segment == SEGMENT_METACARPAL &&
             chain.digit != DIGIT_THUMB))
            continue;
        insert_bone(&chain, i++, above);
    }
    return chain;
}

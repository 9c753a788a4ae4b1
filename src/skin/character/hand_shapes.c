/* A chain that no label names is a finger if it lies and is skinned as one. */
#include "base/memory.h"
#include "skin/character/hand_fan.h"

static bool holds_chain(const HandSurvey *survey, const Fan *fan, int node)
{
    FOR_EACH (const FingerChain, chain, fan->chains, fan->count)
        if (survey_is_under(survey, chain->nodes[0], node))
            return true;
    return false;
}

static bool is_in_chain(const HandSurvey *survey, const Fan *fan, int node)
{
    FOR_EACH (const FingerChain, chain, fan->chains, fan->count)
        if (survey_is_under(survey, node, chain->nodes[0]))
            return true;
    return false;
}

/* Whether several chains start from it. */
static bool forks(const HandSurvey *survey, int node)
{
    int chains = 0;
    FOR_EACH_CHILD (child, survey, node) {
        const SurveyBone *bone = &survey->bones[child];
        chains += !survey_name(survey, child)->is_helper &&
                  (survey->bones[node].weighted_count ? bone->weighted_count : bone->depth) >= 2;
    }
    return chains >= 2;
}

typedef struct Candidates {
    FingerChain chains[2 * FAN_MAX_CHAINS];
    int count;
} Candidates;

static void offer_chain(const HandSurvey *survey, const Fan *fan, int node, Candidates *found)
{
    const SurveyBone *bone = &survey->bones[node];
    const BoneName *name = survey_name(survey, node);
    bool is_bare = survey->body->joint_count > 0 && !survey->body->nodes[node].is_joint;
    bool is_shown = name->says_finger || bone->weighted_count > 0 ||
                    (survey->body->joint_count > 0 && bone->depth >= 2 && !name->is_helper);
    if (is_bare || !is_shown || name->is_foreign || name->segment == SEGMENT_TIP ||
        bone->depth > FINGER_MAX_DEPTH || bone->count > FINGER_MAX_BONES ||
        found->count == (int)COUNT_OF(found->chains))
        return;
    FingerChain *chain = &found->chains[found->count++];
    *chain = finger_chain_from(survey, node);
    chain->palm = bone->above == fan->wrist ? NO_NODE : bone->above;
}

/* Fingers hang from the wrist, or from a palm bone that does. */
static Candidates find_candidates(const HandSurvey *survey, const Fan *fan)
{
    Candidates found = {0};
    FOR_EACH_CHILD (child, survey, fan->wrist) {
        if (is_in_chain(survey, fan, child) || fan_ends_at(survey, fan, child))
            continue;
        if (!holds_chain(survey, fan, child) && !forks(survey, child)) {
            offer_chain(survey, fan, child, &found);
            continue;
        }
        FOR_EACH_CHILD (grandchild, survey, child)
            if (!holds_chain(survey, fan, grandchild) && !survey_name(survey, child)->is_foreign)
                offer_chain(survey, fan, grandchild, &found);
    }
    return found;
}

/* From the wrist's node along the chain to its last joint. */
static double bone_reach_cm(const HandSurvey *survey, const Fan *fan, const FingerChain *chain)
{
    return vec3_distance(survey_at(survey, fan->wrist), survey_at(survey, chain->nodes[0])) +
           finger_chain_length_cm(survey, chain);
}

/* Copies of a finger that serve a constraint or mend a knuckle lie on it, as twist bones do on a
 * limb. */
static bool lies_on_a_finger(const HandSurvey *survey, const Fan *fan, int bone)
{
    /* Of the finger's reach. Neighbouring fingers are 0.1 apart. */
    static const double same_share = 0.04;
    Vec3 at_cm = survey_at(survey, bone);
    FOR_EACH (const FingerChain, other, fan->chains, fan->count) {
        double near_cm = same_share * bone_reach_cm(survey, fan, other);
        Vec3 from_cm = survey_at(survey, fan->wrist);
        FOR_EACH (const int, node, other->nodes, other->count) {
            Vec3 step = vec3_sub(survey_at(survey, *node), from_cm);
            double share = vec3_dot(vec3_sub(at_cm, from_cm), step) / vec3_dot(step, step);
            if (vec3_distance(at_cm, vec3_add_scaled(from_cm, step, clamp(share, 0, 1))) <= near_cm)
                return true;
            from_cm = survey_at(survey, *node);
        }
    }
    return false;
}

/* Whether any of the bone's skin blends into another's, as a prop's does not. */
static bool has_blended_skin(const HandSurvey *survey, int node)
{
    const SurveyBone *bone = &survey->bones[node];
    FOR_EACH (const uint32_t, vertex, survey->vertices + bone->first_vertex, bone->vertex_count)
        if (influence_heaviest(body_influences(survey->body, *vertex))->weight < 0.95)
            return true;
    return bone->vertex_count == 0 && bone->is_weighted;
}

/* Most of its skin goes little further than its bones. The rest may be bound to it by mistake. */
static bool is_skinned_as_finger(const HandSurvey *survey, const Fan *fan, const FingerChain *chain)
{
    static const double farthest_reaches = 1.8, farthest_lone_reaches = 3.5;
    Vec3 wrist_cm = survey_at(survey, fan->wrist);
    double most_cm = (chain->count > 1 ? farthest_reaches : farthest_lone_reaches) *
                     bone_reach_cm(survey, fan, chain);
    long lead = 0;
    FOR_EACH (const int, node, chain->nodes, chain->count)
        for (size_t i = 0; i < survey->bones[*node].vertex_count; i++)
            lead += vec3_distance(wrist_cm, survey_skin(survey, *node, i)) <= most_cm ? 1 : -1;
    return lead >= 0;
}

static int weighted_bones(const HandSurvey *survey, const FingerChain *chain)
{
    return survey->bones[chain->nodes[0]].weighted_count;
}

/* One bone is a finger among others like it, or else if it has a finger's blended skin. */
static bool is_lone_bone_finger(const HandSurvey *survey, const Fan *fan, const FingerChain *chain,
                                int like_it)
{
    FOR_EACH (const FingerChain, other, fan->chains, fan->count)
        if (other->digit != DIGIT_THUMB && weighted_bones(survey, other) > 1 &&
            fan_finger(fan, DIGIT_THUMB))
            return false;
    return like_it >= 3 || has_blended_skin(survey, chain->nodes[0]);
}

/* Toward the ends of its fingers, or else along its forearm. */
static Vec3 way_ahead(const HandSurvey *survey, const Fan *fan)
{
    Vec3 ahead = {0};
    FOR_EACH (const FingerChain, chain, fan->chains, fan->count)
        ahead = vec3_add(ahead, vec3_sub(survey_at(survey, finger_chain_last(chain)),
                                         survey_at(survey, fan->wrist)));
    return fan->count > 0 ? ahead : fan_forearm_cm(survey, fan);
}

bool fan_fits(const HandSurvey *survey, const Fan *fan, const FingerChain *chain)
{
    /* Of the other fingers' reach. */
    static const double least_share = 0.25, most_share = 2.2, thumb_share = 0.6;
    double reach_cm = bone_reach_cm(survey, fan, chain), others_cm = 0;
    FOR_EACH (const FingerChain, other, fan->chains, fan->count)
        others_cm =
            fmax(others_cm, bone_reach_cm(survey, fan, other) /
                                (other->digit == DIGIT_THUMB && fan->count == 1 ? thumb_share : 1));
    Vec3 way = vec3_sub(survey_at(survey, finger_chain_last(chain)), survey_at(survey, fan->wrist));
    return fan->count == 0 ||
           (reach_cm > least_share * others_cm && reach_cm < most_share * others_cm &&
            vec3_angle_rad(way_ahead(survey, fan), way) < radians(100));
}

static bool is_finger(const HandSurvey *survey, const Fan *fan, const FingerChain *chain,
                      int lone_bones)
{
    const BoneName *name = survey_name(survey, chain->nodes[0]);
    if (lies_on_a_finger(survey, fan, chain->nodes[chain->count / 2]) ||
        !fan_fits(survey, fan, chain))
        return false;
    if (name->says_finger)
        return true;
    if (weighted_bones(survey, chain) == 0)
        return chain->count > 2 ||
               (chain->count == 2 && survey->body->nodes[finger_chain_last(chain)].is_joint &&
                survey_name(survey, finger_chain_last(chain))->segment != SEGMENT_TIP &&
                lone_bones == 0 && fan->count > 0 && weighted_bones(survey, fan->chains) == 0);
    if (weighted_bones(survey, chain) == 1 && chain->count <= 2 &&
        (name->is_helper || !is_lone_bone_finger(survey, fan, chain, lone_bones)))
        return false;
    return is_skinned_as_finger(survey, fan, chain);
}

/* How much it looks like a finger, so that the likeliest set the measure for the rest. */
static int likelihood(const HandSurvey *survey, const FingerChain *chain)
{
    int weighted = weighted_bones(survey, chain);
    return 20 * (weighted < 3 ? weighted : 3) +
           10 * survey_name(survey, chain->nodes[0])->says_finger + chain->count;
}

void fan_gather_shaped(const HandSurvey *survey, Fan *fan)
{
    Candidates found = find_candidates(survey, fan);
    int lone_bones = 0;
    FOR_EACH (const FingerChain, chain, found.chains, found.count)
        lone_bones += weighted_bones(survey, chain) == 1;
    while (found.count > 0 && fan->count < FAN_MAX_CHAINS) {
        FingerChain *best = found.chains;
        FOR_EACH (FingerChain, chain, found.chains, found.count)
            if (likelihood(survey, chain) > likelihood(survey, best))
                best = chain;
        if (is_finger(survey, fan, best, lone_bones))
            fan->chains[fan->count++] = *best;
        *best = found.chains[--found.count];
    }
}

bool fan_adopt_shaped(const HandSurvey *survey, Fan *fan, int node)
{
    FingerChain chain = finger_chain_from(survey, node);
    if (fan->count == 0 || fan->count >= DIGIT_COUNT || chain.count < 2 ||
        !is_finger(survey, fan, &chain, 0))
        return false;
    fan->chains[fan->count++] = chain;
    fan_tell_digits(survey, fan);
    return true;
}

/* Two bones in a row whose skin bends between them, ahead of the wrist or named as a finger. */
static bool looks_like_finger(const HandSurvey *survey, const Fan *fan, int node)
{
    int next = survey->bones[node].onward;
    if (next == NO_NODE || survey->bones[node].vertex_count == 0 ||
        survey->bones[next].vertex_count == 0 || holds_chain(survey, fan, node) ||
        lies_on_a_finger(survey, fan, next))
        return false;
    Vec3 way = vec3_sub(survey_at(survey, next), fan->wrist_cm);
    return survey_name(survey, node)->says_finger ||
           (vec3_angle_rad(way, way_ahead(survey, fan)) < radians(60) &&
            has_blended_skin(survey, next));
}

int fan_unread_finger(const HandSurvey *survey, const Fan *fan)
{
    FOR_EACH (const FingerChain, chain, fan->chains, fan->count)
        if (chain->digit == DIGIT_NONE && weighted_bones(survey, chain) > 1)
            return chain->nodes[0];
    const SurveyBone *top = &survey->bones[fan->wrist];
    for (size_t i = top->place + 1; i < top->place + (size_t)top->count; i++) {
        int node = survey->bones_in_order[i];
        if (is_in_chain(survey, fan, node) || fan_ends_at(survey, fan, node) ||
            survey_name(survey, node)->is_foreign)
            i += (size_t)survey->bones[node].count - 1;
        else if (looks_like_finger(survey, fan, node))
            return node;
    }
    return NO_NODE;
}

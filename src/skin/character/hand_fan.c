/* Labels say which finger a bone belongs to, and the hierarchy gives its order, so no convention's
 * numbering has to be known. Other chains are fingers if they lie and are skinned as fingers. */
#include "skin/character/hand_fan.h"

#include "base/memory.h"
#include "skin/character/arm_name.h"

static int last_of(const FingerChain *chain)
{
    return chain->nodes[chain->count - 1];
}

double finger_chain_length_cm(const HandSurvey *survey, const FingerChain *chain)
{
    double length_cm = 0;
    for (int i = 1; i < chain->count; i++)
        length_cm += vec3_distance(survey_at(survey, chain->nodes[i - 1]),
                                   survey_at(survey, chain->nodes[i]));
    return length_cm;
}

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

/* Goes on through unlabelled bones, until the chain has `most`. */
static void extend_chain(const HandSurvey *survey, FingerChain *chain, int most)
{
    for (int node = survey->bones[last_of(chain)].onward;
         node != NO_NODE && chain->count < most && chain->count < FINGER_MAX_JOINTS;
         node = survey->bones[node].onward) {
        const BoneName *name = survey_name(survey, node);
        if (survey_name(survey, last_of(chain))->segment == SEGMENT_TIP ||
            name->digit != DIGIT_NONE || name->is_wrist || name->is_foreign ||
            (name->is_helper && !survey_name(survey, chain->nodes[0])->is_helper))
            return;
        /* Without a skin, only a name tells a phalanx from a part that is fixed to one. */
        if (survey->body->joint_count == 0 && !name->says_finger)
            return;
        chain->nodes[chain->count++] = node;
    }
}

static FingerChain chain_from(const HandSurvey *survey, int node)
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
        chain.nodes[chain.count++] = node;
    if (bones[last_of(&chain)].weighted_count > bones[last_of(&chain)].is_weighted)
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

static bool starts_other_hand(const HandSurvey *survey, int wrist, int node)
{
    return survey_name(survey, node)->is_wrist &&
           survey->labels[node].source >= survey->labels[wrist].source;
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
        if (starts_other_hand(survey, fan->wrist, node))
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
    *chain = chain_from(survey, node);
    chain->palm = bone->above == fan->wrist ? NO_NODE : bone->above;
}

/* Fingers hang from the wrist, or from a palm bone that does. */
static Candidates find_candidates(const HandSurvey *survey, const Fan *fan)
{
    Candidates found = {0};
    FOR_EACH_CHILD (child, survey, fan->wrist) {
        if (is_in_chain(survey, fan, child) || starts_other_hand(survey, fan->wrist, child))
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
        ahead = vec3_add(
            ahead, vec3_sub(survey_at(survey, last_of(chain)), survey_at(survey, fan->wrist)));
    return fan->count > 0 ? ahead : fan_forearm_cm(survey, fan);
}

bool fan_fits(const HandSurvey *survey, const Fan *fan, const FingerChain *chain)
{
    /* Of the other fingers' reach. A thumb's is about 0.6. */
    static const double least_share = 0.25, most_share = 2.2;
    double reach_cm = bone_reach_cm(survey, fan, chain), others_cm = 0;
    FOR_EACH (const FingerChain, other, fan->chains, fan->count)
        others_cm = fmax(others_cm, bone_reach_cm(survey, fan, other));
    Vec3 way = vec3_sub(survey_at(survey, last_of(chain)), survey_at(survey, fan->wrist));
    return fan->count == 0 ||
           (reach_cm > least_share * others_cm && reach_cm < most_share * others_cm &&
            vec3_angle_rad(way_ahead(survey, fan), way) < radians(100));
}

static bool is_finger(const HandSurvey *survey, const Fan *fan, const FingerChain *chain,
                      int lone_bones)
{
    const BoneName *name = survey_name(survey, chain->nodes[0]);
    if (lies_on_a_finger(survey, fan, chain->nodes[chain->count / 2]))
        return false;
    if (!fan_fits(survey, fan, chain))
        return false;
    if (name->says_finger)
        return true;
    if (weighted_bones(survey, chain) == 0)
        return chain->count > 2 ||
               (chain->count == 2 && survey->body->nodes[last_of(chain)].is_joint &&
                survey_name(survey, last_of(chain))->segment != SEGMENT_TIP && lone_bones == 0 &&
                fan->count > 0 && weighted_bones(survey, fan->chains) == 0);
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

static void gather_shaped(const HandSurvey *survey, Fan *fan)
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
    gather_shaped(survey, &fan);
    place_wrist(survey, &fan);
    fan_tell_digits(survey, &fan);
    return fan;
}

bool fan_adopt_shaped(const HandSurvey *survey, Fan *fan, int node)
{
    FingerChain chain = chain_from(survey, node);
    if (fan->count == 0 || fan->count >= DIGIT_COUNT || chain.count < 2 ||
        !is_finger(survey, fan, &chain, 0))
        return false;
    fan->chains[fan->count++] = chain;
    fan_tell_digits(survey, fan);
    return true;
}

/* Two bones in a row, ahead of the wrist, whose skin bends between them. */
static bool looks_like_finger(const HandSurvey *survey, const Fan *fan, int node)
{
    int next = survey->bones[node].onward;
    return next != NO_NODE && survey->bones[node].vertex_count > 0 &&
           survey->bones[next].vertex_count > 0 && !holds_chain(survey, fan, node) &&
           vec3_angle_rad(vec3_sub(survey_at(survey, next), fan->wrist_cm),
                          way_ahead(survey, fan)) < radians(60) &&
           !lies_on_a_finger(survey, fan, next) && has_blended_skin(survey, next);
}

int fan_unread_finger(const HandSurvey *survey, const Fan *fan)
{
    FOR_EACH (const FingerChain, chain, fan->chains, fan->count)
        if (chain->digit == DIGIT_NONE && weighted_bones(survey, chain) > 1)
            return chain->nodes[0];
    const SurveyBone *top = &survey->bones[fan->wrist];
    for (size_t i = top->place + 1; i < top->place + (size_t)top->count; i++) {
        int node = survey->bones_in_order[i];
        if (is_in_chain(survey, fan, node) || starts_other_hand(survey, fan->wrist, node) ||
            survey_name(survey, node)->is_foreign)
            i += (size_t)survey->bones[node].count - 1;
        else if (looks_like_finger(survey, fan, node))
            return node;
    }
    return NO_NODE;
}

/* Arms are a pair of like limbs that leave the upper trunk to either side, are round, and do not
 * reach the ground. That leaves out legs, tails, wings, hair and skirts. */
#include "base/memory.h"
#include "skin/character/arm_name.h"
#include "skin/character/hand_wrists.h"

enum { LIMB_MAX_BONES = 14, TRUNK_MAX_LIMBS = 24 };

typedef struct Limb {
    int nodes[LIMB_MAX_BONES];
    double from_root_cm[LIMB_MAX_BONES]; /* along the bones */
    int count;
    int last_skinned; /* in `nodes` */
    double length_cm; /* to the end of its skin */
} Limb;

/* Whether the bone's skin is rigid and lies across the limb, as a weapon on a socket does. */
static bool holds_prop(const HandSurvey *survey, int node, int above)
{
    static const double least_weight = 0.99, least_turn_deg = 60;
    const SurveyBone *bone = &survey->bones[node];
    FOR_EACH (const uint32_t, vertex, survey->vertices + bone->first_vertex, bone->vertex_count)
        if (influence_heaviest(body_influences(survey->body, *vertex))->weight < least_weight)
            return false;
    Vec3 at_cm = survey_at(survey, node);
    return vec3_angle_rad(vec3_sub(at_cm, survey_at(survey, above)),
                          vec3_sub(survey_skin_middle_cm(survey, node), at_cm)) >
           radians(least_turn_deg);
}

static Limb limb_from(const HandSurvey *survey, int root)
{
    Limb limb = {0};
    for (int node = root;
         node != NO_NODE && limb.count < LIMB_MAX_BONES && !survey_name(survey, node)->is_foreign;
         node = survey->bones[node].onward) {
        int i = limb.count++;
        limb.nodes[i] = node;
        if (i > 0)
            limb.from_root_cm[i] =
                limb.from_root_cm[i - 1] +
                vec3_distance(survey_at(survey, node), survey_at(survey, limb.nodes[i - 1]));
        if (survey->bones[node].vertex_count > 0)
            limb.last_skinned = i;
    }
    /* A prop must not make up the three bones by which an arm is known. */
    if (limb.last_skinned == 2 && survey->bones[limb.nodes[1]].vertex_count > 0 &&
        holds_prop(survey, limb.nodes[2], limb.nodes[1]))
        limb.count = limb.last_skinned--;
    return limb;
}

/* Twins match bone for bone as far as a wrist, though their hands may differ. */
static bool are_twins(const HandSurvey *survey, const Limb *a, const Limb *b)
{
    static const double same_share = 0.1;
    int shared = a->last_skinned < b->last_skinned ? a->last_skinned : b->last_skinned;
    shared = shared < 3 ? shared : 3;
    for (int i = 1; i <= shared; i++)
        if (!(fabs(a->from_root_cm[i] - b->from_root_cm[i]) <=
              same_share * a->from_root_cm[shared]))
            return false;
    return vec3_distance(survey_at(survey, a->nodes[shared]), survey_at(survey, b->nodes[shared])) >
           0;
}

/* Past its first bone, a wing is flat all along. */
static bool is_round(const HandSurvey *survey, const Limb *limb)
{
    static const double most_flatness = 0.85; /* 3.5 times as wide as it is thick */
    for (int i = 1; i <= limb->last_skinned; i++) {
        int end = i < limb->last_skinned ? i + 1 : i;
        Vec3 end_cm = survey_at(survey, limb->nodes[end]);
        Vec3 along = vec3_sub(end_cm, survey_at(survey, limb->nodes[end - 1]));
        Section section = survey_section(survey, &limb->nodes[i], 1,
                                         vec3_unit_or(along, vec3(1, 0, 0)), end_cm, INFINITY);
        if (survey->bones[limb->nodes[i]].vertex_count > 0 && section.flatness < most_flatness)
            return true;
    }
    return false;
}

static bool is_named_as_arm(const HandSurvey *survey, const Limb *limb)
{
    FOR_EACH (const int, node, limb->nodes, limb->count) {
        ArmPart part = arm_part_named(survey->body->nodes[*node].name);
        if (part == PART_FOREARM || part == PART_UPPER_ARM)
            return true;
    }
    return false;
}

/* Whether it is taller than it is deep, as no fish or lying body is. */
static bool stands_upright(const Figure *figure)
{
    Vec3 extent = figure_extent_cm(figure);
    return extent.y > fmin(extent.x, extent.z);
}

/* How well it does as an arm, or 0. Finds its length. */
static double arm_score(const HandSurvey *survey, Limb *limb)
{
    /* Of the body's height, of which a human's arm starts at 0.8 and is 0.45 long. */
    static const double lowest_root = 0.3, highest_root = 0.9, least_length = 0.15;
    int last = limb->nodes[limb->last_skinned];
    double bones_cm = limb->from_root_cm[limb->last_skinned];
    /* A prop may be longer than the arm. */
    double most_cm = bones_cm == 0 ? INFINITY : (limb->last_skinned > 2 ? 0.5 : 2) * bones_cm;
    limb->length_cm =
        bones_cm + fmin(survey_skin_reach_cm(survey, last, survey_at(survey, last)), most_cm);
    const Figure *figure = survey_figure(survey, last);
    Vec3 root_cm = survey_at(survey, limb->nodes[0]);
    Vec3 way = vec3_sub(survey_at(survey, last), root_cm);
    double root = figure_level(figure, root_cm.y);
    double length = limb->length_cm / figure_extent_cm(figure).y;
    if (survey_is_foot(survey, last) || !(length > least_length))
        return 0;
    if (is_named_as_arm(survey, limb))
        return 2 + length;
    bool fits = stands_upright(figure) && limb->last_skinned >= 2 && root > lowest_root &&
                root < highest_root && way.y < 0.5 * vec3_length(way) && is_round(survey, limb) &&
                figure_level(figure, survey->bones[limb->nodes[0]].lowest_cm) > 0.15;
    /* Of what else hangs in pairs, little reaches out to the side. */
    return fits ? fmin(length, 0.5) + 0.5 * hypot(way.x, way.z) / vec3_length(way) : 0;
}

/* A fork with a thumb on it, or else the joint that leaves a hand's share of the limb. */
static Fan end_of_arm(const HandSurvey *survey, const Limb *limb)
{
    /* Of the limb's length, at which a human's wrist lies; and the least for any, past an elbow. */
    static const double usual_share = 0.74, least_share = 0.56;
    int wrist = limb->last_skinned;
    for (int i = 1; i < limb->last_skinned; i++) {
        Fan fan = fan_at(survey, limb->nodes[i]);
        int own = 0;
        FOR_EACH (const FingerChain, chain, fan.chains, fan.count)
            own += survey->bones[chain->nodes[0]].above == fan.wrist && chain->count > 1;
        if (own > 1 && limb->from_root_cm[i] > 0.25 * limb->length_cm)
            return fan;
    }
    for (int i = 2; i < limb->last_skinned; i++)
        if (fabs(limb->from_root_cm[i] / limb->length_cm - usual_share) <
            fabs(limb->from_root_cm[wrist] / limb->length_cm - usual_share))
            wrist = i;
    int node = limb->nodes[wrist];
    Fan fan = fan_at(survey, node);
    if (fan.count == 0 && (wrist < 2 || limb->from_root_cm[wrist] < least_share * limb->length_cm ||
                           arm_part_named(survey->body->nodes[node].name) == PART_FOREARM)) {
        Vec3 middle = vec3_sub(survey_skin_middle_cm(survey, node), fan.wrist_cm);
        fan.lacks_wrist = true;
        fan.wrist_cm = vec3_add_scaled(fan.wrist_cm, vec3_unit_or(middle, vec3(1, 0, 0)),
                                       (limb->length_cm - limb->from_root_cm[wrist]) / 2);
    }
    return fan;
}

typedef struct Arms {
    Limb limbs[2];
    double score;
} Arms;

static void offer_pairs(const HandSurvey *survey, int trunk, Arms *best)
{
    Limb limbs[TRUNK_MAX_LIMBS];
    int count = 0;
    FOR_EACH_CHILD (child, survey, trunk)
        if (count < TRUNK_MAX_LIMBS && survey->bones[child].weighted_count > 0 &&
            survey->bones[child].depth <= LIMB_MAX_BONES)
            limbs[count++] = limb_from(survey, child);
    double scores[TRUNK_MAX_LIMBS];
    for (int i = 0; i < count && count > 1; i++) {
        scores[i] = arm_score(survey, &limbs[i]);
        for (int j = 0; j < i; j++) {
            double score = fmin(scores[i], scores[j]);
            if (score > best->score && are_twins(survey, &limbs[i], &limbs[j]))
                *best = (Arms){{limbs[j], limbs[i]}, score};
        }
    }
}

Fan *hand_limbs_find(const HandSurvey *survey, size_t *count)
{
    Arms *best = NEW(Arms, survey->figure_count);
    FOR_EACH (const int, node, survey->bones_in_order, survey->bone_count)
        offer_pairs(survey, *node, &best[survey->bones[*node].figure]);
    Fan *fans = NULL;
    *count = 0;
    FOR_EACH (const Arms, arms, best, survey->figure_count)
        for (int i = 0; i < 2 && arms->score > 0; i++)
            *APPEND(fans, *count) = end_of_arm(survey, &arms->limbs[i]);
    free(best);
    return fans;
}

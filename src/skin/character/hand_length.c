/* A hand's length, which sets the body's size: by its bones, or by its skin if it has no fingers.
 */
#include "base/memory.h"
#include "base/sets.h"
#include "skin/body/weld.h"
#include "skin/character/hand_measure.h"

/* Exporters add end bones of any length, and one stray tip would loosen every limit. */
static bool is_true_tip(const Hand *hand, int joint)
{
    static const double longest_ratio = 3;
    int before = hand_joint_before(hand, joint);
    if (hand->joints[joint].role != ROLE_TIP || before == 0)
        return hand->joints[joint].role == ROLE_TIP;
    Vec3 start = hand->joints[before].origin_cm;
    return !(vec3_distance(start, hand->joints[joint].origin_cm) >
             longest_ratio *
                 vec3_distance(start, hand->joints[hand_joint_before(hand, before)].origin_cm));
}

static Vec3 find_tip_cm(const Hand *hand, const HandFinger *finger)
{
    int last = finger->first + finger->count - 1;
    if (is_true_tip(hand, last))
        return hand->joints[last].origin_cm;
    last -= hand->joints[last].role == ROLE_TIP;
    return vec3_lerp(hand->joints[hand_joint_before(hand, last)].origin_cm,
                     hand->joints[last].origin_cm, 2);
}

/* To its farthest point, or along its bones if it is curled. */
static double finger_reach_cm(const Hand *hand, Digit digit)
{
    /* Of the way along the bones. A relaxed finger reaches 0.95 of it, and a fist 0.5. */
    static const double curled_share = 0.9;
    const HandFinger *finger = &hand->fingers[digit];
    Vec3 wrist_cm = hand->joints[0].origin_cm;
    double reach_cm = vec3_distance(wrist_cm, finger->tip_cm);
    double along_cm = vec3_distance(wrist_cm, hand_knuckle_cm(hand, digit));
    for (int i = finger->first; i < finger->first + finger->count; i++) {
        const Joint *joint = &hand->joints[i];
        if (joint->role == ROLE_TIP)
            continue;
        reach_cm = worse(reach_cm, vec3_distance(wrist_cm, joint->origin_cm));
        if (joint->role != ROLE_METACARPAL)
            along_cm += vec3_distance(joint->origin_cm, hand_bone_end_cm(hand, i));
    }
    return reach_cm < curled_share * along_cm ? along_cm : reach_cm;
}

/* The first of the body's edges from that vertex or a later one. */
static size_t first_edge_from(const Body *body, uint32_t vertex)
{
    size_t low = 0, high = body->edge_count;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (body->edges[middle].a < vertex)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static int compare_vertices(const void *a, const void *b)
{
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

/* Joins the bone's vertices, by their places in its list, into pieces of skin. */
static uint32_t *pieces_of_bone(const HandSurvey *survey, int node, double weld_cm)
{
    const Body *body = survey->body;
    size_t count = survey->bones[node].vertex_count;
    const uint32_t *vertices = survey->vertices + survey->bones[node].first_vertex;
    uint32_t *pieces = sets_new(count);
    Vec3 *points_cm = NEW(Vec3, count);
    for (size_t i = 0; i < count; i++)
        points_cm[i] = survey_skin(survey, node, i);
    Weld weld;
    weld_init(&weld, points_cm, count, weld_cm, NULL);
    for (uint32_t i = 0; i < count; i++) {
        sets_join(pieces, i, weld_members(&weld, weld.group_of[i]).items[0]);
        for (size_t edge = first_edge_from(body, vertices[i]);
             edge < body->edge_count && body->edges[edge].a == vertices[i]; edge++) {
            const uint32_t *other =
                bsearch(&body->edges[edge].b, vertices, count, sizeof *vertices, compare_vertices);
            if (other)
                sets_join(pieces, i, (uint32_t)(other - vertices));
        }
    }
    weld_free(&weld);
    free(points_cm);
    return pieces;
}

/* A hand's skin blends into its arm's, and a prop's does not. Where none does, as on a robot, a
 * piece that outreaches the arm is a prop. */
static double skin_length_cm(const Hand *hand, const HandSurvey *survey)
{
    /* Of the arm's length, from the shoulder to the wrist. */
    static const double usual_share = 0.36, least_share = 0.2;
    int node = hand->joints[0].node;
    const SurveyBone *bone = &survey->bones[node];
    Vec3 wrist_cm = hand->joints[0].origin_cm;
    int shoulder = survey_bone_above(survey, node, hand->lacks_wrist ? 1 : 2);
    double arm_cm = vec3_distance(survey_at(survey, shoulder), wrist_cm);
    if (bone->vertex_count == 0)
        return usual_share * arm_cm;
    uint32_t *pieces =
        pieces_of_bone(survey, node, 1e-4 * survey_skin_reach_cm(survey, node, wrist_cm));
    double *reach_cm = NEW(double, bone->vertex_count), blended_cm = 0, short_cm = 0;
    for (uint32_t i = 0; i < bone->vertex_count; i++) {
        double *piece_cm = &reach_cm[sets_find(pieces, i)];
        *piece_cm = fmax(*piece_cm, vec3_distance(wrist_cm, survey_skin(survey, node, i)));
    }
    for (uint32_t i = 0; i < bone->vertex_count; i++) {
        double piece_cm = reach_cm[sets_find(pieces, i)];
        if (body_influences(survey->body, survey->vertices[bone->first_vertex + i]).count > 1)
            blended_cm = fmax(blended_cm, piece_cm);
        if (piece_cm < arm_cm || arm_cm == 0)
            short_cm = fmax(short_cm, piece_cm);
    }
    free(reach_cm);
    free(pieces);
    return blended_cm > least_share * arm_cm ? blended_cm
           : short_cm > least_share * arm_cm ? short_cm
                                             : usual_share * arm_cm;
}

void hand_find_length(Hand *hand, const HandSurvey *survey)
{
    for (Digit digit = DIGIT_THUMB; digit < DIGIT_COUNT; digit++) {
        HandFinger *finger = &hand->fingers[digit];
        if (finger->count == 0)
            continue;
        finger->tip_cm = find_tip_cm(hand, finger);
        hand->length_cm = worse(hand->length_cm, finger_reach_cm(hand, digit));
    }
    if (hand->finger_count == 0 || (hand->finger_count == 1 && hand->fingers[DIGIT_THUMB].count))
        hand->length_cm = worse(hand->length_cm, skin_length_cm(hand, survey));
}

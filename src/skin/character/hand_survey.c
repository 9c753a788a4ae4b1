#include "skin/character/hand_survey.h"

#include "base/memory.h"

static void mark_bones(HandSurvey *survey)
{
    const Body *body = survey->body;
    const int *parents = survey->skeleton->parent;
    int *children = NEW(int, body->node_count);
    for (size_t node = 0; node < body->node_count; node++)
        if (parents[node] != NO_NODE && body->nodes[node].mesh == NO_MESH)
            children[parents[node]]++;
    for (size_t node = 0; node < body->node_count; node++) {
        const BoneName *name = survey_name(survey, node);
        int parent = parents[node];
        bool is_end = parent != NO_NODE && body->nodes[parent].is_joint && children[parent] == 1 &&
                      children[node] == 0 && body->nodes[node].mesh == NO_MESH &&
                      !name->is_helper && !name->is_foreign;
        survey->bones[node] =
            (SurveyBone){body->nodes[node].is_joint || body->joint_count == 0 || name->is_wrist ||
                             name->digit != DIGIT_NONE || is_end,
                         NO_NODE,
                         NO_NODE,
                         NO_NODE,
                         NO_NODE,
                         NO_NODE,
                         .lowest_cm = INFINITY};
    }
    free(children);
}

/* The bone that moves the node, or NO_NODE. */
static int bone_of(const HandSurvey *survey, int node)
{
    return node == NO_NODE || survey->bones[node].is_bone ? node : survey->bones[node].above;
}

static void link_bones(HandSurvey *survey)
{
    const Skeleton *skeleton = survey->skeleton;
    for (size_t i = 0; i < skeleton->count; i++) {
        int node = skeleton->order[i];
        int above = survey->bones[node].above = bone_of(survey, skeleton->parent[node]);
        survey->bones[node].top = above == NO_NODE ? node : survey->bones[above].top;
    }
    for (size_t node = skeleton->count; node-- > 0;) {
        SurveyBone *bone = &survey->bones[node];
        if (bone->is_bone && bone->above != NO_NODE) {
            bone->next_sibling = survey->bones[bone->above].first_child;
            survey->bones[bone->above].first_child = (int)node;
        }
    }
}

static void mark_skinned(HandSurvey *survey)
{
    const Body *body = survey->body;
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++) {
        InfluenceList list = body_influences(body, vertex);
        for (size_t i = 0; i < list.count && !body_is_rigid(body, vertex); i++) {
            SurveyBone *bone = &survey->bones[list.items[i].node];
            bone->is_weighted = bone->is_skinned = true;
        }
    }
    FOR_EACH (const int, node, survey->skeleton->order, survey->skeleton->count) {
        SurveyBone *bone = &survey->bones[*node];
        bone->is_skinned |= bone->above != NO_NODE && survey->bones[bone->above].is_skinned;
    }
}

/* Where the body is skinned, a rigid part is a prop, unless it is on a finger. */
static int owner_of(const HandSurvey *survey, size_t vertex)
{
    InfluenceList list = body_influences(survey->body, vertex);
    int node = list.count > 0 ? bone_of(survey, influence_heaviest(list)->node) : NO_NODE;
    if (node == NO_NODE || !survey->bones[node].is_skinned || !body_is_rigid(survey->body, vertex))
        return node;
    const BoneName *name = survey_name(survey, node);
    return name->digit != DIGIT_NONE || name->says_finger ? node : NO_NODE;
}

static void share_out_skin(HandSurvey *survey)
{
    const Body *body = survey->body;
    size_t end = 0;
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++) {
        int node = owner_of(survey, vertex);
        if (node != NO_NODE)
            survey->bones[node].vertex_count++;
    }
    FOR_EACH (SurveyBone, bone, survey->bones, body->node_count)
        bone->first_vertex = end += bone->vertex_count;
    survey->vertices = NEW(uint32_t, end);
    for (size_t vertex = body->vertex_count; vertex-- > 0;) {
        int node = owner_of(survey, vertex);
        if (node == NO_NODE)
            continue;
        SurveyBone *bone = &survey->bones[node];
        survey->vertices[--bone->first_vertex] = (uint32_t)vertex;
        bone->is_weighted = true;
        bone->lowest_cm = fmin(bone->lowest_cm, survey->pose.vertices_cm[vertex].y);
    }
}

/* A limb goes on where it is named as a hand, then where most bones have skin, then most bones. */
static bool leads_further(const HandSurvey *survey, int node, int other)
{
    const BoneName *name = survey_name(survey, node), *other_name = survey_name(survey, other);
    const SurveyBone *bone = &survey->bones[node], *other_bone = &survey->bones[other];
    bool is_aside = name->is_helper || name->is_foreign;
    if (is_aside != (other_name->is_helper || other_name->is_foreign))
        return !is_aside;
    if (bone->weighted_count != other_bone->weighted_count)
        return bone->weighted_count > other_bone->weighted_count;
    if (bone->depth != other_bone->depth)
        return bone->depth > other_bone->depth;
    Vec3 from_cm = survey_at(survey, bone->above);
    return vec3_distance(from_cm, survey_at(survey, node)) >
           vec3_distance(from_cm, survey_at(survey, other));
}

static void sum_upward(HandSurvey *survey)
{
    for (size_t i = survey->skeleton->count; i-- > 0;) {
        int node = survey->skeleton->order[i];
        SurveyBone *bone = &survey->bones[node];
        if (!bone->is_bone)
            continue;
        bone->count++;
        bone->depth++;
        bone->weighted_count += bone->is_weighted;
        if (bone->above == NO_NODE)
            continue;
        SurveyBone *above = &survey->bones[bone->above];
        above->count += bone->count;
        above->weighted_count += bone->weighted_count;
        above->depth = bone->depth > above->depth ? bone->depth : above->depth;
        above->lowest_cm = fmin(above->lowest_cm, bone->lowest_cm);
        if (above->onward == NO_NODE || leads_further(survey, node, above->onward))
            above->onward = node;
    }
}

static void order_depth_first(HandSurvey *survey)
{
    survey->bones_in_order = NEW(int, survey->skeleton->count);
    for (size_t i = 0; i < survey->skeleton->count; i++) {
        int node = survey->skeleton->order[i];
        SurveyBone *bone = &survey->bones[node];
        if (!bone->is_bone)
            continue;
        if (bone->above == NO_NODE) {
            bone->place = survey->bone_count;
            survey->bone_count += (size_t)bone->count;
        }
        survey->bones_in_order[bone->place] = node;
        size_t place = bone->place + 1;
        FOR_EACH_CHILD (child, survey, node) {
            survey->bones[child].place = place;
            place += (size_t)survey->bones[child].count;
        }
    }
}

/* Control rigs and corrective bones repeat a finger's name. The real chain is the mapped one, then
 * the one that moves the skin, then the longest. */
static void link_labelled_fingers(HandSurvey *survey)
{
    static const int source_score[] = {[LABEL_NAME] = 0, [LABEL_VRM] = 200, [LABEL_MAP] = 4000};
    const HandLabel *labels = survey->labels;
    int *labelled_above = NEW(int, survey->skeleton->count);
    FOR_EACH (const int, node, survey->bones_in_order, survey->bone_count) {
        int above = survey->bones[*node].above;
        bool counts = above == NO_NODE || labels[above].name.is_wrist ||
                      labels[above].name.digit != DIGIT_NONE;
        labelled_above[*node] = counts ? above : labelled_above[above];
    }
    for (size_t i = survey->bone_count; i-- > 0;) {
        int node = survey->bones_in_order[i], above = labelled_above[node];
        SurveyBone *bone = &survey->bones[node];
        if (labels[node].name.digit == DIGIT_NONE)
            continue;
        bone->finger_score += 1 + 10 * bone->is_weighted + source_score[labels[node].source];
        if (above != NO_NODE && labels[above].name.digit == labels[node].name.digit &&
            bone->finger_score >= survey->bones[above].finger_score) {
            survey->bones[above].finger_next = node;
            survey->bones[above].finger_score = bone->finger_score;
        }
    }
    free(labelled_above);
}

HandSurvey hand_survey_of(const Body *body, const Skeleton *skeleton, const HandLabel *labels)
{
    HandSurvey survey = {body, skeleton, labels, bind_pose_of(body, skeleton),
                         NEW(SurveyBone, body->node_count)};
    mark_bones(&survey);
    link_bones(&survey);
    mark_skinned(&survey);
    share_out_skin(&survey);
    sum_upward(&survey);
    order_depth_first(&survey);
    link_labelled_fingers(&survey);
    survey_find_figures(&survey);
    return survey;
}

void hand_survey_free(HandSurvey *survey)
{
    bind_pose_free(&survey->pose, survey->body);
    free(survey->bones);
    free(survey->bones_in_order);
    free(survey->vertices);
    free(survey->figures);
}

Vec3 survey_skin_middle_cm(const HandSurvey *survey, int node)
{
    Vec3 middle_cm = survey_at(survey, node);
    for (size_t i = 0; i < survey->bones[node].vertex_count; i++)
        middle_cm = vec3_lerp(middle_cm, survey_skin(survey, node, i), 1.0 / (double)(i + 1));
    return middle_cm;
}

double survey_skin_reach_cm(const HandSurvey *survey, int node, Vec3 from_cm)
{
    double reach_cm = 0;
    for (size_t i = 0; i < survey->bones[node].vertex_count; i++)
        reach_cm = fmax(reach_cm, vec3_distance(from_cm, survey_skin(survey, node, i)));
    return reach_cm;
}

bool survey_are_stacked(const HandSurvey *survey, int node, int other)
{
    /* A float's rounding grows with the distance from the origin. */
    static const double rounding_share = 1e-5;
    Vec3 at_cm = survey_at(survey, node);
    return vec3_distance(at_cm, survey_at(survey, other)) <= rounding_share * vec3_length(at_cm);
}

int survey_bone_above(const HandSurvey *survey, int node, int steps)
{
    enum { MOST_STACKED = 8 };
    for (int tries = steps + MOST_STACKED; steps > 0 && tries > 0; tries--) {
        int above = survey->bones[node].above;
        if (above == NO_NODE)
            break;
        steps -= !survey_are_stacked(survey, node, above);
        node = above;
    }
    return node;
}

bool survey_is_foot(const HandSurvey *survey, int node)
{
    /* Of the body's height. Hands that hang reach down to about 0.35, and an ape's to 0.15. Only
     * what a hand holds reaches the ground from higher than a hock. */
    static const double ground_level = 0.08, hock_level = 0.35;
    const Figure *figure = survey_figure(survey, node);
    Vec3 at_cm = survey_at(survey, node);
    Vec3 limb = vec3_sub(at_cm, survey_at(survey, survey_bone_above(survey, node, 2)));
    return figure_level(figure, fmin(survey->bones[node].lowest_cm, at_cm.y)) < ground_level &&
           figure_level(figure, at_cm.y) < hock_level && -limb.y > 0.4 * vec3_length(limb);
}

Section survey_section(const HandSurvey *survey, const int *nodes, int count, Vec3 along,
                       Vec3 from_cm, double reach_cm)
{
    Vec3 first = vec3_any_square(along), second = vec3_cross(along, first);
    double total = 0, x = 0, y = 0, xx = 0, xy = 0, yy = 0;
    FOR_EACH (const int, node, nodes, count) {
        for (size_t i = 0; i < survey->bones[*node].vertex_count; i++) {
            Vec3 offset = vec3_sub(survey_skin(survey, *node, i), from_cm);
            double u = vec3_dot(offset, first), v = vec3_dot(offset, second);
            if (vec3_length(offset) <= reach_cm)
                total++, x += u, y += v, xx += u * u, xy += u * v, yy += v * v;
        }
    }
    if (total < 4)
        return (Section){first};
    xx -= x * x / total, xy -= x * y / total, yy -= y * y / total;
    double angle = atan2(2 * xy, xx - yy) / 2;
    return (Section){vec3_add_scaled(vec3_scale(first, cos(angle)), second, sin(angle)),
                     xx + yy > 0 ? hypot(xx - yy, 2 * xy) / (xx + yy) : 0};
}

/* What the search for hands knows of a body: its bones as a tree, the skin that each owns, and how
 * it stands. Places are in the bind pose, so the pose that a file is saved in plays no part. Linear
 * in the body. */
#pragma once

#include "skin/character/bind_pose.h"
#include "skin/character/hand_labels.h"

/* A joint, or a bare node that ends one. Other nodes are passed over, and their skin is that of the
 * bone above them. */
typedef struct SurveyBone {
    bool is_bone;
    int above, first_child, next_sibling; /* or NO_NODE */
    int onward;                           /* the child along which its limb goes on, or NO_NODE */
    int finger_next; /* the best bone below it that is labelled as the same finger, or NO_NODE */
    int finger_score;
    int top; /* the bone at the root of its tree */
    size_t figure;
    bool is_weighted;
    bool is_skinned; /* it or a bone above it has weights, and not just rigid parts */
    /* Of it and the bones below it: */
    int count, weighted_count;
    int depth;        /* bones on the longest way down */
    double lowest_cm; /* the height of their lowest skin */
    size_t place;     /* they are the `count` bones from here in the survey's `bones_in_order` */
    /* The vertices on which it has the largest weight are these of the survey's `vertices`. */
    size_t first_vertex, vertex_count;
} SurveyBone;

/* One character: the trees of bones that share skins. */
typedef struct Figure {
    Vec3 low_cm, high_cm; /* the box round its skin; glTF has +Y up */
    int facing; /* along Z: +1 as glTF has it, -1 as VRM 0 has it, or 0 if no feet show it */
    int weighted_count;
} Figure;

static inline Vec3 figure_extent_cm(const Figure *figure)
{
    return vec3_sub(figure->high_cm, figure->low_cm);
}

/* 0 at its soles, and 1 at its crown. */
static inline double figure_level(const Figure *figure, double y_cm)
{
    return (y_cm - figure->low_cm.y) / figure_extent_cm(figure).y;
}

typedef struct HandSurvey {
    const Body *body;
    const Skeleton *skeleton;
    const HandLabel *labels;
    BindPose pose;
    SurveyBone *bones;   /* for each node */
    int *bones_in_order; /* depth first */
    size_t bone_count;
    uint32_t *vertices;
    Figure *figures;
    size_t figure_count;
} HandSurvey;

HandSurvey hand_survey_of(const Body *body, const Skeleton *skeleton, const HandLabel *labels);
void hand_survey_free(HandSurvey *survey);
/* The survey's last step. */
void survey_find_figures(HandSurvey *survey);

static inline const Figure *survey_figure(const HandSurvey *survey, int node)
{
    return &survey->figures[survey->bones[node].figure];
}

static inline const BoneName *survey_name(const HandSurvey *survey, int node)
{
    return &survey->labels[node].name;
}

static inline Vec3 survey_at(const HandSurvey *survey, int node)
{
    return survey->pose.world[node].origin;
}

/* Where the bone's vertex number `index` lies. */
static inline Vec3 survey_skin(const HandSurvey *survey, int node, size_t index)
{
    return survey->pose.vertices_cm[survey->vertices[survey->bones[node].first_vertex + index]];
}

static inline bool survey_is_under(const HandSurvey *survey, int node, int above)
{
    const SurveyBone *top = &survey->bones[above];
    size_t place = survey->bones[node].place;
    return place >= top->place && place < top->place + (size_t)top->count;
}

/* NOLINTBEGIN(bugprone-macro-parentheses): it declares `child`. */
#define FOR_EACH_CHILD(child, survey, node)                                                        \
    for (int child = (survey)->bones[node].first_child; (child) != NO_NODE;                        \
         (child) = (survey)->bones[child].next_sibling)
/* NOLINTEND(bugprone-macro-parentheses) */

/* The mean of the bone's skin, or where the bone is if it owns none. */
Vec3 survey_skin_middle_cm(const HandSurvey *survey, int node);
/* How far from `from_cm` the bone's skin reaches, or 0 if it owns none. */
double survey_skin_reach_cm(const HandSurvey *survey, int node, Vec3 from_cm);
/* Whether the two lie in one place, but for rounding. */
bool survey_are_stacked(const HandSurvey *survey, int node, int other);
/* The bone `steps` above it, or the topmost, passing over those that lie in one place. */
int survey_bone_above(const HandSurvey *survey, int node, int steps);
/* Whether it ends a limb that goes down to the ground. */
bool survey_is_foot(const HandSurvey *survey, int node);

/* How the skin of some bones spreads across a direction. */
typedef struct Section {
    Vec3 wide;       /* its long axis, with either sign */
    double flatness; /* (wide² - thick²) / (wide² + thick²); 0 if there is too little skin */
} Section;

/* Takes the skin within `reach_cm` of `from_cm`. `along` has length 1. */
Section survey_section(const HandSurvey *survey, const int *nodes, int count, Vec3 along,
                       Vec3 from_cm, double reach_cm);

/* A file may hold several characters, each of its own height, and on its own ground. */
#include "base/sets.h"
#include "skin/character/hand_survey.h"

static void number_figures(HandSurvey *survey)
{
    const Body *body = survey->body;
    SurveyBone *bones = survey->bones;
    uint32_t *sets = sets_new(body->node_count);
    for (size_t skin = 0; skin < body->model->skin_count; skin++)
        for (size_t i = body->model->skin_start[skin] + 1; i < body->model->skin_start[skin + 1];
             i++)
            sets_join(sets, (uint32_t)bones[body->bindings[i - 1].node].top,
                      (uint32_t)bones[body->bindings[i].node].top);
    for (uint32_t node = 0; node < body->node_count; node++)
        if (bones[node].is_bone && bones[node].above == NO_NODE && sets_find(sets, node) == node)
            bones[node].figure = survey->figure_count++;
    FOR_EACH (const int, node, survey->bones_in_order, survey->bone_count)
        bones[*node].figure = bones[sets_find(sets, (uint32_t)bones[*node].top)].figure;
    free(sets);
}

static void measure_boxes(HandSurvey *survey)
{
    FOR_EACH (Figure, figure, survey->figures, survey->figure_count)
        *figure = (Figure){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}};
    FOR_EACH (const int, node, survey->bones_in_order, survey->bone_count) {
        Figure *figure = &survey->figures[survey->bones[*node].figure];
        figure->weighted_count += survey->bones[*node].is_weighted;
        for (size_t i = 0; i < survey->bones[*node].vertex_count; i++) {
            Vec3 at = survey_skin(survey, *node, i), low = figure->low_cm, high = figure->high_cm;
            figure->low_cm = vec3(fmin(low.x, at.x), fmin(low.y, at.y), fmin(low.z, at.z));
            figure->high_cm = vec3(fmax(high.x, at.x), fmax(high.y, at.y), fmax(high.z, at.z));
        }
    }
}

/* Where the skin starts and ends along Z. */
typedef struct Depth {
    double back_cm, front_cm;
} Depth;

typedef struct Legs {
    Depth soles, shins;
    bool lack_skin; /* as where a shirt has a whole skeleton of its own */
} Legs;

static void add_to_legs(const HandSurvey *survey, int node, Legs *legs)
{
    /* Shares of the figure's height. */
    static const double top_of_soles = 0.04, ankles = 0.08, top_of_shins = 0.2;
    const Figure *figure = survey_figure(survey, node);
    legs->lack_skin |= figure_level(figure, survey_at(survey, node).y) < -top_of_shins;
    for (size_t i = 0; i < survey->bones[node].vertex_count; i++) {
        Vec3 at = survey_skin(survey, node, i);
        double level = figure_level(figure, at.y);
        Depth *depth = level <= top_of_soles ? &legs->soles : &legs->shins;
        if (level <= top_of_soles || (level >= ankles && level <= top_of_shins))
            *depth = (Depth){fmin(depth->back_cm, at.z), fmax(depth->front_cm, at.z)};
    }
}

/* Soles lie ahead of shins. */
static void find_facings(HandSurvey *survey)
{
    static const double least_share = 0.01; /* of the height; a human's is 0.035 */
    Legs *all = NEW(Legs, survey->figure_count);
    FOR_EACH (Legs, legs, all, survey->figure_count)
        *legs = (Legs){{NAN, NAN}, {NAN, NAN}};
    FOR_EACH (const int, node, survey->bones_in_order, survey->bone_count)
        add_to_legs(survey, *node, &all[survey->bones[*node].figure]);
    for (size_t i = 0; i < survey->figure_count; i++) {
        Figure *figure = &survey->figures[i];
        Depth soles = all[i].soles, shins = all[i].shins;
        double ahead_cm = (soles.back_cm + soles.front_cm - shins.back_cm - shins.front_cm) / 2;
        if (!all[i].lack_skin && fabs(ahead_cm) > least_share * figure_extent_cm(figure).y)
            figure->facing = ahead_cm > 0 ? 1 : -1;
    }
    free(all);
}

void survey_find_figures(HandSurvey *survey)
{
    number_figures(survey);
    survey->figures = NEW(Figure, survey->figure_count);
    measure_boxes(survey);
    find_facings(survey);
}

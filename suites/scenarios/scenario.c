#include "suites/scenarios/scenario.h"

#include "base/memory.h"

void scenario_at_most(Scenario *scenario, const char *name, const char *claim, double measured,
                      double limit, const char *unit)
{
    *APPEND(scenario->checks, scenario->check_count) =
        (ScenarioCheck){name, claim, unit, measured, limit, false, measured <= limit};
}

void scenario_at_least(Scenario *scenario, const char *name, const char *claim, double measured,
                       double limit, const char *unit)
{
    *APPEND(scenario->checks, scenario->check_count) =
        (ScenarioCheck){name, claim, unit, measured, limit, true, measured >= limit};
}

void scenario_keep(Scenario *scenario, const char *name, Image image)
{
    ScenarioPicture *picture = APPEND(scenario->pictures, scenario->picture_count);
    text_put(picture->name, sizeof picture->name, "%s.png", name);
    image_png(&image, &picture->png);
    image_free(&image);
}

Image scenario_first_person(const Scene *scene, int width_px)
{
    int height_px = arm_screen_height_px(scene->rig, width_px);
    return arm_picture(scene, &(ArmShot){ARM_FROM_EYE, width_px, height_px});
}

void scenario_free(Scenario *scenario)
{
    for (size_t i = 0; i < scenario->picture_count; i++)
        text_free(&scenario->pictures[i].png);
    free(scenario->pictures);
    free(scenario->checks);
    *scenario = (Scenario){0};
}

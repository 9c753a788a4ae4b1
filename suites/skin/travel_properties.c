#include <stdlib.h>

#include "skin/faults/displacement.h"
#include "suites/skin/evidence.h"

static double flung_limit_cm(const SkinFixture *skin)
{
    return skin ? skin->character->thresholds.flung_cm : thresholds_default().flung_cm;
}

static void explain_travel(Trial *trial, const SkinFixture *skin, const Displacement *travel)
{
    size_t flung = travel->flung_count;
    trial_explain(trial, "%zu %s farther than %.2f cm (size %.4g)%s", flung,
                  flung == 1 ? "vertex moves" : "vertices move", flung_limit_cm(skin),
                  skin->character->size, flung > travel->worst_count ? "; the worst:" : "");
    for (size_t i = 0; i < travel->worst_count && (i < flung || !i); i++) {
        Text line = {0};
        displacement_add_vertex(skin->character, travel->worst[i], &line);
        trial_explain(trial, "%s %s", flung ? "flung" : "farthest:", text_string(&line));
        text_free(&line);
    }
}

static void named_poses_fling_nothing(Trial *trial, const SkinFixture *skin)
{
    const Posed *posed = skin_draw_named_pose(trial, skin);
    Vec3 *from_cm = posed_without_joints(posed, skin->character);
    Displacement travel = displacement_measure(skin->character, from_cm, posed->vertices_cm);
    free(from_cm);
    trial_measure(trial, travel.max_cm);
    if (trial_explaining(trial))
        explain_travel(trial, skin, &travel);
    evidence_of_pose(trial, skin, posed, EVIDENCE_FLUNG);
}

static void random_poses_fling_nothing(Trial *trial, const SkinFixture *skin)
{
    const Character *character = skin->character;
    const Posed *posed = skin_draw_random_pose(trial, skin);
    if (!character->focus)
        trial_measure(trial, sweep_max_travel_cm(&skin->sweep, character, posed));
    if (!character->focus && !trial_explaining(trial))
        return;
    Displacement travel =
        displacement_measure(character, character->body->rest_cm, posed->vertices_cm);
    if (character->focus)
        trial_measure(trial, travel.max_cm);
    if (trial_explaining(trial))
        explain_travel(trial, skin, &travel);
    evidence_of_pose(trial, skin, posed, EVIDENCE_FLUNG);
}

const SkinProperty skin_travel_properties[] = {
    {{"skin.named_travel", "No named pose flings a vertex farther than a finger could travel.",
      "cm"},
     SKIN_NAMED_POSES,
     named_poses_fling_nothing,
     flung_limit_cm},
    {{"skin.random_travel",
      "No pose of the wrists and fingers within their ranges flings a vertex.", "cm",
      .cases = 2000},
     SKIN_GENERATED,
     random_poses_fling_nothing,
     flung_limit_cm,
     .measure_lanes = lanes_max_travel_cm},
    {{0}},
};

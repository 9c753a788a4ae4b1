#include "skin/faults/stretch.h"
#include "suites/skin/evidence.h"

enum { EDGES_EXPLAINED = 8 };

static void explain_tears(Trial *trial, const SkinFixture *skin, const Posed *posed)
{
    if (!trial_explaining(trial))
        return;
    Stretch stretch = stretch_measure(skin->character, posed->vertices_cm);
    size_t torn = stretch.torn_in_hand_count;
    trial_explain(trial, "%zu of the hands' %zu edges %s torn (size %.4g)%s", torn,
                  skin->sweep.edge_count, torn == 1 ? "is" : "are", skin->character->size,
                  torn > EDGES_EXPLAINED ? "; the worst:" : "");
    for (size_t i = 0; i < stretch.worst_count && i < EDGES_EXPLAINED && (i < torn || !i); i++) {
        Text line = {0};
        stretch_add_edge(skin->character, &stretch.worst[i], &line);
        trial_explain(trial, "%s %s", edge_is_torn(&stretch.worst[i]) ? "torn" : "most stretched",
                      text_string(&line));
        text_free(&line);
    }
    evidence_of_pose(trial, skin, posed, EVIDENCE_TEARS);
}

static void named_poses_tear_nothing(Trial *trial, const SkinFixture *skin)
{
    const Posed *posed = skin_draw_named_pose(trial, skin);
    Stretch stretch = stretch_measure(skin->character, posed->vertices_cm);
    trial_measure(trial, stretch.max_hand_strain);
    if (stretch.torn_count > stretch.torn_in_hand_count)
        trial_warn(trial, "%zu edges tear away from the hands",
                   stretch.torn_count - stretch.torn_in_hand_count);
    explain_tears(trial, skin, posed);
    evidence_of_sound_pose(trial, skin, posed);
}

static void random_poses_tear_nothing(Trial *trial, const SkinFixture *skin)
{
    const Posed *posed = skin_draw_random_pose(trial, skin);
    trial_measure(trial, focus_takes_notes(skin->character->focus)
                             ? stretch_measure(skin->character, posed->vertices_cm).max_hand_strain
                             : sweep_max_strain(&skin->sweep, posed));
    explain_tears(trial, skin, posed);
}

const SkinProperty skin_tear_properties[] = {
    {{"skin.named_poses", "No named pose tears an edge of a hand.", "× allowed growth", 1},
     SKIN_NAMED_POSES,
     named_poses_tear_nothing},
    {{"skin.random_poses", "No pose of the wrists and fingers within their ranges tears an edge.",
      "× allowed growth", 1, 2000},
     SKIN_GENERATED,
     random_poses_tear_nothing,
     .measure_lanes = lanes_max_strain},
    {{0}},
};

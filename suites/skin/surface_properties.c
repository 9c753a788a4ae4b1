/* The faults that no single edge shows: open seams, shredded patches and collapse. */
#include <stdlib.h>
#include <string.h>

#include "suites/skin/evidence.h"

enum { FAULTS_EXPLAINED = 8 };

static void explain_faults(Trial *trial, const SkinFixture *skin, const Faults *faults)
{
    Text lines = {0};
    faults_add_failures(skin->character, faults, FAULTS_EXPLAINED, "", &lines);
    for (const char *line = text_string(&lines); *line; line += strcspn(line, "\n") + 1)
        trial_explain(trial, "%.*s", (int)strcspn(line, "\n"), line);
    text_free(&lines);
}

static void report_faults(Trial *trial, const SkinFixture *skin, const Faults *faults)
{
    char *warning = faults_warning(faults);
    if (warning)
        trial_warn(trial, "%s", warning);
    free(warning);
    if (trial_explaining(trial))
        explain_faults(trial, skin, faults);
}

static void judge_seams(Trial *trial, const SkinFixture *skin, const Posed *posed,
                        const SeamPair *pairs, size_t count)
{
    Faults faults = {.seams = seams_measure(skin->character, pairs, count, posed->vertices_cm)};
    trial_measure(trial, faults.seams.max_hand_gap_cm);
    trial_explain(trial, "%zu open among the hands' seams (size %.4g)", faults.seams.failing_count,
                  skin->character->size);
    report_faults(trial, skin, &faults);
    evidence_of_pose(trial, skin, posed, EVIDENCE_SEAMS);
}

static void named_poses_open_no_seam(Trial *trial, const SkinFixture *skin)
{
    const Seams *seams = &skin->judge->seams;
    judge_seams(trial, skin, skin_draw_named_pose(trial, skin), seams->pairs, seams->count);
}

static void random_poses_open_no_seam(Trial *trial, const SkinFixture *skin)
{
    Posed *posed = skin_draw_random_joints(trial, skin);
    sweep_skin_seams(&skin->sweep, skin->character, posed);
    judge_seams(trial, skin, posed, skin->sweep.seams, skin->sweep.seam_count);
}

static void judge_patches(Trial *trial, const SkinFixture *skin, const Posed *posed,
                          const Triangle *triangles, size_t count)
{
    Faults faults = {
        .shred = shred_measure(skin->judge->shredder, triangles, count, posed->vertices_cm, NULL)};
    trial_measure(trial, faults.shred.max_hand_gain_cm2);
    trial_explain(trial, "%zu shredded among the hands' patches (size %.4g)",
                  faults.shred.shredded_in_hand_count, skin->character->size);
    report_faults(trial, skin, &faults);
    evidence_of_pose(trial, skin, posed, EVIDENCE_PATCHES);
}

static void named_poses_shred_nothing(Trial *trial, const SkinFixture *skin)
{
    const Body *body = skin->character->body;
    judge_patches(trial, skin, skin_draw_named_pose(trial, skin), body->triangles,
                  body->triangle_count);
}

static void random_poses_shred_nothing(Trial *trial, const SkinFixture *skin)
{
    judge_patches(trial, skin, skin_draw_random_pose(trial, skin), skin->sweep.triangles,
                  skin->sweep.triangle_count);
}

/* Measures the volume lost, so that aiming looks for the worst pinch. Only NaN fails. */
static void judge_collapse(Trial *trial, const SkinFixture *skin, const Posed *posed,
                           const uint32_t *vertices, size_t count)
{
    Collapse collapse = collapse_measure(skin->character, skin->judge->rest_volumes, vertices,
                                         count, posed->palette);
    trial_measure(trial, clamp(1 - collapse.least_volume, 0, 1));
    if (collapse.collapsed_count == 0 && !trial_explaining(trial))
        return;
    Text line = {0};
    collapse_add_vertex(skin->character, &collapse, &line);
    if (collapse.collapsed_count > 0)
        trial_warn(trial, "%zu collapsed; %s", collapse.collapsed_count, text_string(&line));
    if (!(collapse.least_volume >= 1))
        trial_explain(trial, "%s", text_string(&line));
    text_free(&line);
}

static void named_poses_collapse(Trial *trial, const SkinFixture *skin)
{
    judge_collapse(trial, skin, skin_draw_named_pose(trial, skin), NULL,
                   skin->character->body->vertex_count);
}

static void random_poses_collapse(Trial *trial, const SkinFixture *skin)
{
    Posed *posed = skin_draw_random_joints(trial, skin);
    sweep_update_joints(&skin->sweep, skin->character, posed);
    judge_collapse(trial, skin, posed, skin->sweep.vertices, skin->sweep.vertex_count);
}

static double seam_limit_cm(const SkinFixture *skin)
{
    return skin ? skin->character->thresholds.seam_cm : thresholds_default().seam_cm;
}

static double patch_limit_cm2(const SkinFixture *skin)
{
    return skin ? skin->character->thresholds.shred_cm2 : thresholds_default().shred_cm2;
}

const SkinProperty skin_surface_properties[] = {
    {{"skin.named_seams", "No named pose opens a seam of a hand.", "cm"},
     SKIN_NAMED_POSES,
     named_poses_open_no_seam,
     seam_limit_cm},
    {{"skin.random_seams", "No pose of the wrists and fingers within their ranges opens a seam.",
      "cm", .cases = 2000},
     SKIN_GENERATED,
     random_poses_open_no_seam,
     seam_limit_cm},
    {{"skin.named_patches", "No named pose shreds a patch of a hand.", "cm²"},
     SKIN_NAMED_POSES,
     named_poses_shred_nothing,
     patch_limit_cm2},
    {{"skin.random_patches",
      "No pose of the wrists and fingers within their ranges shreds a patch.", "cm²",
      .cases = 2000},
     SKIN_GENERATED,
     random_poses_shred_nothing,
     patch_limit_cm2},
    {{"skin.named_collapse",
      "Every named pose leaves the skin a measurable volume; one that pinches it gets a warning.",
      "of volume lost", 1, .is_measure = true},
     SKIN_NAMED_POSES,
     named_poses_collapse},
    {{"skin.random_collapse",
      "Every pose in range leaves the skin a measurable volume; one that pinches it gets a "
      "warning.",
      "of volume lost", 1, 500, .is_measure = true},
     SKIN_GENERATED,
     random_poses_collapse},
    {{0}},
};

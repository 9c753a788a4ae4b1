#include "suites/tools/suite.h"

#include "base/memory.h"
#include "skin/pose/bake.h"
#include "skin/pose/pose_file.h"
#include "skin/repair/repair.h"
#include "suites/tools/soundness.h"
#include "suites/tools/verdicts.h"

/* `run` gets the drawn body, and the recipe that made it. */
typedef struct ToolProperty {
    Property property;
    void (*run)(Trial *trial, const Character *character, BodyRecipe recipe);
} ToolProperty;

static void measure_gap(Trial *trial, const Character *character, const Vec3 *a_cm,
                        const Vec3 *b_cm)
{
    double gap_cm = 0;
    for (size_t vertex = 0; vertex < character->body->vertex_count; vertex++)
        gap_cm = worse(gap_cm, vec3_distance(a_cm[vertex], b_cm[vertex]));
    trial_measure(trial, gap_cm / character->size);
}

/* The pose's bones, at the rotations that `local` gives them. */
static PoseFile as_file(const Body *body, const HandPose *pose, const Transform *local)
{
    PoseFile file = {.path = text_copy("generated.json"),
                     .bones = NEW(NamedRotation, pose->bone_count),
                     .bone_count = pose->bone_count};
    for (size_t i = 0; i < pose->bone_count; i++) {
        int node = pose->bones[i].node;
        file.bones[i] = (NamedRotation){text_copy(body->nodes[node].name), local[node].rotation};
    }
    pose_file_sort(&file);
    return file;
}

static void rest_relative_identity(Trial *trial, const Character *character, BodyRecipe recipe)
{
    (void)recipe;
    HandPose pose = recipe_pose(character, draw_pose_recipe(trial)), fitted;
    Posed *direct = skin_in_pose(character, &pose);
    PoseFile file = as_file(character->body, &pose, direct->local);
    PoseFile canonical = as_file(character->body, &pose, character->skeleton.rest);
    pose_file_fit(&file, &canonical, character, &fitted);
    if (fitted.bone_count == 0 || fitted.direct_count > 0)
        trial_fail(trial, "not every bone was fitted to the rest");
    Posed *relative = skin_in_pose(character, &fitted);
    measure_gap(trial, character, direct->vertices_cm, relative->vertices_cm);
    posed_free(direct);
    posed_free(relative);
    pose_file_free(&file);
    pose_file_free(&canonical);
    hand_pose_free(&pose);
    hand_pose_free(&fitted);
}

static void measure_changed_verdicts(Trial *trial, const Character *character,
                                     const BodyRecipe *changed)
{
    PoseRecipe pose = draw_pose_recipe(trial);
    Character *other = recipe_open(trial, changed);
    if (!other)
        return;
    trial_measure(trial, count_changed_verdicts(trial, character, other, pose));
    character_free(other);
}

static void joint_order(Trial *trial, const Character *character, BodyRecipe recipe)
{
    recipe.joint_order_seed = trial_draw_int(trial, "order_seed", 1, 9999);
    measure_changed_verdicts(trial, character, &recipe);
}

static void vertex_order(Trial *trial, const Character *character, BodyRecipe recipe)
{
    recipe.vertex_order_seed = trial_draw_int(trial, "order_seed", 1, 9999);
    measure_changed_verdicts(trial, character, &recipe);
}

static void rescaling(Trial *trial, const Character *character, BodyRecipe recipe)
{
    recipe.def.scale = pow(10, trial_draw(trial, "log10_new_scale", -2, 2));
    measure_changed_verdicts(trial, character, &recipe);
}

static void bake_then_skin(Trial *trial, const Character *character, BodyRecipe recipe)
{
    (void)recipe;
    HandPose pose = recipe_pose(character, draw_pose_recipe(trial));
    Posed *posed = skin_in_pose(character, &pose);
    Text glb = {0};
    Error error;
    Character *baked =
        glb_open(trial, bake_pose(character, &pose, NULL, &glb, &error) ? &glb : NULL, &error);
    if (baked && baked->body->vertex_count != character->body->vertex_count)
        trial_fail(trial, "the baked copy has %zu vertices", baked->body->vertex_count);
    else if (baked)
        measure_gap(trial, character, posed->vertices_cm, baked->body->rest_cm);
    character_free(baked);
    text_free(&glb);
    posed_free(posed);
    hand_pose_free(&pose);
}

static Character *repaired(Trial *trial, const Character *character)
{
    Repair repair;
    Error error;
    bool ok = repair_character(&(RepairRequest){character}, &repair, &error);
    Character *result = glb_open(trial, ok ? &repair.glb : NULL, &error);
    repair_free(&repair);
    return result;
}

static bool same_influences(InfluenceList a, InfluenceList b)
{
    bool same = a.count == b.count;
    for (size_t i = 0; same && i < a.count; i++)
        same = a.items[i].node == b.items[i].node && a.items[i].weight == b.items[i].weight;
    return same;
}

/* The files are compared, not what repair says that it did. */
static void repair_twice(Trial *trial, const Character *character, BodyRecipe recipe)
{
    (void)recipe;
    Character *once = repaired(trial, character), *twice = once ? repaired(trial, once) : NULL;
    if (twice) {
        size_t changed = 0;
        for (size_t vertex = 0; vertex < once->body->vertex_count; vertex++)
            changed += !same_influences(body_influences(once->body, vertex),
                                        body_influences(twice->body, vertex));
        trial_measure(trial, (double)changed);
    }
    character_free(once);
    character_free(twice);
}

/* Gaps are at size 1. */
static const ToolProperty properties[] = {
    {{"tools.rest_relative_identity",
      "On a body with the canonical rests, rest-relative posing equals direct posing.", "cm", 1e-9,
      24},
     rest_relative_identity},
    {{"tools.joint_order", "Reordering a body's joints changes no verdict.", "verdicts", 0, 24},
     joint_order},
    {{"tools.vertex_order", "Reordering a body's vertices changes no verdict.", "verdicts", 0, 24},
     vertex_order},
    {{"tools.rescaling", "Rescaling a body changes no verdict but that on its size.", "verdicts", 0,
      24},
     rescaling},
    {{"tools.bake_then_skin", "A baked body at rest is the original skinned in the pose.", "cm",
      1e-6, 24},
     bake_then_skin},
    {{"tools.repair_twice", "Repairing a repaired body changes no weight.", "vertices", 0, 24},
     repair_twice},
};

static void run_check(const Check *check, Trial *trial)
{
    const ToolProperty *definition = check->definition;
    BodyRecipe recipe = draw_recipe(trial);
    Character *character = recipe_open(trial, &recipe);
    if (character)
        definition->run(trial, character, recipe);
    character_free(character);
}

void tools_add_checks(CheckList *list)
{
    size_t first = list->count;
    for (size_t i = 0; i < COUNT_OF(properties); i++)
        *APPEND(list->checks, list->count) =
            (Check){properties[i].property, .definition = &properties[i], .run = run_check};
    tools_add_proof_checks(list);
    for (size_t i = first; i < list->count; i++)
        list->checks[i].is_costly = true;
}

#include "suites/tools/bodies.h"

#include <string.h>

#include "base/memory.h"
#include "os/file.h"

enum { MOST_VERTICES = 1600, LAST_SEED = 9999 };

BodyRecipe draw_recipe(Trial *trial)
{
    /* Stored failures depend on the number of choices, and a figure may have several meshes. */
    enum { FOREARM_VARIANTS = SAMPLE_FIGURE };
    static const char *names[FOREARM_VARIANTS];
    for (int i = 0; i < FOREARM_VARIANTS; i++)
        names[i] = sample_variants[i].name;
    BodyRecipe recipe = {0};
    recipe.def.variant = (SampleVariant)trial_choose(trial, "variant", names, FOREARM_VARIANTS);
    recipe.def.vertices = trial_draw_int(trial, "vertices", SAMPLE_MIN_VERTICES, MOST_VERTICES);
    recipe.def.scale = pow(10, trial_draw(trial, "log10_scale", -2, 2));
    recipe.axes_seed = trial_draw_int(trial, "axes_seed", 0, LAST_SEED);
    return recipe;
}

Vec3 random_vector(Random *random, double most)
{
    double xyz[3];
    for (int i = 0; i < 3; i++)
        xyz[i] = random_between(random, -most, most);
    return vec3_from(xyz);
}

static void turn_axes(SampleBody *body, Random random)
{
    for (int j = 0; j < body->joint_count; j++)
        body->joints[j].rotation = quat_mul(body->joints[j].rotation,
                                            quat_from_rotation_vector(random_vector(&random, PI)));
}

/* Any order that keeps parents first, as SampleBody needs. */
static void reorder_joints(SampleBody *body, Random random)
{
    SampleJoint old[SAMPLE_MAX_JOINTS];
    int place[SAMPLE_MAX_JOINTS];
    memcpy(old, body->joints, sizeof old);
    memset(place, -1, sizeof place);
    for (int placed = 0; placed < body->joint_count;) {
        uint32_t j = random_below(&random, body->joint_count);
        int parent = old[j].parent;
        if (place[j] >= 0 || (parent >= 0 && place[parent] < 0))
            continue;
        body->joints[placed] = old[j];
        body->joints[placed].parent = parent < 0 ? parent : place[parent];
        place[j] = placed++;
    }
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++)
        for (int i = 0; i < SAMPLE_INFLUENCES; i++)
            if (body->weights[vertex][i] != 0)
                body->bones[vertex][i] = (uint8_t)place[body->bones[vertex][i]];
}

static void move_rows(void *rows, size_t row_size, const uint32_t *place, size_t count)
{
    char *old = memory_copy(rows, count, row_size);
    for (size_t i = 0; i < count; i++)
        memcpy((char *)rows + place[i] * row_size, old + i * row_size, row_size);
    free(old);
}

static void reorder_vertices(SampleBody *body, Random random)
{
    size_t count = body->vertex_count;
    uint32_t *place = NEW(uint32_t, count);
    for (uint32_t i = 0; i < count; i++) {
        uint32_t other = random_below(&random, i + 1);
        place[i] = place[other];
        place[other] = i;
    }
    move_rows(body->positions, sizeof *body->positions, place, count);
    move_rows(body->normals, sizeof *body->normals, place, count);
    move_rows(body->bones, sizeof *body->bones, place, count);
    move_rows(body->weights, sizeof *body->weights, place, count);
    for (size_t i = 0; i < body->triangle_count; i++)
        for (int corner = 0; corner < 3; corner++)
            body->triangles[i][corner] = place[body->triangles[i][corner]];
    free(place);
}

Character *glb_open(Trial *trial, const Text *glb, Error *error)
{
    Character *character = glb ? character_of_glb("generated body", glb, NULL, error) : NULL;
    if (!character)
        trial_fail(trial, "%s", error->message);
    return character;
}

Character *recipe_open(Trial *trial, const BodyRecipe *recipe)
{
    SampleBody body;
    Error error;
    if (!sample_body_make(&recipe->def, &body, &error))
        return glb_open(trial, NULL, &error);
    if (recipe->axes_seed)
        turn_axes(&body, (Random){recipe->axes_seed});
    if (recipe->joint_order_seed)
        reorder_joints(&body, (Random){recipe->joint_order_seed});
    if (recipe->vertex_order_seed)
        reorder_vertices(&body, (Random){recipe->vertex_order_seed});
    Text glb = {0};
    Character *character =
        glb_open(trial, sample_body_glb(&body, &glb, &error) ? &glb : NULL, &error);
    text_free(&glb);
    sample_body_free(&body);
    return character;
}

PoseRecipe draw_pose_recipe(Trial *trial)
{
    static const char *const kinds[] = {"fist", "random"};
    bool is_random = trial_choose(trial, "pose", kinds, COUNT_OF(kinds));
    return (PoseRecipe){is_random ? trial_draw_int(trial, "pose_seed", 1, LAST_SEED) : 0};
}

HandPose recipe_pose(const Character *character, PoseRecipe recipe)
{
    HandPose pose = {0};
    if (recipe.seed == 0 && hand_pose_built_in(character, "fist", &pose))
        return pose;
    for (size_t i = 0; i < character->joint_count; i++) {
        const Joint *joint = &character->joints[i];
        const char *name = character->body->nodes[joint->node].name;
        Random random = random_stream(recipe.seed, content_hash(name, strlen(name)));
        const AngleRange *ranges = joint->ranges;
        double angles_deg[AXIS_COUNT];
        for (int axis = 0; axis < AXIS_COUNT; axis++)
            angles_deg[axis] = random_between(&random, ranges[axis].low_deg, ranges[axis].high_deg);
        *APPEND(pose.bones, pose.bone_count) =
            (PosedBone){joint->node, joint_rotation(&character->skeleton, joint, angles_deg)};
    }
    return pose;
}

Posed *skin_in_pose(const Character *character, const HandPose *pose)
{
    Posed *posed = posed_new(character);
    hand_pose_apply(pose, posed->local);
    posed_update(posed, character);
    return posed;
}

#include "suites/tools/fuzzed_body.h"

#include "base/memory.h"
#include "skin/body/skinning.h"

static void draw_scales(Trial *trial, Body *body, Random *random)
{
    enum { NONE, EVEN, NEARLY_EVEN, UNEVEN };
    static const char *const kinds[] = {"none", "even", "nearly even", "uneven"};
    int kind = trial_choose(trial, "scales", kinds, COUNT_OF(kinds));
    for (size_t node = 0; kind != NONE && node < body->node_count; node++) {
        double even = exp(random_between(random, -0.25, 0.25));
        Vec3 off = random_vector(random, kind == UNEVEN ? 0.3 : kind == NEARLY_EVEN ? 4e-5 : 0);
        double mirror = random_below(random, 16) ? 1 : -1;
        body->rest_local[node].scale =
            vec3_scale(vec3(mirror * (1 + off.x), 1 + off.y, 1 + off.z), even);
    }
    skin_world_matrices(body, body->rest_local, body->rest_world);
}

/* Binds the skin where it lies, or with each joint somewhere else. */
static void draw_bind_pose(Trial *trial, Body *body, double size, Random *random)
{
    static const char *const kinds[] = {"rest", "other"};
    double amount = trial_choose(trial, "bind_pose", kinds, COUNT_OF(kinds));
    FOR_EACH (Binding, binding, body->bindings, body->binding_count) {
        Vec3 shift_cm = random_vector(random, amount * size);
        Quat turn = quat_from_rotation_vector(random_vector(random, amount * 0.4));
        Vec3 scale = vec3_add(vec3(1, 1, 1), random_vector(random, amount * 0.2));
        Affine change = affine_from_parts(shift_cm, turn, scale);
        Affine bind = affine_mul(&body->rest_world[binding->node], &change);
        binding->inverse_bind = affine_inverse(&bind);
    }
}

static void rebind(const Body *body, Influence *items, size_t count, Random *random)
{
    uint32_t binding = random_below(random, (uint32_t)body->binding_count);
    for (size_t i = 0; i < count; i++)
        if (items[i].binding == binding)
            return;
    Influence *item = &items[random_below(random, (uint32_t)count)];
    *item = (Influence){binding, body->bindings[binding].node, item->weight};
}

/* Godot's weights fall short of one, and a file's may be negative. */
static void draw_weights(Trial *trial, Body *body, Random *random)
{
    enum { OWN, RANDOM, ANY_JOINT, ANY_SIGN };
    static const char *const kinds[] = {"own", "random", "any joint", "any sign"};
    static const char *const sums[] = {"one", "just under", "well under"};
    static const double shortfalls[] = {0, 1e-4, 0.02};
    int kind = trial_choose(trial, "weights", kinds, COUNT_OF(kinds));
    double shortfall = shortfalls[trial_choose(trial, "sums", sums, COUNT_OF(sums))];
    double least = kind == ANY_SIGN ? -0.1 : 0.01;
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++) {
        Influence *items = body->influences + body->influence_start[vertex];
        size_t count = body_influences(body, vertex).count;
        double sum = 0, wanted = 1 - shortfall * random_unit(random);
        if (kind >= ANY_JOINT && count > 0 && random_below(random, 4) == 0)
            rebind(body, items, count, random);
        for (size_t i = 0; i < count; i++) {
            if (kind != OWN)
                items[i].weight = random_between(random, i == 0 ? 0.5 : least, 1);
            sum += items[i].weight;
        }
        for (size_t i = 0; i < count; i++)
            items[i].weight *= wanted / sum;
    }
}

/* Narrow ranges make a bound tight, and so show a small mistake in it. */
static JointRanges draw_ranges(Trial *trial, Random *random)
{
    double most_deg = 180 * pow(10, trial_draw(trial, "log10_range", -2, 0));
    JointRanges ranges = {0};
    for (int role = 0; role < ROLE_COUNT; role++)
        for (int axis = 0; axis < AXIS_COUNT; axis++) {
            double low_deg = -most_deg * random_unit(random);
            if (role == ROLE_WRIST || random_below(random, 3))
                ranges.of[role][axis] = (AngleRange){low_deg, most_deg * random_unit(random)};
        }
    return ranges;
}

Character *draw_fuzzed_character(Trial *trial)
{
    BodyRecipe recipe = draw_recipe(trial);
    Character *plain = recipe_open(trial, &recipe);
    if (!plain)
        return NULL;
    Body *body = plain->body;
    Random random = {(uint64_t)trial_draw_int(trial, "body_seed", 0, 9999)};
    draw_scales(trial, body, &random);
    draw_bind_pose(trial, body, plain->size, &random);
    draw_weights(trial, body, &random);
    JointRanges ranges = draw_ranges(trial, &random);
    bind_pose_free(&plain->bind, body);
    plain->body = NULL;
    character_free(plain);

    Affine *palette = NEW(Affine, body->binding_count);
    skin_palette(body, body->rest_world, palette);
    skin_vertices(body, palette, body->rest_cm);
    free(palette);
    Error error;
    Character *fuzzed = character_of_body(body, &(CharacterOptions){.ranges = &ranges}, &error);
    if (!fuzzed)
        trial_fail(trial, "%s", error.message);
    return fuzzed;
}

#include <criterion/criterion.h>
#include <stdlib.h>

#include "base/memory.h"
#include "base/random.h"
#include "skin/body/skinning.h"
#include "skin/kernels/lanes.h"

enum { VERTICES = 301, EDGES = 700, BONES = 7, MOST_INFLUENCES = 6, ROUNDS = 3 };

typedef struct Shape {
    double scale, offset_cm;
    double motion; /* tiny motions leave every edge within rounding of the worst */
    double lost_weight;
} Shape;

typedef struct Scene {
    Body body;
    Vec3 bind_cm[VERTICES];
    uint32_t starts[VERTICES + 1];
    Influence influences[VERTICES * MOST_INFLUENCES];
    SweptEdge edges[EDGES];
    Affine palettes[LANE_COUNT][BONES];
} Scene;

static Vec3 random_vector(Random *random, double size)
{
    double x = random_between(random, -size, size), y = random_between(random, -size, size);
    return vec3(x, y, random_between(random, -size, size));
}

/* Some vertices have no weights, and some weights are negative. */
static void make_mesh(Scene *scene, Shape shape, Random *random)
{
    Vec3 centre_cm = vec3(shape.offset_cm, -shape.offset_cm, 0);
    for (uint32_t vertex = 0; vertex < VERTICES; vertex++) {
        scene->bind_cm[vertex] = vec3_add(centre_cm, random_vector(random, 10 * shape.scale));
        uint32_t count = random_below(random, MOST_INFLUENCES + 1);
        uint32_t first = random_below(random, BONES);
        double left = 1 - shape.lost_weight;
        for (uint32_t i = 0; i < count; i++) {
            double weight = i + 1 == count ? left : random_between(random, -0.2, 0.6);
            scene->influences[scene->starts[vertex] + i] =
                (Influence){(first + i) % BONES, .weight = weight};
            left -= weight;
        }
        scene->starts[vertex + 1] = scene->starts[vertex] + count;
    }
    for (int i = 0; i < EDGES; i++) {
        uint32_t a = random_below(random, VERTICES), b = random_below(random, VERTICES);
        scene->edges[i] = (SweptEdge){a, b, vec3_distance(scene->bind_cm[a], scene->bind_cm[b]),
                                      random_between(random, 1, 4) * shape.scale};
    }
    scene->body = (Body){.binding_count = BONES,
                         .vertex_count = VERTICES,
                         .bind_cm = scene->bind_cm,
                         .rest_cm = scene->bind_cm,
                         .influence_start = scene->starts,
                         .influences = scene->influences};
}

static void make_poses(Scene *scene, Shape shape, Random *random)
{
    for (int i = 0; i < LANE_COUNT * BONES; i++) {
        Vec3 pivot_cm = scene->bind_cm[i];
        Quat turn = quat_from_rotation_vector(random_vector(random, shape.motion));
        scene->palettes[i / BONES][i % BONES] =
            affine_from_parts(vec3_sub(pivot_cm, quat_rotate(turn, pivot_cm)), turn, vec3(1, 1, 1));
    }
}

static bool same(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}

/* Gives how many lanes had a strain of NaN. */
static int expect_reference(const Scene *scene, Lanes *lanes, int count)
{
    double strains[LANE_COUNT], travels_cm[LANE_COUNT];
    for (int lane = 0; lane < count; lane++)
        lanes_set_pose(lanes, lane, scene->palettes[lane]);
    lanes_skin(lanes);
    lanes_max_strain(lanes, count, strains);
    lanes_max_travel_cm(lanes, count, travels_cm);
    int broken = 0;
    for (int lane = 0; lane < count; lane++) {
        Vec3 posed_cm[VERTICES];
        skin_vertices(&scene->body, scene->palettes[lane], posed_cm);
        double strain = 0, travel_cm = 0, error_cm = 0, margin_cm = lanes_margin_cm(lanes, lane);
        for (const SweptEdge *edge = scene->edges; edge < scene->edges + EDGES; edge++) {
            double length_cm = vec3_distance(posed_cm[edge->a], posed_cm[edge->b]);
            strain = worse(strain, (length_cm - edge->rest_cm) / edge->allowance_cm);
        }
        for (uint32_t i = 0; i < VERTICES; i++) {
            travel_cm = worse(travel_cm, vec3_distance(posed_cm[i], scene->bind_cm[i]));
            error_cm = worse(error_cm, vec3_distance(posed_cm[i], lanes_vertex_cm(lanes, lane, i)));
        }
        cr_expect(same(strains[lane], strain), "%.17g, not %.17g", strains[lane], strain);
        cr_expect(same(travels_cm[lane], travel_cm), "%.17g, not %.17g", travels_cm[lane],
                  travel_cm);
        cr_expect(isnan(margin_cm) || error_cm <= margin_cm / 2, "%g cm out", error_cm);
        broken += isnan(strains[lane]);
    }
    return broken;
}

static void for_each_kernel(Shape shape, void (*check)(Scene *, Lanes *, Shape, Random *))
{
    for (LaneKernel kernel = KERNEL_PORTABLE; kernel < KERNEL_COUNT; kernel++) {
        if (!lane_kernel_is_supported(kernel))
            continue;
        Random random = {1};
        Scene *scene = NEW(Scene, 1);
        make_mesh(scene, shape, &random);
        LaneMesh mesh = {&scene->body, .edges = scene->edges, .edge_count = EDGES};
        Lanes *lanes = lanes_new(&mesh, kernel);
        check(scene, lanes, shape, &random);
        lanes_free(lanes);
        free(scene);
    }
}

static void check_sound_poses(Scene *scene, Lanes *lanes, Shape shape, Random *random)
{
    static const int counts[ROUNDS] = {5, LANE_COUNT, 11};
    for (int round = 0; round < ROUNDS; round++) {
        make_poses(scene, shape, random);
        cr_expect_eq(expect_reference(scene, lanes, counts[round]), 0);
    }
    /* A wider margin would be right, but would leave all the work to the reference. It takes
     * every mesh to reach at least 1 cm from the origin. */
    if (shape.scale >= 0.01 && shape.scale <= 100)
        cr_expect_lt(lanes_margin_cm(lanes, 0), 4e-4 * (1 + 20 * shape.scale + shape.offset_cm));
}

Test(lanes, every_kernel_measures_the_same_bits_as_the_reference)
{
    static const double scales[] = {1, 100, 0.01, 1e-25, 1e25}, offsets_cm[] = {0, 1e4, 1e8};
    static const double motions[] = {1, 1e-4, 1e-7, 0};
    for (size_t i = 0; i < COUNT_OF(scales); i++)
        for (size_t j = 0; j < COUNT_OF(offsets_cm); j++)
            for (size_t k = 0; k < COUNT_OF(motions); k++)
                for_each_kernel((Shape){scales[i], offsets_cm[j], motions[k]}, check_sound_poses);
}

Test(lanes, weights_need_not_sum_to_one)
{
    for_each_kernel((Shape){1, 0, 1, .lost_weight = 0.1}, check_sound_poses);
    for_each_kernel((Shape){1, 1e4, 1e-4, .lost_weight = 6e-5}, check_sound_poses);
}

/* The edges form a band, so that rows are reused. The worst is one of them at a time, and by less
 * than floats can tell from the rest. */
Test(lanes, every_edge_can_decide_the_verdict)
{
    const Shape shape = {1, 0, 1};
    Random random = {1};
    Scene *scene = NEW(Scene, 1);
    Vec3 posed_cm[VERTICES];
    make_mesh(scene, shape, &random);
    make_poses(scene, shape, &random);
    skin_vertices(&scene->body, scene->palettes[0], posed_cm);
    for (uint32_t i = 0; i < EDGES; i++) {
        uint32_t a = i % VERTICES, b = (a + 1 + i / VERTICES) % VERTICES;
        double length_cm = vec3_distance(posed_cm[a], posed_cm[b]);
        double allowance_cm = length_cm * random_between(&random, 0.1, 1);
        scene->edges[i] = (SweptEdge){a, b, length_cm - allowance_cm * (1 - 1e-10), allowance_cm};
    }
    LaneMesh mesh = {&scene->body, .edges = scene->edges, .edge_count = EDGES};
    for (int torn = -1; torn < EDGES; torn++) {
        LaneKernel kernel = (LaneKernel)((torn + KERNEL_COUNT) % KERNEL_COUNT);
        SweptEdge *edge = &scene->edges[torn < 0 ? 0 : torn], sound = *edge;
        edge->allowance_cm *= torn < 0 ? 1 : 1 - 2e-10;
        Lanes *lanes =
            lanes_new(&mesh, lane_kernel_is_supported(kernel) ? kernel : KERNEL_PORTABLE);
        double strain;
        lanes_set_pose(lanes, 0, scene->palettes[0]);
        lanes_max_strain(lanes, 1, &strain);
        cr_expect(torn < 0 ? strain < 1 : strain > 1, "edge %d: %.17g", torn, strain);
        lanes_free(lanes);
        *edge = sound;
    }
    free(scene);
}

static void check_broken_poses(Scene *scene, Lanes *lanes, Shape shape, Random *random)
{
    make_poses(scene, shape, random);
    scene->palettes[2][0].y.z = NAN;
    scene->palettes[9][BONES - 1].origin.x = INFINITY;
    scene->palettes[13][3].x.x = 1e60; /* only floats overflow */
    cr_expect_eq(expect_reference(scene, lanes, LANE_COUNT), 2);
    make_poses(scene, shape, random);
    cr_expect_eq(expect_reference(scene, lanes, LANE_COUNT), 0);
}

Test(lanes, a_pose_that_is_not_finite_gives_nan_in_its_own_lane_alone)
{
    for_each_kernel((Shape){1, 0, 1}, check_broken_poses);
}

Test(lanes, the_environment_chooses_the_kernel)
{
    LaneKernel kernel;
    Error error;
    setenv("RIGPROOF_KERNEL", "portable", 1);
    cr_expect(lane_kernel_choose(&kernel, &error) && kernel == KERNEL_PORTABLE);
    setenv("RIGPROOF_KERNEL", "sse9", 1);
    cr_expect_not(lane_kernel_choose(&kernel, &error));
    unsetenv("RIGPROOF_KERNEL");
    cr_assert(lane_kernel_choose(&kernel, &error));
    for (LaneKernel faster = kernel + 1; faster < KERNEL_COUNT; faster++)
        cr_expect_not(lane_kernel_is_supported(faster));
}

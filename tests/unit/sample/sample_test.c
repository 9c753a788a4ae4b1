#include "sample/sample.h"

#include <criterion/criterion.h>
#include <string.h>

#include "base/memory.h"

static SampleBody make(SampleDef def)
{
    SampleBody body;
    Error error;
    cr_assert(sample_body_make(&def, &body, &error), "%s", error.message);
    return body;
}

static Vec3 vector(const float xyz[3])
{
    return vec3(xyz[0], xyz[1], xyz[2]);
}

static double weight_sum(const SampleBody *body, size_t v)
{
    const float *w = body->weights[v];
    return (double)w[0] + w[1] + w[2] + w[3];
}

/* By position, so that the copies of a split vertex count as one. */
typedef struct HalfEdge {
    float ends[2][3];
} HalfEdge;

static int compare_edges(const void *a, const void *b)
{
    return memcmp(a, b, sizeof(HalfEdge));
}

static HalfEdge half_edge(const float from[3], const float to[3])
{
    return (HalfEdge){{{from[0], from[1], from[2]}, {to[0], to[1], to[2]}}};
}

static void check_closed(const SampleBody *body)
{
    size_t count = 3 * body->triangle_count, places = 0;
    HalfEdge *edges = NEW(HalfEdge, count);
    for (size_t i = 0; i < count; i++)
        edges[i] = half_edge(body->positions[body->triangles[i / 3][i % 3]],
                             body->positions[body->triangles[i / 3][(i + 1) % 3]]);
    qsort(edges, count, sizeof *edges, compare_edges);
    size_t unpaired = 0;
    for (size_t i = 0; i < count; i++) {
        HalfEdge twin = half_edge(edges[i].ends[1], edges[i].ends[0]);
        unpaired += !bsearch(&twin, edges, count, sizeof *edges, compare_edges) ||
                    (i && !compare_edges(&edges[i - 1], &edges[i]));
        places += !i || vec3_distance(vector(edges[i - 1].ends[0]), vector(edges[i].ends[0])) > 0;
    }
    cr_assert_eq(unpaired, 0);
    cr_assert_eq(places + body->triangle_count - count / 2, 4, "two spheres, by Euler's formula");
    cr_assert_lt(places, body->vertex_count, "some vertices are split");
    free(edges);
}

static double volume_litres(const SampleBody *body)
{
    double sum = 0;
    for (size_t t = 0; t < body->triangle_count; t++) {
        const uint32_t *c = body->triangles[t];
        sum += vec3_dot(vector(body->positions[c[0]]),
                        vec3_cross(vector(body->positions[c[1]]), vector(body->positions[c[2]])));
    }
    return 1000 * sum / 6;
}

Test(sample, is_two_closed_arms_with_whole_weights)
{
    static const SampleDef defs[] = {
        {0}, {SAMPLE_SOUND, 400}, {SAMPLE_SOUND, 6000}, {SAMPLE_SLIVERS}, {SAMPLE_FUSED, 6000}};
    for (size_t i = 0; i < COUNT_OF(defs); i++) {
        SampleBody body = make(defs[i]);
        check_closed(&body);
        cr_assert_float_eq(volume_litres(&body), 2.6, 0.6);
        double miss = 0;
        for (size_t v = 0; v < body.vertex_count; v++) {
            miss = worse(miss, fabs(weight_sum(&body, v) - 1));
            miss = worse(miss, fabs(vec3_length(vector(body.normals[v])) - 1));
        }
        cr_assert_lt(miss, 2e-7);
        sample_body_free(&body);
    }
}

Test(sample, follows_its_definition)
{
    SampleBody plain = make((SampleDef){0}), giant = make((SampleDef){.scale = 100});
    SampleBody dense = make((SampleDef){.vertices = 50000});
    cr_assert_float_eq((double)plain.vertex_count, 3000, 500);
    cr_assert_float_eq((double)dense.vertex_count, 50000, 5000);
    cr_assert_float_eq(volume_litres(&giant) / volume_litres(&plain), 1e6, 10);
    cr_assert_arr_eq(giant.weights, plain.weights, plain.vertex_count * sizeof *plain.weights);
    for (int j = 0; j < plain.joint_count; j++)
        cr_assert_lt(
            vec3_distance(giant.joints[j].position, vec3_scale(plain.joints[j].position, 100)),
            1e-9);
    sample_body_free(&plain);
    sample_body_free(&giant);
    sample_body_free(&dense);
}

Test(sample, refuses_a_bad_definition)
{
    static const SampleDef defs[] = {{SAMPLE_VARIANT_COUNT},
                                     {.vertices = 1},
                                     {.vertices = SIZE_MAX},
                                     {.scale = -1},
                                     {.scale = NAN}};
    for (size_t i = 0; i < COUNT_OF(defs); i++)
        cr_assert_not(sample_body_make(&defs[i], &(SampleBody){0}, &(Error){0}));
}

static bool owned_by(const SampleBody *body, size_t v, const char *prefix)
{
    return text_starts_with(body->joints[body->bones[v][0]].name, prefix);
}

static bool differs(const SampleBody *a, const SampleBody *b, size_t v)
{
    bool same = vec3_distance(vector(a->positions[v]), vector(b->positions[v])) == 0;
    for (int i = 0; i < SAMPLE_INFLUENCES; i++)
        same &= a->bones[v][i] == b->bones[v][i] && a->weights[v][i] == b->weights[v][i];
    return !same;
}

Test(sample, variants_differ_only_where_planted)
{
    static const struct {
        SampleVariant variant;
        const char *owner; /* of each changed vertex, on the sound body */
        size_t least, most;
    } cases[] = {
        {SAMPLE_CROSS_HAND, "index", 40, 120},
        {SAMPLE_WRONG_FINGER, "ring_03", 4, 4},
        {SAMPLE_MISBOUND_PATCH, "middle", 20, 60},
        {SAMPLE_DEAD_HAND, "", 1000, 1400},
        {SAMPLE_OPEN_SEAM, "index", 1, 1},
        {SAMPLE_BAD_SUMS, "lowerarm", 25, 25},
        {SAMPLE_SLIVERS, "", 4, 4},
    };
    SampleBody sound = make((SampleDef){0});
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        SampleBody body = make((SampleDef){cases[i].variant});
        cr_assert_arr_eq(body.triangles, sound.triangles,
                         sound.triangle_count * sizeof *sound.triangles);
        size_t changed = 0, short_sums = 0, zero_sums = 0;
        for (size_t v = 0; v < sound.vertex_count; v++) {
            if (!differs(&sound, &body, v))
                continue;
            cr_assert(sound.positions[v][0] < 0 && owned_by(&sound, v, cases[i].owner));
            changed++;
            short_sums += fabs(weight_sum(&body, v) - 0.98) < 1e-6;
            zero_sums += weight_sum(&body, v) == 0;
        }
        bool bad_sums = cases[i].variant == SAMPLE_BAD_SUMS;
        cr_assert(changed >= cases[i].least && changed <= cases[i].most, "%s changes %zu",
                  sample_variants[cases[i].variant].name, changed);
        cr_assert(short_sums == (bad_sums ? 20 : 0) && zero_sums == (bad_sums ? 5 : 0));
        sample_body_free(&body);
    }
    sample_body_free(&sound);
}

Test(sample, the_fused_twins_share_a_mesh)
{
    SampleBody noisy = make((SampleDef){SAMPLE_FUSED});
    SampleBody sound = make((SampleDef){SAMPLE_FUSED_SOUND});
    cr_assert_eq(noisy.vertex_count, sound.vertex_count);
    cr_assert_arr_eq(noisy.positions, sound.positions,
                     sound.vertex_count * sizeof *sound.positions);
    cr_assert_arr_neq(noisy.weights, sound.weights, sound.vertex_count * sizeof *sound.weights);
    sample_body_free(&noisy);
    sample_body_free(&sound);
}

Test(sample, reads_names)
{
    cr_assert(sample_is_name("sample") && sample_is_name("sample:typo"));
    cr_assert(!sample_is_name("sample.glb") && !sample_is_name("./sample"));
    Text plain = {0}, named = {0};
    Error error;
    cr_assert(sample_glb("sample", &plain, &error) && sample_glb("sample:sound", &named, &error));
    cr_assert(plain.length == named.length && !memcmp(plain.data, named.data, plain.length));
    cr_assert_not(sample_glb("sample:dead-hands", &named, &error));
    cr_assert_not_null(strstr(error.message, "did you mean 'dead-hand'"));
    text_free(&plain);
    text_free(&named);
}

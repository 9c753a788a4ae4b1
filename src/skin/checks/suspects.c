#include "skin/checks/suspects.h"

#include <string.h>

#include "base/memory.h"
#include "skin/body/skinning.h"
#include "skin/checks/suspect_spans.h"
#include "skin/faults/stretch.h"

/* Of a limit. It is well above the floats' rounding, within which all still skin would tie. */
static const double LEAST_SHARE = 0.005;
/* The bounds on morphs and on volumes hold while no bone grows more. Past that, nothing is spared.
 */
static const double MORPHED_GROWTH = 1.01, PINCHED_GROWTH = 4;

struct Suspects {
    Inspector *inspector;
    LaneKernel kernel;
    SuspectSpans kinds[SPAN_KIND_COUNT];
    Sieve *sieves[SPAN_KIND_COUNT]; /* each made when first needed */
    double rigid_tolerance;
    uint32_t *blended; /* the vertices of several bones */
    size_t blended_count;
    uint32_t *bindings; /* those that have skin */
    size_t binding_count;
    Affine *rest_inverses;       /* for each of those */
    double *gains;               /* for each vertex, the most that it scales a morph by */
    uint32_t *fan_starts, *fans; /* the triangles at each vertex */
    bool has_morphs;

    /* Of the moments in hand. The lanes are bits. */
    Doubts spans, vertices;
    uint32_t doubted_lanes, unbounded_lanes;

    /* Of the last that was skinned. */
    Scope scope;
    uint32_t *triangles; /* by number */
    size_t triangle_count;
    uint64_t *skinned_at, now; /* for each vertex, the value of `now` when it was last skinned */
    Vec3 *morphed_cm;
    bool is_morphed; /* those are up to date */
};

double suspects_least_measure(const Character *character)
{
    double limit = skin_check_limit(skin_check_of("skin.named_poses")->check, character, IN_CLIP);
    return LEAST_SHARE * fmin(limit, 1);
}

/* A bound on the square of the most that it lengthens any vector; exact for a rotation. */
static double squared_gain(const Affine *m)
{
    double xy = fabs(vec3_dot(m->x, m->y)), yz = fabs(vec3_dot(m->y, m->z));
    double zx = fabs(vec3_dot(m->z, m->x));
    return worse(vec3_dot(m->x, m->x) + xy + zx,
                 worse(vec3_dot(m->y, m->y) + xy + yz, vec3_dot(m->z, m->z) + yz + zx));
}

static Sieve *sieve_of(Suspects *suspects, SpanKind kind)
{
    const Character *character = suspects->inspector->character;
    const SuspectSpans *spans = &suspects->kinds[kind];
    if (!suspects->sieves[kind]) {
        LaneMesh mesh = {character->body, suspects->blended,
                         kind == SPAN_BENDING ? suspects->blended_count : 0, spans->items,
                         spans->count};
        suspects->sieves[kind] = sieve_new(&mesh, spans->caps_cm, suspects->kernel);
        sieve_begin(suspects->sieves[kind], suspects_least_measure(character), spans->slack_cm);
    }
    return suspects->sieves[kind];
}

static void survey_weights(Suspects *suspects, const Character *character)
{
    const Body *body = character->body;
    Affine *rest = NEW(Affine, body->binding_count);
    skin_palette(body, body->rest_world, rest);
    double *gains = NEW(double, body->binding_count);
    bool *is_listed = NEW(bool, body->binding_count);
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++) {
        InfluenceList list = body_influences(body, vertex);
        FOR_EACH (const Influence, it, list.items, list.count) {
            if (!is_listed[it->binding]) {
                is_listed[it->binding] = true;
                gains[it->binding] = sqrt(squared_gain(&rest[it->binding]));
                suspects->rest_inverses[suspects->binding_count] =
                    affine_inverse(&rest[it->binding]);
                suspects->bindings[suspects->binding_count++] = it->binding;
            }
            suspects->gains[vertex] += MORPHED_GROWTH * fabs(it->weight) * gains[it->binding];
        }
        if (list.count > 1)
            suspects->blended[suspects->blended_count++] = vertex;
    }
    Sieve *sieve = sieve_of(suspects, SPAN_BENDING);
    FOR_EACH (const uint32_t, vertex, suspects->blended, suspects->blended_count) {
        Affine blend = skin_blended_matrix(body, rest, *vertex);
        sieve_set_volume(sieve, *vertex,
                         character->thresholds.collapse_share * affine_determinant(&blend),
                         PINCHED_GROWTH * suspects->gains[*vertex]);
    }
    free(is_listed);
    free(gains);
    free(rest);
}

static void list_fans(Suspects *suspects, const Body *body)
{
    uint32_t *starts = suspects->fan_starts = NEW(uint32_t, body->vertex_count + 1);
    suspects->fans = NEW(uint32_t, 3 * body->triangle_count);
    for (size_t i = 0; i < 3 * body->triangle_count; i++)
        starts[body->triangles[i / 3].corners[i % 3]]++;
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++)
        starts[vertex + 1] += starts[vertex];
    for (size_t i = 0; i < 3 * body->triangle_count; i++)
        suspects->fans[--starts[body->triangles[i / 3].corners[i % 3]]] = (uint32_t)(i / 3);
}

static void *make_suspects(Inspector *inspector)
{
    const Character *character = inspector->character;
    const Body *body = character->body;
    Suspects *suspects = NEW(Suspects, 1);
    *suspects = (Suspects){inspector,
                           .blended = NEW(uint32_t, body->vertex_count),
                           .bindings = NEW(uint32_t, body->binding_count),
                           .rest_inverses = NEW(Affine, body->binding_count),
                           .gains = NEW(double, body->vertex_count),
                           .skinned_at = NEW(uint64_t, body->vertex_count)};
    /* Any kernel gives the same findings. */
    if (!lane_kernel_choose(&suspects->kernel, &(Error){0}))
        suspects->kernel = KERNEL_PORTABLE;
    suspect_spans_list(inspector, suspects->kinds);
    suspects->rigid_tolerance =
        suspect_spans_tolerance(&suspects->kinds[SPAN_RIGID], suspects_least_measure(character));
    survey_weights(suspects, character);
    list_fans(suspects, body);
    return suspects;
}

static void free_suspects(void *cached)
{
    Suspects *suspects = cached;
    for (SpanKind kind = 0; kind < SPAN_KIND_COUNT; kind++) {
        sieve_free(suspects->sieves[kind]);
        suspect_spans_free(&suspects->kinds[kind]);
    }
    void *arrays[] = {suspects->blended,        suspects->bindings,       suspects->rest_inverses,
                      suspects->gains,          suspects->fan_starts,     suspects->fans,
                      suspects->spans.items,    suspects->vertices.items, suspects->triangles,
                      suspects->scope.vertices, suspects->scope.edges,    suspects->scope.triangles,
                      suspects->scope.seams,    suspects->skinned_at,     suspects->morphed_cm};
    for (size_t i = 0; i < COUNT_OF(arrays); i++)
        free(arrays[i]);
    free(suspects);
}

Suspects *inspector_suspects(Inspector *inspector)
{
    static const CacheDef def = {make_suspects, free_suspects};
    return inspector_cached(inspector, &def);
}

void suspects_begin(Suspects *suspects, const Morphing *morphing)
{
    const Character *character = suspects->inspector->character;
    suspects->has_morphs = morphing->count > 0;
    for (SpanKind kind = 0; kind < SPAN_KIND_COUNT; kind++) {
        SuspectSpans *spans = &suspects->kinds[kind];
        suspect_spans_morph(spans, character->body, morphing, suspects->gains);
        if (suspects->sieves[kind])
            sieve_begin(suspects->sieves[kind], suspects_least_measure(character), spans->slack_cm);
    }
}

/* What a pose does to skin that lies on one bone. */
typedef struct Distortion {
    double most_growth; /* of a length, as a factor */
    double most_lost;   /* of a volume, as a share */
} Distortion;

static Distortion distortion_of(const Suspects *suspects, const Affine *palette)
{
    double most_square = 0, most_lost = 0;
    for (size_t i = 0; i < suspects->binding_count; i++) {
        Affine change = affine_mul(&palette[suspects->bindings[i]], &suspects->rest_inverses[i]);
        most_square = worse(most_square, squared_gain(&change));
        most_lost = worse(most_lost, 1 - affine_determinant(&change));
    }
    return (Distortion){sqrt(most_square), most_lost};
}

static void sift(Suspects *suspects, SpanKind kind, Affine *const *palettes, int count)
{
    Sieve *sieve = sieve_of(suspects, kind);
    Doubts *doubts = &suspects->spans;
    size_t known = doubts->count;
    suspects->unbounded_lanes |= sieve_load(sieve, palettes, count);
    sieve_edges(sieve, doubts);
    for (; known < doubts->count; known++)
        doubts->items[known].item = suspects->kinds[kind].numbers[doubts->items[known].item];
}

/* The checks break ties, and add up a patch, in the order of the mesh. Also sorts bare numbers. */
static int by_item(const void *a, const void *b)
{
    uint32_t first = *(const uint32_t *)a, second = *(const uint32_t *)b;
    return (first > second) - (first < second);
}

static uint32_t sort_doubts(Doubts *doubts)
{
    uint32_t lanes = 0;
    if (doubts->count > 1)
        qsort(doubts->items, doubts->count, sizeof(Doubt), by_item);
    FOR_EACH (const Doubt, doubt, doubts->items, doubts->count)
        lanes |= doubt->lanes;
    return lanes;
}

void suspects_find(Suspects *suspects, Affine *const *palettes, int count, bool with_collapse)
{
    const Character *character = suspects->inspector->character;
    double may_lose = 0.999 - character->thresholds.collapse_share;
    bool is_rigid = !suspects->has_morphs;
    suspects->spans.count = suspects->vertices.count = suspects->unbounded_lanes = 0;
    for (int lane = 0; lane < count; lane++) {
        Distortion it = distortion_of(suspects, palettes[lane]);
        is_rigid &= it.most_growth - 1 <= suspects->rigid_tolerance / 2;
        if ((suspects->has_morphs && !(it.most_growth <= MORPHED_GROWTH)) ||
            (with_collapse && !(it.most_growth <= PINCHED_GROWTH && it.most_lost <= may_lose)))
            suspects->unbounded_lanes |= 1U << lane;
    }
    sift(suspects, SPAN_BENDING, palettes, count);
    if (!is_rigid)
        sift(suspects, SPAN_RIGID, palettes, count);
    suspect_spans_doubt_slack(&suspects->kinds[SPAN_OF_TWINS], suspects_least_measure(character),
                              &suspects->spans);
    if (with_collapse)
        sieve_volumes(suspects->sieves[SPAN_BENDING], &suspects->vertices);
    suspects->doubted_lanes = sort_doubts(&suspects->spans) | sort_doubts(&suspects->vertices);
}

bool suspects_clear(const Suspects *suspects, int lane)
{
    return !((suspects->doubted_lanes | suspects->unbounded_lanes) >> lane & 1);
}

static void morph_all(Suspects *suspects, const Posed *posed)
{
    const Body *body = suspects->inspector->character->body;
    suspects->morphed_cm = memory_resize(suspects->morphed_cm, body->vertex_count, sizeof(Vec3));
    memcpy(suspects->morphed_cm, body->bind_cm, body->vertex_count * sizeof(Vec3));
    morphs_apply(posed->morphs, posed->morph_count, suspects->morphed_cm);
}

/* Whether morphing the whole mesh is quicker than a search of each morph for each vertex. */
static bool repays_morphing(const Body *body, const Posed *posed, size_t vertex_count)
{
    enum { STEPS_OF_A_SEARCH = 16 };
    size_t steps = body->vertex_count;
    FOR_EACH (const MorphWeight, weight, posed->morphs, posed->morph_count)
        steps += weight->morph->offset_count;
    return steps < vertex_count * posed->morph_count * STEPS_OF_A_SEARCH;
}

static Vec3 skin_once(Suspects *suspects, Posed *posed, uint32_t vertex)
{
    const Body *body = suspects->inspector->character->body;
    if (suspects->skinned_at[vertex] != suspects->now)
        posed->vertices_cm[vertex] =
            skin_morphed_vertex(body, posed->palette, vertex,
                                suspects->is_morphed ? suspects->morphed_cm[vertex]
                                                     : posed_bind_cm(posed, body, vertex));
    suspects->skinned_at[vertex] = suspects->now;
    return posed->vertices_cm[vertex];
}

static void add_triangles_at(Suspects *suspects, Edge edge)
{
    const Triangle *triangles = suspects->inspector->character->body->triangles;
    const uint32_t *starts = suspects->fan_starts;
    if (starts[edge.a + 1] - starts[edge.a] > starts[edge.b + 1] - starts[edge.b])
        edge = (Edge){edge.b, edge.a};
    for (uint32_t i = starts[edge.a]; i < starts[edge.a + 1]; i++) {
        const uint32_t *at = triangles[suspects->fans[i]].corners;
        if (at[0] == edge.b || at[1] == edge.b || at[2] == edge.b)
            *APPEND(suspects->triangles, suspects->triangle_count) = suspects->fans[i];
    }
}

static void skin_spans(Suspects *suspects, Posed *posed)
{
    const Character *character = suspects->inspector->character;
    const Body *body = character->body;
    Scope *scope = &suspects->scope;
    FOR_EACH (const SeamPair, pair, scope->seams, scope->seam_count) {
        skin_once(suspects, posed, pair->a);
        skin_once(suspects, posed, pair->b);
    }
    suspects->triangle_count = 0;
    FOR_EACH (const Edge, edge, scope->edges, scope->edge_count) {
        Vec3 a_cm = skin_once(suspects, posed, edge->a), b_cm = skin_once(suspects, posed, edge->b);
        double rest_cm = vec3_distance(body->rest_cm[edge->a], body->rest_cm[edge->b]);
        if (!is_clearly_nearer(a_cm, b_cm, character->thresholds.tear_ratio * rest_cm))
            add_triangles_at(suspects, *edge);
    }
    if (suspects->triangle_count > 1)
        qsort(suspects->triangles, suspects->triangle_count, sizeof(uint32_t), by_item);
    FOR_EACH (const uint32_t, number, suspects->triangles, suspects->triangle_count) {
        if (number > suspects->triangles && *number == number[-1])
            continue;
        *APPEND(scope->triangles, scope->triangle_count) = body->triangles[*number];
        for (int corner = 0; corner < 3; corner++)
            skin_once(suspects, posed, body->triangles[*number].corners[corner]);
    }
}

const Scope *suspects_skin(Suspects *suspects, int lane, Posed *posed)
{
    const Body *body = suspects->inspector->character->body;
    bool is_unbounded = suspects->unbounded_lanes >> lane & 1;
    Scope *scope = &suspects->scope;
    scope->vertex_count = scope->edge_count = scope->triangle_count = scope->seam_count = 0;
    const SeamPair *seams = inspector_seams(suspects->inspector)->pairs;
    FOR_EACH (const Doubt, doubt, suspects->spans.items, suspects->spans.count) {
        if (!(doubt->lanes >> lane & 1))
            continue;
        if (doubt->item < body->edge_count)
            *APPEND(scope->edges, scope->edge_count) = body->edges[doubt->item];
        else
            *APPEND(scope->seams, scope->seam_count) = seams[doubt->item - body->edge_count];
    }
    FOR_EACH (const Doubt, doubt, suspects->vertices.items, suspects->vertices.count)
        if (doubt->lanes >> lane & 1)
            *APPEND(scope->vertices, scope->vertex_count) = doubt->item;
    suspects->now++;
    suspects->is_morphed = repays_morphing(
        body, posed, is_unbounded ? body->vertex_count : scope->edge_count + scope->seam_count);
    if (suspects->is_morphed)
        morph_all(suspects, posed);
    if (!is_unbounded) {
        skin_spans(suspects, posed);
        return scope;
    }
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++)
        skin_once(suspects, posed, vertex);
    return inspector_scope(suspects->inspector, false);
}

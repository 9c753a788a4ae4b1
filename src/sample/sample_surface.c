/* Turns the cage into triangles. Each quad becomes the bicubic Bézier patch that approximates its
 * Catmull-Clark surface (Loop and Schaefer, 2008). A patch can be cut any number of times, where
 * subdivision could only quadruple the vertices. */
#include "base/memory.h"
#include "base/random.h"
#include "sample/sample_stages.h"

typedef struct Builder {
    const SampleCage *cage;
    int cuts;
    SampleSurface *surface;
    /* The quad, times 4, plus its side that runs from one cage point to another. */
    uint16_t side_of[CAGE_MAX_POINTS][CAGE_MAX_POINTS];
    SamplePoint inner[4 * CAGE_MAX_QUADS]; /* the patch's inner control point at each corner */
    SamplePoint limit[CAGE_MAX_POINTS];    /* where the surface passes each cage point */
    /* Vertex numbers plus one, for each island, of the places that patches share. */
    uint32_t (*shared)[CAGE_ISLANDS];
} Builder;

/* sum += point × factor */
static void point_add(SamplePoint *sum, const SamplePoint *point, double factor)
{
    sum->position_cm = vec3_add_scaled(sum->position_cm, point->position_cm, factor);
    for (int d = 0; d < SAMPLE_DIGITS; d++)
        sum->share[d] += point->share[d] * factor;
    sum->across += point->across * factor;
    sum->trunk += point->trunk * factor;
}

static void find_control_points(Builder *builder)
{
    const SampleCage *cage = builder->cage;
    int valence[CAGE_MAX_POINTS] = {0}, sides = 4 * (cage->quad_count + cage->mirrored_count);
    for (int i = 0; i < sides; i++) {
        const int *corners = cage->quads[i / 4].corners;
        valence[corners[i % 4]]++;
        builder->side_of[corners[i % 4]][corners[(i + 1) % 4]] = i;
    }
    for (int i = 0; i < sides; i++) {
        const int *corners = cage->quads[i / 4].corners;
        double n = valence[corners[i % 4]];
        double mask[4] = {n, 2, 1, 2};
        for (int c = 0; c < 4; c++)
            point_add(&builder->inner[i], &cage->points[corners[(i + c) % 4]], mask[c] / (n + 5));
        point_add(&builder->limit[corners[i % 4]], &builder->inner[i], 1 / n);
    }
}

static SamplePoint blend(const SamplePoint *a, const SamplePoint *b, double t)
{
    SamplePoint sum = {0};
    point_add(&sum, a, 1 - t);
    point_add(&sum, b, t);
    return sum;
}

/* Row by row, with corner 0 first and corner 1 at the end of the first row. */
static void patch_of(const Builder *builder, int quad, SamplePoint patch[16])
{
    static const struct {
        int corner, inner, first, second;
    } slots[4] = {{0, 5, 1, 2}, {3, 6, 7, 11}, {15, 10, 14, 13}, {12, 9, 8, 4}};
    const int *corners = builder->cage->quads[quad].corners;
    const SamplePoint *own = &builder->inner[4 * quad];
    for (int c = 0; c < 4; c++) {
        int next = (c + 1) % 4, twin = builder->side_of[corners[next]][corners[c]];
        const SamplePoint *other = &builder->inner[twin - twin % 4];
        patch[slots[c].corner] = builder->limit[corners[c]];
        patch[slots[c].inner] = own[c];
        patch[slots[c].first] = blend(&own[c], &other[(twin + 1) % 4], 0.5);
        patch[slots[c].second] = blend(&own[next], &other[twin % 4], 0.5);
    }
}

static SamplePoint bezier(const SamplePoint *points, size_t stride, double t)
{
    double s = 1 - t, basis[4] = {s * s * s, 3 * s * s * t, 3 * s * t * t, t * t * t};
    SamplePoint sum = {0};
    for (size_t i = 0; i < 4; i++)
        point_add(&sum, &points[i * stride], basis[i]);
    return sum;
}

/* The entry in `shared` for a place on a patch's rim, or NULL inside it. */
static uint32_t *shared_place(Builder *builder, int quad, int u, int v)
{
    int n = builder->cuts;
    if (u > 0 && u < n && v > 0 && v < n)
        return NULL;
    int side = v == 0 && u < n ? 0 : u == n && v < n ? 1 : v == n && u > 0 ? 2 : 3;
    int steps[4] = {u, v, n - u, n - v}, step = steps[side];
    const int *corners = builder->cage->quads[quad].corners;
    int from = corners[side], to = corners[(side + 1) % 4];
    if (step == 0)
        return builder->shared[from];
    int place = from < to ? builder->side_of[from][to] * n + step
                          : builder->side_of[to][from] * n + n - step;
    return builder->shared[CAGE_MAX_POINTS + place];
}

static uint32_t add_vertex(Builder *builder, int quad, int u, int v, const SamplePoint row[4])
{
    SampleSurface *surface = builder->surface;
    int island = builder->cage->quads[quad].island;
    uint32_t *place = shared_place(builder, quad, u, v);
    if (place && place[island])
        return place[island] - 1;
    uint32_t vertex = surface->point_count++;
    uint32_t original = place && place[!island] ? place[!island] - 1 : vertex;
    surface->original[vertex] = original;
    surface->points[vertex] =
        original == vertex ? bezier(row, 1, (double)u / builder->cuts) : surface->points[original];
    if (place)
        place[island] = vertex + 1;
    return vertex;
}

/* Cuts along the shorter diagonal. */
static void add_cell(SampleSurface *surface, const uint32_t corners[4])
{
    double diagonal[2];
    for (int i = 0; i < 2; i++)
        diagonal[i] = vec3_distance(surface->points[corners[i]].position_cm,
                                    surface->points[corners[i + 2]].position_cm);
    int first = diagonal[1] < diagonal[0];
    for (int half = 0; half < 2; half++) {
        uint32_t *triangle = surface->triangles[surface->triangle_count++];
        for (int c = 0; c < 3; c++)
            triangle[c] = corners[(first + 2 * half + c) % 4];
    }
}

static void add_patch(Builder *builder, int quad, uint32_t *grid)
{
    SamplePoint patch[16];
    patch_of(builder, quad, patch);
    int n = builder->cuts;
    for (int v = 0; v <= n; v++) {
        SamplePoint row[4];
        for (int i = 0; i < 4; i++)
            row[i] = bezier(&patch[i], 4, (double)v / n);
        for (int u = 0; u <= n; u++) {
            uint32_t *here = &grid[v * (n + 1) + u];
            *here = add_vertex(builder, quad, u, v, row);
            if (u > 0 && v > 0)
                add_cell(builder->surface,
                         (uint32_t[]){here[-n - 2], here[-n - 1], here[0], here[-1]});
        }
    }
}

void sample_surface_make(const SampleCage *cage, int cuts, SampleSurface *surface)
{
    size_t quads = cage->quad_count, grid_size = (size_t)(cuts + 1) * (cuts + 1);
    *surface = (SampleSurface){
        .points = NEW(SamplePoint, quads * grid_size),
        .original = NEW(uint32_t, quads * grid_size),
        .triangles = memory_new(2 * quads * cuts * cuts, sizeof *surface->triangles),
    };
    Builder *builder = NEW(Builder, 1);
    builder->cage = cage;
    builder->cuts = cuts;
    builder->surface = surface;
    builder->shared = memory_new(CAGE_MAX_POINTS + 4 * (quads + cage->mirrored_count) * cuts,
                                 sizeof *builder->shared);
    find_control_points(builder);
    uint32_t *grid = NEW(uint32_t, grid_size);
    for (int quad = 0; quad < cage->quad_count; quad++)
        add_patch(builder, quad, grid);
    free(grid);
    free(builder->shared);
    free(builder);
}

static Vec3 scanned(const SamplePoint *point)
{
    Vec3 p = point->position_cm;
    double fingers = smoothstep((p.x - 9.5) / 2) * (1 - point->share[SAMPLE_THUMB]);
    double groove = fingers * pow(cos(PI * clamp(point->across, 0.5, 3.5)), 6);
    p.y *= 1 - 0.42 * groove;
    p.x -= 0.55 * groove * smoothstep((p.x - 12) / 5);
    Vec3 bump = {sin(3.1 * p.y + 2.3 * p.z), sin(2.9 * p.x + 2 * sin(p.z)) * sin(3.7 * p.z),
                 sin(3.3 * p.x + 2.1 * p.y)};
    return vec3_add_scaled(p, bump, 0.025);
}

void sample_surface_scan(SampleSurface *surface)
{
    bool *fixed = NEW(bool, surface->point_count);
    for (size_t v = 0; v < surface->point_count; v++) {
        surface->points[v].position_cm = scanned(&surface->points[v]);
        if (surface->original[v] != v)
            fixed[v] = fixed[surface->original[v]] = true;
    }
    /* Slides one corner of a few triangles almost onto the next. */
    Random random = {1};
    for (size_t t = 0; t < surface->triangle_count; t++) {
        const uint32_t *c = surface->triangles[t];
        if (random_below(&random, 40) || fixed[c[0]] || fixed[c[1]] || fixed[c[2]])
            continue;
        surface->points[c[0]] = blend(&surface->points[c[0]], &surface->points[c[1]], 0.97);
        fixed[c[0]] = fixed[c[1]] = fixed[c[2]] = true;
    }
    free(fixed);
}

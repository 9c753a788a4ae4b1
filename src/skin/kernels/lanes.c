#include <assert.h>
#include <float.h>
#include <string.h>

#include "base/memory.h"
#include "base/text.h"
#include "os/aligned.h"
#include "skin/body/skinning.h"
#include "skin/kernels/lanes_layout.h"

const char *lane_kernel_name(LaneKernel kernel)
{
    static const char *const names[KERNEL_COUNT] = {"portable", "avx2", "avx512"};
    return names[kernel];
}

/* NULL when this processor cannot run it. */
static const Kernel *lane_kernel_get(LaneKernel kernel)
{
#ifdef __x86_64__
    if (kernel == KERNEL_AVX512 && __builtin_cpu_supports("avx512f"))
        return &kernel_avx512;
    if (kernel == KERNEL_AVX2 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return &kernel_avx2;
#endif
    return kernel == KERNEL_PORTABLE ? &kernel_portable : NULL;
}

bool lane_kernel_is_supported(LaneKernel kernel)
{
    return lane_kernel_get(kernel) != NULL;
}

bool lane_kernel_choose(LaneKernel *kernel, Error *error)
{
    const char *wanted = getenv("RIGPROOF_KERNEL");
    bool any = !wanted || !*wanted;
    for (int i = KERNEL_COUNT - 1; i >= 0; i--) {
        if (!any && !text_equal(wanted, lane_kernel_name(i)))
            continue;
        *kernel = i;
        if (lane_kernel_is_supported(i))
            return true;
        if (!any)
            return error_set(error,
                             "RIGPROOF_KERNEL: this processor cannot run %s; unset it, or "
                             "use portable",
                             wanted);
    }
    return error_set(
        error, "RIGPROOF_KERNEL: no kernel is called '%s'; use portable, avx2 or avx512", wanted);
}

/* Aligned for the widest kernel, and not cleared. */
static float *rows_new(size_t count)
{
    const size_t row_size = LANE_COUNT * sizeof(float), size = (count + 1) * row_size;
    return aligned_new(row_size, size);
}

Lanes *lanes_new(const LaneMesh *mesh, LaneKernel kernel)
{
    Lanes *lanes = NEW(Lanes, 1);
    *lanes = (Lanes){*mesh, lane_kernel_get(kernel)};
    assert(lanes->kernel);
    lanes_lay_out(lanes);
    lanes->matrices = rows_new(lanes->bone_count * MATRIX_FLOATS);
    memset(lanes->matrices, 0, lanes->bone_count * MATRIX_FLOATS * LANE_COUNT * sizeof(float));
    size_t span_count = lanes->edges.count + lanes->travels.count;
    lanes->scratch =
        (LaneScratch){rows_new((lanes->edges.row_count + lanes->travels.row_count) * 3),
                      NEW(Suspect, span_count), rows_new(span_count)};
    return lanes;
}

static void span_list_free(SpanList *list)
{
    free(list->items);
    free(list->sources);
    free(list->stage_ends);
    free(list->row_of);
    free(list->anchors_cm);
}

void lanes_free(Lanes *lanes)
{
    if (!lanes)
        return;
    free(lanes->plan.tiles);
    free(lanes->plan.tile_of);
    free(lanes->plan.bones);
    free(lanes->plan.factors);
    free(lanes->bones);
    free(lanes->slot_of);
    span_list_free(&lanes->edges);
    span_list_free(&lanes->travels);
    aligned_free(lanes->matrices);
    aligned_free(lanes->positions_cm);
    aligned_free(lanes->scratch.rows_cm);
    free(lanes->scratch.suspects);
    aligned_free(lanes->scratch.squares);
    free(lanes);
}

/* Where a lane's first float is, in an array of `rows` floats a lane. */
static size_t lane_offset(const Lanes *lanes, int lane, size_t rows)
{
    size_t within = (size_t)(lane & (lanes->kernel->width - 1));
    return ((size_t)lane - within) * rows + within;
}

float *lane_matrices(const Lanes *lanes, int lane)
{
    return lanes->matrices + lane_offset(lanes, lane, lanes->bone_count * MATRIX_FLOATS);
}

/* Gives the sum of the column's sizes. */
static double put_column(float *to, size_t width, Vec3 column)
{
    to[0] = (float)column.x;
    to[width] = (float)column.y;
    to[2 * width] = (float)column.z;
    return fabs(column.x) + fabs(column.y) + fabs(column.z);
}

/* A coordinate is a sum of n = 4 × influences products. Let S bound the sum of the products' sizes
 * over all three coordinates, any bone's origin, and any rest position; and let u be the rounding
 * unit. Taking origins from the first bone's raises that sum to at most 3S. Rounding the factors,
 * subtracting, and summing in any order, fused or not, then moves a vertex by at most 3(n + 3)uS to
 * first order, so a length by (6n + 18)uS. No length exceeds 2S, and going on to a bar or to a
 * comparison with one rounds fewer than 12 times, each by at most 2uS. That makes (6n + 42)uS.
 * A further (n + 6)uS covers the higher orders, weights that sum to 1 only within 1e-12 and the
 * reference's own rounding; the constant covers underflow. */
static double rounding_margin_cm(const Lanes *lanes, double largest_image_cm)
{
    const double unit = FLT_EPSILON / 2;
    double size_cm = worse(lanes->most_weight * largest_image_cm, lanes->farthest_rest_cm);
    double terms = (double)lanes->most_influences * MATRIX_COLUMNS;
    if (!lanes->fits_floats || !(size_cm < FLOAT_RANGE) || terms * unit > 0.01)
        return NAN;
    return (7 * terms + 48) * unit * size_cm + 1 / FLOAT_RANGE;
}

void lanes_set_pose(Lanes *lanes, int lane, const Affine *palette)
{
    lanes->palettes[lane] = palette;
    lanes->unloaded |= 1U << lane;
}

/* Bone by bone, as the lanes of one bone share their cache lines. */
void lanes_load_poses(Lanes *lanes)
{
    const Affine still = affine_identity();
    size_t width = (size_t)lanes->kernel->width;
    double largest_cm[LANE_COUNT] = {0}, total_cm[LANE_COUNT] = {0};
    float *matrices[LANE_COUNT];
    for (int lane = 0; lane < LANE_COUNT; lane++)
        matrices[lane] = lane_matrices(lanes, lane);
    for (size_t i = 0; i < lanes->bone_count; i++) {
        const LaneBone bone = lanes->bones[i];
        bool moves = bone.binding < lanes->mesh.body->binding_count;
        for (uint32_t bits = lanes->unloaded; bits; bits &= bits - 1) {
            int lane = __builtin_ctz(bits);
            const Affine *matrix = moves ? &lanes->palettes[lane][bone.binding] : &still;
            float *to = matrices[lane] + i * MATRIX_FLOATS * width;
            double image_cm = put_column(to, width, matrix->x) * bone.extent_cm.x +
                              put_column(to + 3 * width, width, matrix->y) * bone.extent_cm.y +
                              put_column(to + 6 * width, width, matrix->z) * bone.extent_cm.z +
                              put_column(to + 9 * width, width,
                                         vec3_sub(matrix->origin, lanes->origins_cm[lane]));
            /* The total keeps a NaN, so that the maximum needs no branch. */
            total_cm[lane] += image_cm;
            largest_cm[lane] = image_cm > largest_cm[lane] ? image_cm : largest_cm[lane];
        }
    }
    for (; lanes->unloaded; lanes->unloaded &= lanes->unloaded - 1) {
        int lane = __builtin_ctz(lanes->unloaded);
        lanes->margins_cm[lane] =
            isnan(total_cm[lane]) ? NAN : (float)rounding_margin_cm(lanes, largest_cm[lane]);
    }
}

static float *lane_positions_cm(const Lanes *lanes, int lane)
{
    return lanes->positions_cm + lane_offset(lanes, lane, lanes->slot_count * 3);
}

void lanes_skin(Lanes *lanes)
{
    lanes_load_poses(lanes);
    if (!lanes->positions_cm)
        lanes->positions_cm = rows_new(lanes->slot_count * 3);
    for (int lane = 0; lane < LANE_COUNT; lane += lanes->kernel->width)
        lanes->kernel->skin(&lanes->plan, lane_matrices(lanes, lane),
                            lane_positions_cm(lanes, lane));
}

Vec3 lanes_vertex_cm(const Lanes *lanes, int lane, uint32_t vertex)
{
    size_t width = (size_t)lanes->kernel->width;
    const float *at = lane_positions_cm(lanes, lane) + 3 * width * lanes->slot_of[vertex];
    return vec3(at[0], at[width], at[2 * width]);
}

double lanes_margin_cm(const Lanes *lanes, int lane)
{
    return lanes->margins_cm[lane];
}

typedef double Reference(const LaneMesh *mesh, const Affine *palette, uint32_t source);

static double reference_strain(const LaneMesh *mesh, const Affine *palette, uint32_t source)
{
    const SweptEdge *edge = &mesh->edges[source];
    double length_cm = vec3_distance(skin_vertex(mesh->body, palette, edge->a),
                                     skin_vertex(mesh->body, palette, edge->b));
    return (length_cm - edge->rest_cm) / edge->allowance_cm;
}

static double reference_travel_cm(const LaneMesh *mesh, const Affine *palette, uint32_t vertex)
{
    return vec3_distance(skin_vertex(mesh->body, palette, vertex), mesh->body->rest_cm[vertex]);
}

static void measure(Lanes *lanes, SpanList *spans, Reference *reference, int count, double *most)
{
    lanes_load_poses(lanes);
    for (int lane = 0; lane < count; lane++)
        most[lane] = 0;
    for (int first = 0; first < count && spans->count > 0; first += lanes->kernel->width) {
        size_t found = lanes->kernel->screen(&lanes->plan, lane_matrices(lanes, first), spans,
                                             lanes->margins_cm + first, &lanes->scratch);
        uint32_t in_use = (1U << (count - first)) - 1;
        for (const Suspect *suspect = lanes->scratch.suspects; found > 0; suspect++, found--)
            for (uint32_t bits = suspect->lanes & in_use; bits; bits &= bits - 1) {
                int lane = first + __builtin_ctz(bits);
                double value = reference(&lanes->mesh, lanes->palettes[lane],
                                         spans->sources[suspect->span].index);
                if (value > most[lane])
                    spans->last_worst[lane] = suspect->span;
                most[lane] = worse(value, most[lane]);
            }
    }
}

void lanes_max_strain(Lanes *lanes, int count, double *strains)
{
    measure(lanes, &lanes->edges, reference_strain, count, strains);
}

void lanes_max_travel_cm(Lanes *lanes, int count, double *travels_cm)
{
    measure(lanes, &lanes->travels, reference_travel_cm, count, travels_cm);
}

/* Skins LANE_COUNT poses of one mesh at once, in floats, with one pose in each lane of a vector.
 *
 * Floats only narrow the search. Whatever their rounding could make the worst is measured again
 * by the reference in skinning.h, so strain and travel are the same, bit for bit, on every kernel.
 *
 *     for (int lane = 0; lane < count; lane++)
 *         lanes_set_pose(lanes, lane, palettes[lane]);
 *     lanes_max_strain(lanes, count, strains);
 *
 * A Lanes holds scratch space, so each thread needs its own. */
#pragma once

#include "skin/body/body.h"

enum { LANE_COUNT = 16 };

/* Slowest first. */
typedef enum LaneKernel { KERNEL_PORTABLE, KERNEL_AVX2, KERNEL_AVX512, KERNEL_COUNT } LaneKernel;

/* "portable", "avx2" or "avx512". */
const char *lane_kernel_name(LaneKernel kernel);
bool lane_kernel_is_supported(LaneKernel kernel);
/* The kernel that RIGPROOF_KERNEL names, or else the fastest. False when it names one that does
 * not exist or that this processor cannot run. */
bool lane_kernel_choose(LaneKernel *kernel, Error *error);

typedef struct SweptEdge {
    uint32_t a, b;
    double rest_cm, allowance_cm; /* the growth at which it tears */
} SweptEdge;

/* What to skin and measure. The ends of every edge are skinned, whether listed or not. */
typedef struct LaneMesh {
    /* Only its binding_count, vertex_count, bind_cm, rest_cm, influence_start and influences are
     * read, so plain arrays can be passed in an otherwise empty Body. */
    const Body *body;
    const uint32_t *vertices; /* NULL for all of them */
    size_t vertex_count;
    const SweptEdge *edges;
    size_t edge_count;
} LaneMesh;

typedef struct Lanes Lanes;

/* The mesh's arrays must outlive it, and the kernel must be supported. O(n log n). */
Lanes *lanes_new(const LaneMesh *mesh, LaneKernel kernel);
void lanes_free(Lanes *lanes);

/* `palette` is as skin_palette gives it, and must not change until the pose has been measured. */
void lanes_set_pose(Lanes *lanes, int lane, const Affine *palette);
/* Skins every lane and keeps the positions. The measures do not need it. */
void lanes_skin(Lanes *lanes);

/* After lanes_skin: where the floats put one of the mesh's vertices, and a bound on their error in
 * any position or length of that pose. The bound is NaN when floats cannot hold the pose. */
Vec3 lanes_vertex_cm(const Lanes *lanes, int lane, uint32_t vertex);
double lanes_margin_cm(const Lanes *lanes, int lane);

/* Skins the first `count` lanes, and gives the largest (length − rest) ÷ allowance of any
 * edge, and the farthest that any listed vertex is from rest. At least 0, or NaN if any is. */
void lanes_max_strain(Lanes *lanes, int count, double *strains);
void lanes_max_travel_cm(Lanes *lanes, int count, double *travels_cm);

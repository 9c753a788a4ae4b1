/* The layout that the kernels work on.
 *
 * Vertices are renumbered into slots, so that those with the same bones are neighbours. A kernel
 * whose vectors are narrower than LANE_COUNT works through the lanes in passes, and each pass has
 * its own matrices.
 *
 * All the positions of a large mesh do not fit in the cache. So a measure goes in stages: it skins
 * a few tiles, screens the spans that they complete, and reuses the rows that no span needs. */
#pragma once

#include "skin/kernels/lanes.h"

/* Four vertices fill twelve registers with sums, which leaves AVX2 just enough for the rest. */
enum { TILE_VERTICES = 4, STAGE_TILES = 16, MATRIX_FLOATS = 12, MATRIX_COLUMNS = 4 };
/* How far ahead factors are prefetched; their array is that much longer. */
enum { FACTORS_AHEAD = 256 };

/* Neighbouring slots with the same bones. */
typedef struct Tile {
    uint32_t first_slot, vertex_count, first_bone, bone_count;
    size_t first_factor;
} Tile;

typedef struct SkinPlan {
    Tile *tiles;
    size_t tile_count;
    uint32_t *tile_of; /* for each slot */
    uint32_t *bones;   /* of each set in turn */
    /* Weight × (x, y, z, 1): by tile, then bone, then column, then vertex. */
    float *factors;
    bool normalised; /* every vertex's weights sum to 1 */
} SkinPlan;

/* A length to measure: between two rows, or from row `a` to anchor `b`. A row is named by
 * the place of its first float. */
typedef struct Span {
    uint32_t a, b;
    float rest_cm, allowance_cm;
} Span;

typedef struct SpanSource {
    uint32_t index; /* of the edge or vertex in the mesh */
    uint32_t later_slot, earlier_slot;
} SpanSource;

typedef struct SpanList {
    Span *items;
    SpanSource *sources;
    size_t count;
    size_t *stage_ends; /* how many spans each stage and those before it complete */
    uint32_t *row_of;   /* for each slot */
    size_t row_count;
    float least_allowance_cm;
    float (*anchors_cm)[3];          /* by slot; NULL for edges */
    uint32_t last_worst[LANE_COUNT]; /* looked at first, as a high bar saves work */
} SpanList;

/* A span that may be the worst, in the lanes whose bits are set. */
typedef struct Suspect {
    uint32_t span, lanes;
} Suspect;

/* What the passes of a measure work in, one after another. */
typedef struct LaneScratch {
    float *rows_cm;    /* by row, then axis, then lane */
    Suspect *suspects; /* with room for every span */
    float *squares;    /* each suspect's squared length, by lane */
} LaneScratch;

typedef struct Kernel {
    int width; /* lanes in a pass */
    void (*skin)(const SkinPlan *plan, const float *matrices, float *positions_cm);
    /* Skins too. Gives the number of suspects. */
    size_t (*screen)(const SkinPlan *plan, const float *matrices, const SpanList *spans,
                     const float *margins_cm, const LaneScratch *scratch);
    /* The same, for the spans whose squared length is not under their own `safe_cm2`. */
    size_t (*sift_spans)(const SkinPlan *plan, const float *matrices, const SpanList *spans,
                         const float *safe_cm2, const LaneScratch *scratch);
    /* Lists the slots of several bones whose determinant, times their scale, is not over 1. */
    size_t (*sift_volumes)(const SkinPlan *plan, const float *matrices, const float *scales,
                           Suspect *suspects);
} Kernel;

extern const Kernel kernel_portable, kernel_avx2, kernel_avx512;

/* A binding that some vertex uses. */
typedef struct LaneBone {
    uint32_t binding; /* the body's binding_count for the identity, which unweighted vertices get */
    Vec3 extent_cm;   /* its vertices' largest coordinates by size, and at least 1 */
} LaneBone;

struct Lanes {
    LaneMesh mesh;
    const Kernel *kernel;

    SkinPlan plan;
    LaneBone *bones;
    size_t bone_count;
    uint32_t *slot_of; /* for each of the body's vertices */
    size_t slot_count;
    SpanList edges, travels;

    size_t most_influences;
    double most_weight; /* the largest sum of a vertex's weights by size, and at least 1 */
    double farthest_rest_cm;
    bool fits_floats;

    const Affine *palettes[LANE_COUNT];
    Vec3 origins_cm[LANE_COUNT]; /* taken from the palettes' own; only a sieve sets them */
    uint32_t unloaded;           /* the lanes whose palettes are not yet in the matrices, as bits */
    _Alignas(16) float margins_cm[LANE_COUNT];
    float *matrices;     /* by pass, then bone, then column, then row, then lane */
    float *positions_cm; /* by pass, then slot, then axis, then lane; made by lanes_skin */
    LaneScratch scratch;
};

/* Sizes within this factor of 1 can be squared in floats. */
#define FLOAT_RANGE 1e15

/* Fills in all that depends on the mesh alone. */
void lanes_lay_out(Lanes *lanes);
/* Its last step, which needs the slots and tiles. */
void lanes_plan_spans(Lanes *lanes);

/* Puts the poses that were set into the matrices, and bounds their rounding. */
void lanes_load_poses(Lanes *lanes);
/* Of the pass that starts at that lane. */
float *lane_matrices(const Lanes *lanes, int lane);

static inline size_t lanes_listed_count(const LaneMesh *mesh)
{
    return mesh->vertices ? mesh->vertex_count : mesh->body->vertex_count;
}

static inline uint32_t lanes_listed_vertex(const LaneMesh *mesh, size_t index)
{
    return mesh->vertices ? mesh->vertices[index] : (uint32_t)index;
}

static inline int lanes_order_of(uint32_t a, uint32_t b)
{
    return (a > b) - (a < b);
}

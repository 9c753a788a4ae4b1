/* The tools of a repair: blame, blends, the surface, a solver over it, and writing. */
#pragma once

#include "skin/body/weld.h"
#include "skin/checks/table.h"
#include "skin/repair/repair.h"

#define BLAME_BIT(blame) (1U << (blame))
#define NO_VERTEX UINT32_MAX

enum {
    /* Of the numbers in the file, wherever the skin goes. They are mended first. */
    BLAMES_STORED = BLAME_BIT(BLAME_BROKEN) | BLAME_BIT(BLAME_SUM),
    /* Such weights may put a vertex in the wrong place even at rest. */
    BLAMES_UNTRUSTED = BLAME_BIT(BLAME_BROKEN) | BLAME_BIT(BLAME_LEVER) | BLAME_BIT(BLAME_PARKED),
};

/* Why a vertex of a region is mended, given its own faults. */
static inline uint16_t region_blame(uint16_t faults)
{
    return (uint16_t)(faults & ~BLAME_BIT(BLAME_SUM) ? faults & ~BLAME_BIT(BLAME_SUM)
                                                     : BLAME_BIT(BLAME_MISBOUND));
}

/* repair_blame.c: the Blame bits that findings give each vertex, as a new array. */
uint16_t *repair_blame(const Character *character, const Findings *findings);

/* repair_probe.c: what the checks find in a fixed set of poses in range. */
Findings repair_probe(Inspector *inspector);
/* Adds what a proof with all its steps finds. Skin that is left on the verge of tearing can be
 * neither cleared nor torn, and that counts as torn. */
void repair_finish_proof(const Character *character, Findings *findings);

/* Weights on nodes; an influence's binding is not used. Starts as {0}. */
enum { BLEND_MAX = 12 };

typedef struct Blend {
    int count;
    int nodes[BLEND_MAX];
    float weights[BLEND_MAX];
} Blend;

/* repair_quantise.c. A full blend loses its lightest weight. */
void blend_add(Blend *blend, int node, double weight);
void blend_add_vertex(Blend *blend, const Body *body, size_t vertex, double factor);
void blend_add_blend(Blend *blend, const Blend *other, double factor);
Blend blend_of_vertex(const Body *body, size_t vertex);
/* NO_NODE if it is empty. */
int blend_heaviest(const Blend *blend);
double blend_weight(const Blend *blend, int node);
/* Fills the slots, heaviest first and summing to `unit`, from weights whose `binding` is a joint's
 * number in the skin. Reorders `weights`. False, with the slots untouched, if none is positive. */
bool repair_quantise(Influence *weights, size_t count, double unit, WeightSlot *slots,
                     size_t slot_count);
/* Compression may leave a sum off, where glTF forbids that in plain weights. This scales one
 * vertex's packed weights to sum to 1, unless they miss it by enough to be a fault. */
void repair_undo_rounding(const Primitive *primitive, WeightSlot *slots);

/* repair_surface.c: the welded surface in the bind pose, where the skin lies as it was modelled
 * whatever its weights. A point is a group of the weld. */
typedef struct Surface {
    const Character *character;
    size_t count;
    Weld weld;
    WeldGraph graph;
    Vec3 *at_cm;
    Vec3 *normals; /* at length 1; they may face in or out */
    double *area_cm2;
} Surface;

void surface_init(Surface *surface, const Character *character, const uint16_t *blame);
/* Its two halves: the vertices' places, as a new array; and the surface over any such places. */
Vec3 *surface_places_cm(const Character *character, const uint16_t *blame);
void surface_init_at(Surface *surface, const Character *character, const Vec3 *vertices_cm);
void surface_free(Surface *surface);
static inline uint32_t surface_vertex(const Surface *surface, size_t point)
{
    return weld_members(&surface->weld, point).items[0];
}
/* Marks the points at which a vertex has any of those bits, as a new array. */
bool *surface_points_with(const Surface *surface, const uint16_t *blame, unsigned bits);
/* Lists the points that steps between `allowed` points join to `start`, and clears their marks. */
size_t surface_take_piece(const Surface *surface, uint32_t start, bool *allowed, uint32_t *piece);
/* Also marks the points within that distance, along edges, of a marked one. */
void surface_widen(const Surface *surface, double distance_cm, bool *marked);

/* repair_nearest.c: a k-d tree over some points. */
typedef struct Nearest {
    const Vec3 *at_cm;
    uint32_t *points;
    size_t count;
} Nearest;

void nearest_init(Nearest *nearest, const Vec3 *at_cm, const bool *among, size_t count);
/* NO_VERTEX when there are none. */
uint32_t nearest_find(const Nearest *nearest, Vec3 to_cm);
void nearest_free(Nearest *nearest);

/* repair_solve.c: finds the x on some points that minimises
 *
 *     Σ over edges (x_a − x_b)² / length  +  Σ over points hold × x²  −  2 Σ load × x
 *
 * Edges to other points are left out, so the caller puts those in `hold` and the load. */
typedef struct Laplacian Laplacian;

double laplacian_stiffness(const Surface *surface, uint32_t a, uint32_t b);
/* The hold under which x fades by a factor e over that distance. */
double laplacian_hold(const Surface *surface, uint32_t point, double fade_cm);
/* `row_of` is scratch space, zero for each point of the surface, and is left so. Some hold in each
 * connected piece must be positive. */
Laplacian *laplacian_new(const Surface *surface, const uint32_t *points, size_t count,
                         const double *hold, uint32_t *row_of);
void laplacian_solve(Laplacian *laplacian, const double *load, double *x);
void laplacian_free(Laplacian *laplacian);

/* repair_write.c: new weights for some vertices of a body. */
typedef struct Draft Draft;

Draft *draft_new(const Body *body);
/* A node that the vertex's skin lacks hands its weight to the nearest joint above it. */
void draft_set(Draft *draft, size_t vertex, const Influence *weights, size_t count);
/* For model_write; it lasts as long as the draft. */
ModelEdit draft_edit(const Draft *draft);
void draft_free(Draft *draft);

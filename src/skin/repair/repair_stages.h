/* The stages of a repair: blame, a guide to the right weights, the region, inpainting, writing. */
#pragma once

#include "skin/body/weld.h"
#include "skin/checks/table.h"
#include "skin/repair/repair.h"

#define BLAME_BIT(blame) (1U << (blame))
#define NO_VERTEX UINT32_MAX

enum {
    /* These show at rest, and cause other faults, so they are mended first. */
    BLAMES_AT_REST = BLAME_BIT(BLAME_BROKEN) | BLAME_BIT(BLAME_SUM) | BLAME_BIT(BLAME_LEVER) |
                     BLAME_BIT(BLAME_PARKED),
};

/* repair_probe.c: what the checks find in a fixed set of poses in range. */
Findings repair_probe(Inspector *inspector);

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
double blend_weight(const Blend *blend, int node);
/* Fills the slots, heaviest first and summing to `unit`, from weights whose `binding` is a joint's
 * number in the skin. Reorders `weights`. False, with the slots untouched, if none is positive. */
bool repair_quantise(Influence *weights, size_t count, double unit, WeightSlot *slots,
                     size_t slot_count);
/* Compression may leave a sum off, where glTF forbids that in plain weights. This scales one
 * vertex's packed weights to sum to 1, unless they miss it by enough to be a fault. */
void repair_undo_rounding(const Primitive *primitive, WeightSlot *slots);

/* repair_surface.c: the welded surface. A point is a group of the weld. */
typedef struct Surface {
    const Character *character;
    size_t count;
    Weld weld;
    WeldGraph graph;
    Vec3 *at_cm;
} Surface;

void surface_init(Surface *surface, const Character *character, const uint16_t *blame);
void surface_free(Surface *surface);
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

/* What the weights on one hand should be like. */
typedef struct HandGuide {
    const Hand *hand;
    uint32_t *points;
    Blend *blends; /* for each of those */
    size_t count;
    int *joint_of_node; /* the hand's joint at or above each node, or -1 */
    bool is_faulty, is_mirrored;
    bool may_join, is_joined; /* fingers that share one skin, so that it follows one of them */
} HandGuide;

typedef struct Guide {
    HandGuide *hands;
    size_t count;
    const HandGuide **hand_of; /* for each point; NULL where there is no guide */
    const Blend **blend_of;
} Guide;

/* repair_guide.c: guides the hands in which a vertex is blamed. */
void guide_init(Guide *guide, const Surface *surface, const uint16_t *blame, bool may_join);
void guide_free(Guide *guide);
/* repair_skeleton.c. `normals` are of the surface's points, and face either all out or all in. */
void guide_find_points(HandGuide *guide, const Surface *surface, const Vec3 *normals);
void guide_from_skeleton(HandGuide *guide, const Surface *surface, const Vec3 *normals);
/* repair_mirror.c: false, with nothing changed, unless the hands are mirror images. */
bool guide_from_mirror(HandGuide *guide, const HandGuide *other, const Surface *surface);

/* repair_region.c: from the faults that poses show, the vertices to mend, as a new array of Blame
 * bits. Each level takes in more than the one before. */
enum { REGION_LEVELS = 4 };
uint16_t *repair_grow_region(const Surface *surface, const Guide *guide, const uint16_t *faults,
                             int level);
/* The same for all the fingers of the hands that the guide has joined. */
uint16_t *repair_joined_region(const Surface *surface, const Guide *guide);

/* repair_write.c: new weights for some vertices of a body. */
typedef struct Draft Draft;

Draft *draft_new(const Body *body);
/* A node that the vertex's skin lacks hands its weight to the nearest joint above it. */
void draft_set(Draft *draft, size_t vertex, const Influence *weights, size_t count);
/* For model_write; it lasts as long as the draft. */
ModelEdit draft_edit(const Draft *draft);
void draft_free(Draft *draft);

/* repair_inpaint.c: gives every blamed vertex new weights, if there are any to be had. */
void repair_inpaint(const Surface *surface, const Guide *guide, const uint16_t *blame,
                    Draft *draft);

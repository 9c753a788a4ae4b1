/* Judges many poses of a character's joints quickly. It skips only what no such pose can move: the
 * vertices that are not judged, and the edges and triangles among them. */
#pragma once

#include "skin/faults/seams.h"
#include "skin/kernels/lanes.h"
#include "skin/pose/posed.h"

typedef struct Sweep {
    int *nodes; /* those that move, parents first */
    size_t node_count;
    uint32_t *bindings; /* of those nodes */
    size_t binding_count;
    uint32_t *boundary; /* the ends of its edges that are not judged */
    size_t boundary_count;
    uint32_t *vertices;
    size_t vertex_count;
    uint32_t *hand_vertices; /* those in a hand whose travel is judged */
    size_t hand_vertex_count;
    uint32_t *patch_vertices; /* see sweep_set_patches */
    size_t patch_vertex_count;
    SweptEdge *edges;
    size_t edge_count;
    const SeamPair *seams; /* those that a pose can part; the owner's to set and to free */
    size_t seam_count;
} Sweep;

void sweep_init(Sweep *sweep, const Character *character);
void sweep_free(Sweep *sweep);
/* Lists the corners of the triangles that a pose can shred. A sound body has few. */
void sweep_set_patches(Sweep *sweep, const Body *body, const Triangle *triangles, size_t count);

/* Its edges and its hands' vertices, for lanes_new. */
LaneMesh sweep_mesh(const Sweep *sweep, const Character *character);

/* posed_update_joints for a Posed that has only ever had the joints turned. */
void sweep_update_joints(const Sweep *sweep, const Character *character, Posed *posed);
/* posed_update for a Posed that has only ever had the joints turned. The others skin no more than
 * the hands, the seams, or what can shred. */
void sweep_skin(const Sweep *sweep, const Character *character, Posed *posed);
void sweep_skin_hands(const Sweep *sweep, const Character *character, Posed *posed);
void sweep_skin_patches(const Sweep *sweep, const Character *character, Posed *posed);
void sweep_skin_seams(const Sweep *sweep, const Character *character, Posed *posed);
/* The measures of torn edges and of flung vertices, the second for a pose that turns only hands.
 * The lanes give the same bits. */
double sweep_max_strain(const Sweep *sweep, const Character *character, const Posed *posed);
double sweep_max_travel_cm(const Sweep *sweep, const Character *character, const Posed *posed);

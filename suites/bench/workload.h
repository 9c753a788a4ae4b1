/* The mesh and poses on which skinning is timed. The same on every machine.
 *
 * The mesh is a torus of triangles, with joints scattered over it. Every vertex has four
 * influences with weights above zero, and every pose moves every joint, so nothing can be skipped.
 */
#pragma once

#include "skin/kernels/lanes.h"

enum {
    WORKLOAD_VERTICES = 20000,
    WORKLOAD_INFLUENCES = 4,
    WORKLOAD_JOINTS = 65,
    WORKLOAD_EDGES = 3 * WORKLOAD_VERTICES,
    WORKLOAD_POSES = 4 * LANE_COUNT,
};

typedef enum WorkloadBones {
    WORKLOAD_NEAREST_BONES, /* so neighbours share bones, as on a character */
    WORKLOAD_RANDOM_BONES,  /* the worst case: hardly two vertices have the same */
} WorkloadBones;

typedef struct Workload {
    LaneMesh mesh; /* for lanes_new; it points into the rest */
    Body body;     /* enough for skin_vertex and skin_vertices */
    Vec3 bind_cm[WORKLOAD_VERTICES];
    uint32_t influence_start[WORKLOAD_VERTICES + 1];
    Influence influences[WORKLOAD_VERTICES * WORKLOAD_INFLUENCES];
    SweptEdge edges[WORKLOAD_EDGES];
    Affine palettes[WORKLOAD_POSES][WORKLOAD_JOINTS];
} Workload;

/* Release with free(). */
Workload *workload_new(WorkloadBones bones);

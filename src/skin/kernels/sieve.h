/* Sifts the edges of many poses, LANE_COUNT at a time, for the few that the reference must measure:
 * those that may be over their cap, and those that may have the worst strain of all the poses so
 * far. What it passes over is surely neither, whatever the kernel. Each thread needs its own. */
#pragma once

#include "skin/kernels/lanes.h"

/* An edge or a vertex, and as bits the lanes in which it is in doubt. */
typedef struct Doubt {
    uint32_t item, lanes;
} Doubt;

/* Starts as {0}; free the items. One item may come several times, with different lanes. */
typedef struct Doubts {
    Doubt *items;
    size_t count;
} Doubts;

typedef struct Sieve Sieve;

/* The mesh's edges have weighted ends, and an infinite allowance where their strain does not
 * count. It must list all its vertices of several bones, for sieve_volumes. The arrays must outlive
 * it. */
Sieve *sieve_new(const LaneMesh *mesh, const double *caps_cm, LaneKernel kernel);
void sieve_free(Sieve *sieve);

/* Starts a series of poses, in which no strain up to `least_strain` counts as the worst. Each edge
 * may be its `slack_cm` from the length that the palettes give it; NULL for none. */
void sieve_begin(Sieve *sieve, double least_strain, const double *slack_cm);
/* Takes the next poses. Gives the lanes that floats cannot hold, which it leaves out. */
uint32_t sieve_load(Sieve *sieve, Affine *const *palettes, int count);
void sieve_edges(Sieve *sieve, Doubts *doubts);

/* Says, for every vertex that it lists, what volume is enough: the determinant of its blended
 * matrix is no nearer 0. No column of that matrix, with the weights by size, is longer than
 * `most_gain`. */
void sieve_set_volume(Sieve *sieve, uint32_t vertex, double enough, double most_gain);
/* The vertices of several bones that may not have enough. */
void sieve_volumes(Sieve *sieve, Doubts *doubts);

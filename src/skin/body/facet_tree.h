/* A bounding volume hierarchy over some triangles. Building takes time n log n, moving its boxes to
 * a new pose linear time, and a search about logarithmic time. */
#pragma once

#include "skin/body/facet.h"

typedef struct FacetTree {
    Triangle *triangles;
    size_t count;
    struct FacetBox *boxes;
    const Vec3 *vertices_cm;
} FacetTree;

/* Takes the triangles. The vertices must last until the next fit. */
FacetTree facet_tree_of(Triangle *triangles, size_t count, const Vec3 *vertices_cm);
void facet_tree_fit(FacetTree *tree, const Vec3 *vertices_cm);
void facet_tree_free(FacetTree *tree);

typedef struct FacetSearch {
    Span span;
    double margin_cm;
    void (*visit)(void *context, const Triangle *triangle, const Facet *facet);
    void *context;
} FacetSearch;

typedef struct FacetsNear {
    Vec3 point_cm;
    const double *reach_cm; /* which the visitor may shorten */
    void (*visit)(void *context, const Triangle *triangle, const Facet *facet);
    void *context;
} FacetsNear;

/* Visits the triangles within reach of the point, and some others, roughly the nearest first. It
 * gives up where thousands lie on top of each other. */
void facet_tree_near(const FacetTree *tree, const FacetsNear *search);

/* Visits each triangle that comes within the margin of the span, and some others. False if it gave
 * up, as it does where thousands lie on top of each other. */
bool facet_tree_search(const FacetTree *tree, const FacetSearch *search);

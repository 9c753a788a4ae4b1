/* The skin of the arms that a glove or a sleeve covers in the bind pose. A cover is another piece
 * that bends, and that goes right round the bone. So a plate, a watch, a prop or a lock of hair is
 * none. Near linear in the body. */
#pragma once

#include "skin/body/facet_tree.h"
#include "skin/character/character.h"

/* A vertex, and the point of the cover that lies over it. */
typedef struct Covered {
    uint32_t vertex;
    int joint;    /* whose bone it lies on */
    Vec3 outward; /* from that bone, at length 1, in the vertex's own bind space */
    Triangle cover;
    double shares[3]; /* of the cover's corners in that point */
    bool is_scout;    /* the likeliest to come out, of those on its side of its bone */
} Covered;

/* It lists vertices about a finger's width apart, and none near an opening of its cover, or that is
 * weighted as its cover is. */
typedef struct Layers {
    Covered *items;
    size_t count;
    FacetTree tree; /* of all the arms' triangles, if there are any items */
} Layers;

Layers layers_of(const Character *character);
void layers_free(Layers *layers);

/* Whether `vertex` is in the same layer as `own`, which lies over or under `other`. A layer may be
 * many pieces, so it is a whole primitive, unless that holds both. */
bool layer_holds(const Character *character, uint32_t own, uint32_t other, uint32_t vertex);
/* Whether the triangle is of another piece of the same level of detail, and on no other finger. */
bool layer_may_cover(const Character *character, const Triangle *triangle, uint32_t vertex);

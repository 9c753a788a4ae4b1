/* The pieces of a body: what edges and seams hold together. Two rigid parts that merely touch are
 * two pieces. Near linear in the body. */
#pragma once

#include "skin/faults/inspector.h"

/* The measure of skin that does not follow the joint that it lies on. */
#define DRIFT "cm astray for each radian that a joint turns"

typedef struct Piece {
    const Triangle *triangles; /* those with an area, and weights at every corner */
    size_t count;
    uint32_t first_vertex;
    int rigid_node; /* the heaviest bone of all its vertices, or NO_NODE if they differ */
    /* For each side, the span of the character's list that holds the finger joints which move it.
     */
    struct JointSpan {
        int first, end;
    } fingers[HAND_RIGHT + 1];
} Piece;

typedef struct Pieces {
    Piece *items;
    size_t count;
    uint32_t *first_of; /* for each vertex, the first of its piece */
    Triangle *triangles;
} Pieces;

const Pieces *inspector_pieces(Inspector *inspector);

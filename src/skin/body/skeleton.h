/* The hierarchy in which poses are defined. It is the file's own, except that hand joints stored
 * as siblings, as WebXR has them, are chained. Both give the same rest pose in the world. */
#pragma once

#include "skin/body/body.h"

typedef struct Skeleton {
    size_t count;    /* the body's nodes, numbered alike */
    int *parent;     /* or NO_NODE */
    int *order;      /* parents first */
    Transform *rest; /* each in its parent here */
    size_t chained_count;
} Skeleton;

void skeleton_init(Skeleton *skeleton, const Body *body);
void skeleton_free(Skeleton *skeleton);

/* `own` in the space of a sibling whose scale is even. */
Transform skeleton_under_sibling(const Transform *own, const Transform *above);
/* Hangs `node` under `parent`, its sibling in the file, and keeps it in place. False when the
 * parent's scale is uneven, as no local transform could then do that. Call skeleton_sort after. */
bool skeleton_chain(Skeleton *skeleton, const Body *body, int node, int parent);
void skeleton_sort(Skeleton *skeleton);

/* `local` and `world` have `count` elements. */
void skeleton_world(const Skeleton *skeleton, const Transform *local, Affine *world);
/* Marks everything below a marked node. */
void skeleton_mark_below(const Skeleton *skeleton, bool *marked);

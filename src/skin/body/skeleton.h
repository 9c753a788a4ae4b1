/* The hierarchy in which poses are defined. It is the file's own, except that bones hang from the
 * limb that they follow: hand joints stored as siblings, as WebXR has them, the bones of a control
 * rig that was exported flat, and twist bones. Both give the same rest pose in the world. */
#pragma once

#include "skin/body/body.h"

typedef struct Skeleton {
    size_t count;    /* the body's nodes, numbered alike */
    int *parent;     /* or NO_NODE */
    int *order;      /* parents first */
    Transform *rest; /* each in its parent here */
} Skeleton;

void skeleton_init(Skeleton *skeleton, const Body *body);
void skeleton_free(Skeleton *skeleton);

/* `own` in the space of a sibling whose scale is even. */
Transform skeleton_under_sibling(const Transform *own, const Transform *above);
/* Hangs `node` under `parent`, its sibling in the file, and keeps it in place. False when the
 * parent's scale is uneven, as no local transform could then do that. Call skeleton_sort after. */
bool skeleton_chain(Skeleton *skeleton, const Body *body, int node, int parent);
/* Hangs `node` under any other, or back under its own, and keeps it in place. False if it is that
 * parent's ancestor, or if no local transform could keep it. Call skeleton_sort after. O(depth). */
bool skeleton_hang(Skeleton *skeleton, const Body *body, int node, int parent);
void skeleton_sort(Skeleton *skeleton);

/* Whether `node` is `above`, or below it. O(depth). */
bool skeleton_is_under(const Skeleton *skeleton, int node, int above);
/* `own` in the space of `above`. Both are in the world. */
Transform skeleton_local(const Affine *own, const Affine *above);

/* `local` and `world` have `count` elements. */
void skeleton_world(const Skeleton *skeleton, const Transform *local, Affine *world);
/* Marks everything below a marked node. */
void skeleton_mark_below(const Skeleton *skeleton, bool *marked);

/* A file of clips in its body's units. FBX often misstates its unit, and exporters put a change of
 * unit either in the bones' lengths or in a scale above them. Neither is a fault of a clip. */
#pragma once

#include "formats/model/clip.h"
#include "skin/body/body.h"

/* What one node's translations and scales are multiplied by. */
typedef struct NodeUnits {
    double translation, scale;
} NodeUnits;

/* Converts the rest pose of `source`, whose nodes `driver` gives for the body's. Gives a new array
 * for those nodes, or NULL if both formats state their unit reliably. */
NodeUnits *clip_units_adopt(const Body *body, Body *source, const int *driver);
/* `units` may be NULL. */
void clip_units_apply(const NodeUnits *units, Clip *clip);

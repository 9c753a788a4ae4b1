/* The file's constraints, which turn helper bones as the joints turn. The joints themselves are
 * free of any, as poses and clips drive them. */
#pragma once

#include "skin/character/joint.h"

typedef struct Constraint {
    NodeConstraint stored; /* a weight of -1 undoes the source's turn */
    Quat to_own;           /* for a roll: from the source's rest frame to the node's */
    Vec3 aim;              /* for an aim: toward the source at rest, in the node's frame */
    /* A free joint whose ranges hold every turn that the constraint can make, for the proof. */
    Joint bound;
} Constraint;

typedef struct Constraints {
    Constraint *items; /* a source before what it turns */
    size_t count;
} Constraints;

typedef struct Character Character;

/* Leaves out those in a circle, and those that the skeleton already obeys. Linear in the nodes. */
Constraints constraints_of(const Character *character);
/* Sets each `bound` from the ranges of the joints. */
void constraints_set_ranges(Character *character);
/* Sets the rotations of the constrained nodes from the rest of `local`. O(constraints × depth). */
void constraints_apply(const Character *character, Transform *local);

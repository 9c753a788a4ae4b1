/* Arms as turntables. Each function takes a table that has its frames, and a scene for each frame.
 * The scenes of one arm are drawn alike: all by points or none, and all with fins or none. */
#pragma once

#include "picture/arm_picture.h"
#include "picture/turntable.h"

/* A mesh, with a stick figure that shows which way is up. An arm that is not finite vanishes. */
void arm_turntable_add_arm(Turntable *table, const char *name, const Scene *scenes);
/* The target, the pole and the socket, where there are any, and the elbow. */
void arm_turntable_add_marks(Turntable *table, const Scene *scenes);
/* Holds `count` scenes in view, from where the elbow's move from `a` to `b` is plain. */
void arm_turntable_aim(Turntable *table, const Scene *scenes, size_t count, const Scene *a,
                       const Scene *b);

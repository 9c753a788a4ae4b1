/* Samples and climbs poses with the reference skinning alone, as a check on the proof. */
#pragma once

#include "base/random.h"
#include "skin/pose/posed.h"

typedef struct ClimbedJoint {
    AngleRange box[AXIS_COUNT];
    double angles_deg[AXIS_COUNT];
} ClimbedJoint;

typedef struct Climber {
    const Character *character;
    Posed *posed;
    ClimbedJoint *joints; /* for each of the character's; a box starts as the joint's ranges */
    Random random;
} Climber;

Climber climber_new(const Character *character, uint64_t seed);
void climber_free(Climber *climber);

void climber_open_boxes(Climber *climber);

/* Puts the joints anywhere in their boxes, and updates nothing else of `posed`. */
void climber_sample(Climber *climber);
/* The longest that the pair gets on the way uphill from the present pose. */
double climber_climb(Climber *climber, Edge ends);

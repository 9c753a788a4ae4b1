/* The worst that a clip holds for long enough to be seen, whatever the rate of its keys. */
#pragma once

#include "skin/pose/playhead.h"

typedef struct Gauge {
    /* Gives each of its measures, as a share of what is allowed. The joints are up to date. */
    void (*read)(const void *context, const Posed *posed, double *shares);
    const void *context;
    size_t count;
    double least_share; /* less is of no interest */
    double hold_s;      /* how long a measure must stay near to a value for that to count */
} Gauge;

typedef struct Held {
    double share, time_s; /* 0 if it never held the least */
} Held;

/* Plays the clip, and gives the worst of each measure, as a new array. */
Held *held_worst(Playhead *head, const Gauge *gauge);
/* Goes to that time, and updates the joints. */
const Posed *held_pose(Playhead *head, double time_s);

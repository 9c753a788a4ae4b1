/* Finds the spikes that morph targets throw: patches that are narrow for how far they leave the
 * skin round them. A bulge is wider than it is high, a hand that moves is a large patch, and one
 * that grows stretches alike every way. It looks at the bind pose, where joints add nothing. */
#pragma once

#include "skin/faults/inspector.h"
#include "skin/pose/posed.h"

typedef struct Spike {
    Edge span;  /* its highest vertex, and one at its foot */
    Edge flank; /* an edge that it stretches */
    double height_cm, flank_gain_cm;
    IndexList vertices; /* in no order; they last until the search goes on */
} Spike;

typedef struct SpikeSearch SpikeSearch;

/* For spikes higher than `least_cm` in skin that an arm moves. Linear in the body, and in
 * the targets times the skin that they move there. */
SpikeSearch *spike_search_new(Inspector *inspector, const Morphing *morphing, double least_cm);
void spike_search_free(SpikeSearch *search);

/* Starts again under the morphs of `posed`, which must not change while spikes are taken. */
void spike_search_begin(SpikeSearch *search, const Posed *posed);
/* False after the last. Together, near linear in the skin that the clip morphs steeply. */
bool spike_search_next(SpikeSearch *search, Spike *spike);

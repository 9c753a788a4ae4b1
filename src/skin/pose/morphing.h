/* What a clip does with a body's morph targets. A clip from another file drives the mesh node of
 * the same name, and its targets by name where both files have names, or else by number. */
#pragma once

#include "formats/model/clip.h"
#include "skin/body/morphs.h"

/* A target that has offsets, and that the clip takes from its default weight. */
typedef struct PlayedMorph {
    const Morph *morph;
    const MorphTrack *track; /* the clip's */
    size_t column;
    WeightRange range;
    double most_change; /* its furthest from the default weight, at keys or between; above 0 */
} PlayedMorph;

typedef struct Morphing {
    PlayedMorph *items; /* those of one track are neighbours */
    size_t count;       /* 0 for most clips */
    char *left_out;     /* why a damaged track or target is not played, or NULL */
} Morphing;

/* `clip` is of `source`, and driver[node] is the node there that stands for one of the body's, or
 * -1. Reads the targets that it plays. Free it even after a failure. */
bool morphing_open(const Body *body, Morphs *morphs, const Model *source, const int *driver,
                   const Clip *clip, Morphing *morphing, Error *error);
void morphing_free(Morphing *morphing);

/* Fills `weights`, which has room for `count`, with the targets that are off their default weight
 * at that time. Gives how many. O(targets × log keys). */
size_t morphing_weights(const Morphing *morphing, double time_s, MorphWeight *weights);
/* For each vertex, a bound on how far the clip ever moves its bind position, as a new array: 0 for
 * one that it leaves alone. Skinning scales that as it does the mesh. Linear in the offsets. */
double *morphing_reach_cm(const Morphing *morphing, const Body *body);

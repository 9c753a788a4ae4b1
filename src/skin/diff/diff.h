/* What moved between two records of a body. Both take the baseline's poses, so a difference in how
 * their joints were measured moves nothing. Lengths are the baseline's. */
#pragma once

#include "skin/diff/surface.h"

typedef enum MoveKind {
    MOVE_DEFORMS, /* skin that is still there goes elsewhere in a pose */
    MOVE_GONE,    /* no skin rests where it was */
    MOVE_LOST,    /* a finger or a hand moves no skin now, which no distance excuses */
} MoveKind;

extern const char *const move_kind_names[];

/* The worst in one hand, one arm, or one side of the rest of the body. */
typedef struct Move {
    MoveKind kind;
    char *where, *message;
    HandSide side;
    double distance_cm; /* NaN if there is nothing to measure to */
    int pose;
    const RecordSurface *surface; /* and its vertex that shows this best */
    uint32_t vertex;
    bool is_off_surface; /* the other surface has no skin where that vertex rests */
} Move;

typedef struct SkinDiff {
    RecordSurface before, after;
    double limit_cm; /* what was asked for, unless the records are too coarse for that */
    bool is_coarse;  /* then this is set */
    double most_cm;  /* whether or not that is over the limit */
    Move *moves;     /* the worst first */
    size_t move_count;
} SkinDiff;

/* `limit_cm` is at size 1. NULL if either record cannot be read. */
SkinDiff *skin_diff_new(const Text *before, const Text *after, double limit_cm);
void skin_diff_free(SkinDiff *diff);

/* How far a vertex of one of its surfaces counts as having moved. */
double skin_diff_moved_cm(const SkinDiff *diff, const RecordSurface *surface, uint32_t vertex);

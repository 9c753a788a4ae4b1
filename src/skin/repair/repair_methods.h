/* The ways to mend a body, those that keep most of the artist's work first. */
#pragma once

#include "skin/repair/repair_guide.h"

/* One version of a body, with what all the methods need of it. */
typedef struct Workpiece {
    const uint16_t *faults; /* Blame bits for each vertex */
    const uint16_t *mended; /* the same, for what earlier rounds changed */
    Surface surface;
    Guide skeleton;
    Mirror mirror;
} Workpiece;

/* It must not move until it is freed. */
void workpiece_init(Workpiece *piece, const Character *character, const uint16_t *faults);
void workpiece_free(Workpiece *piece);

/* When a method is tried. */
typedef enum Need {
    NEEDS_POSED_FAULT,
    NEEDS_STORED_FAULT,
    NEEDS_ANY_FAULT, /* even the skeleton's, since it guesses no weights to fit that */
    NEEDS_NOTHING,
} Need;

typedef struct Method {
    /* Drafts new weights, and gives the vertices that get them as a new array of Blame bits. */
    uint16_t *(*draft)(const Workpiece *piece, Draft *draft);
    double most_left; /* it is kept if it leaves no more than this share of the faults */
    Need need;
    bool is_exact; /* it restores weights that the artist painted */
} Method;

/* Ends in {0}. */
extern const Method repair_methods[];

/* Gives new weights to the vertices that have BLAME_CHOSEN. */
uint16_t *draft_chosen(const Workpiece *piece, Draft *draft);

/* Mends a character's weights, and checks the result again. Vertices that are not to blame keep
 * their weights bit for bit, as does all else in the file. Repairing a result changes nothing.
 * Each round poses the hands a fixed number of times and solves a sparse system for each bone. */
#pragma once

#include "formats/formats.h"
#include "skin/character/character.h"

/* Why a vertex is mended, or what is wrong with it, as bit numbers. */
typedef enum Blame {
    BLAME_BROKEN,   /* no weight, or one that is negative, not finite or on no joint */
    BLAME_SUM,      /* they do not sum to 1, or name a joint twice */
    BLAME_LEVER,    /* far from a hand joint that moves it */
    BLAME_PARKED,   /* left on the root, among neighbours that follow a hand */
    BLAME_ADRIFT,   /* in a loose piece of a finger that does not follow it */
    BLAME_SEAM,     /* parts from a copy of itself */
    BLAME_TEAR,     /* ends a torn edge */
    BLAME_SHRED,    /* in a shredded patch */
    BLAME_SLIPPED,  /* in skin that follows other bones than the one it is on */
    BLAME_DEAD,     /* in a hand whose fingers do not move */
    BLAME_CHOSEN,   /* by the caller */
    BLAME_MISBOUND, /* in the region round a fault, and not weighted as its place suggests */
    BLAME_FUSED,    /* in fingers that share one skin, and tear when they part */
    BLAME_COUNT,
} Blame;

typedef struct BlameName {
    const char *code; /* never changes */
    const char *meaning;
} BlameName;

extern const BlameName blame_names[BLAME_COUNT];

/* {0} is the default. */
typedef struct RepairOptions {
    const bool *only; /* for each vertex: exactly these get new weights, and no others */
} RepairOptions;

typedef struct Repair {
    Text glb; /* the mended file */
    /* Blame bits for each vertex: why its weights changed, or 0; and what is still wrong. */
    uint16_t *mended, *remaining;
    size_t mended_count, remaining_count;
    const char *cannot_tell; /* why the result's hands could not be checked, or NULL */
} Repair;

/* The character may have broken weights, and is judged by glTF's rule whatever its engine.
 * `options` may be NULL. Free the repair even after a failure. */
bool repair_character(const Character *character, const RepairOptions *options, Repair *repair,
                      Error *error);
void repair_free(Repair *repair);

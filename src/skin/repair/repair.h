/* Mends a character's weights, and checks the result again. Vertices that are not to blame keep
 * their weights bit for bit, as does all else in the file. Repairing a result changes nothing.
 * Each round poses the hands a fixed number of times and solves a sparse system for each bone. */
#pragma once

#include "formats/formats.h"
#include "skin/faults/finding.h"

typedef struct BlameName {
    const char *code; /* never changes */
    const char *meaning;
} BlameName;

extern const BlameName blame_names[BLAME_COUNT];

typedef struct Repair {
    Text glb;         /* the mended file */
    uint16_t *mended; /* Blame bits for each vertex: why its weights changed, or 0 */
    size_t mended_count;
    Findings left; /* what the checks find in the result, at rest and within the joints' ranges */
} Repair;

/* The character may have broken weights, and is judged by glTF's rule whatever its engine.
 * `only`, unless NULL, marks the vertices that get new weights, and no others do. Free the repair
 * even after a failure. */
bool repair_character(const Character *character, const bool *only, Repair *repair, Error *error);
void repair_free(Repair *repair);

/* The Blame bits that findings give each vertex, as a new array. */
uint16_t *repair_blame(const Character *character, const Findings *findings);

/* Mends a character's weights, and checks the result again. Vertices that are not to blame keep
 * their weights bit for bit, as does all else in the file. Repairing a result changes nothing.
 * Each round poses the hands a fixed number of times and solves a sparse system for each bone. */
#pragma once

#include "formats/formats.h"
#include "skin/faults/symptom.h"

typedef struct BlameName {
    const char *code; /* never changes */
    const char *meaning;
} BlameName;

extern const BlameName blame_names[BLAME_COUNT];

/* What another file had to give. */
typedef struct TransferSummary {
    size_t compared_count, unmatched_count; /* of the vertices on the arms */
    double gap_cm;                          /* the mean, of those that were compared */
    bool spoils;                            /* the result has faults, and the original had none */
    int *lacking;                           /* the arms' bones with skin, where it has none */
    size_t lacking_count;
} TransferSummary;

typedef struct Repair {
    Text glb;         /* the mended file */
    uint16_t *mended; /* Blame bits for each vertex: why its weights changed, or 0 */
    size_t mended_count;
    bool failed_at_rest; /* the original did, so it is faulty whichever poses a run draws */
    /* What repair's own checks find in the result. The verdict on it is that of `run`. */
    Findings left;
    Symptoms symptoms;
    uint16_t *remaining; /* Blame bits for each vertex */
    TransferSummary transfer;
} Repair;

typedef struct RepairRequest {
    /* It may have broken weights, and is judged by glTF's rule whatever its engine. */
    const Character *character;
    const CharacterOptions *options; /* with which it was opened, or NULL */
    const bool *only;      /* unless NULL, these vertices get new weights, and no others */
    const Character *from; /* unless NULL, the new weights are this one's; see transfer.h */
    bool only_tidies;      /* it mends the stored numbers, and moves no skin */
    /* Optional: what the body's own poses and clips show in a version of the file. */
    Findings (*judge_shipped)(const struct RepairRequest *request, const Text *glb);
    const void *context;
} RepairRequest;

/* Free the repair even after a failure. */
bool repair_character(const RepairRequest *request, Repair *repair, Error *error);
void repair_free(Repair *repair);

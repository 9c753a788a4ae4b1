/* A run's table of bodies against poses and clips. A cell gathers every property that has its pose
 * or clip as a case. */
#pragma once

#include "harness/result.h"
#include "skin/faults/symptom.h"
#include "store/store.h"

/* The gravest last. */
typedef enum CellVerdict {
    CELL_PASS,
    CELL_WARN,
    CELL_WAIVED,
    CELL_STAGED,
    CELL_INCONCLUSIVE,
    CELL_FAIL,
    CELL_VERDICT_COUNT,
} CellVerdict;

extern const char *const cell_verdict_names[CELL_VERDICT_COUNT];

/* A row of v_cells. */
typedef struct Cell {
    CaseKind kind;
    char *name;
    CellVerdict verdict;
    double share;      /* the largest of a limit, or NaN */
    cJSON *properties; /* those that give it its verdict, the most telling first; NULL for a pass */
    cJSON *findings;   /* their numbers, the worst first; NULL for a pass */
    double time_s;     /* or NaN */
    int64_t failure;   /* what `replay` takes, or 0 */
} Cell;

/* Its poses, then its staged poses, then its clips. */
typedef struct BodyCells {
    char *body;
    Cell *cells;
    size_t count;
} BodyCells;

/* Starts as {0}. */
typedef struct CellTable {
    BodyCells *bodies;
    size_t count;
} CellTable;

/* A symptom, and the number of the finding that it is part of. */
typedef struct Sighting {
    const Symptom *symptom;
    int64_t finding;
} Sighting;

/* Makes the cells of one body, whose results have their symptoms loaded. The sightings are the most
 * telling first. It goes inside a transaction. */
void store_insert_cells(Store *store, const ResultList *body, const Sighting *sightings,
                        size_t count);
bool store_load_cells(Store *store, int64_t run_id, CellTable *table, Error *error);
/* Or NULL. */
const Cell *cell_table_find(const CellTable *table, const char *body, CaseKind kind,
                            const char *name);
void cell_table_free(CellTable *table);

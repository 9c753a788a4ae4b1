/* The one table of checks on a body. Every verdict on skin comes from here. */
#pragma once

#include "skin/checks/shared_properties.h"
#include "skin/faults/check.h"
#include "skin/kernels/sweep.h"

typedef struct CheckRow {
    const SkinCheck *check;
    /* Optional shortcuts for random poses: skinning no more than the check reads, and its measure
     * from the kernels, for one pose and for a batch. */
    void (*skin)(const Sweep *sweep, const Character *character, Posed *posed);
    double (*measure_swept)(const Sweep *sweep, const Character *character, const Posed *posed);
    void (*measure_lanes)(Lanes *lanes, int count, double *measures);
    bool turns_only_hands;    /* its random poses leave the other joints at rest */
    bool turns_joints_itself; /* though it is made at rest, so chosen joints will do for hands */
} CheckRow;

/* Ends in {0}. */
extern const CheckRow skin_checks[];

/* The row with that property, which must exist. */
const CheckRow *skin_check_of(const char *property);
/* Whether it is made on that occasion, and not as a part of lint. */
bool skin_check_applies(const SkinCheck *check, Occasion occasion);
/* The config's limit for it, or else the default at the character's size; for NULL, at size 1. */
double skin_check_limit(const SkinCheck *check, const Character *character, Occasion occasion);

Findings skin_inspect(const CheckRow *row, Inspection inspection);
/* With every check of the occasion that the command makes, or with NULL that `run` makes. The
 * measure is the largest share of a default limit. */
Findings skin_inspect_all(const char *command, Inspection inspection);

/* What random poses move. */
const Sweep *inspector_sweep(Inspector *inspector);

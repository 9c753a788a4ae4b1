/* Every fault of a posed mesh at once: torn edges, open seams, shredded patches and collapse.
 * Making a judge and judging a pose are each linear in the body. */
#pragma once

#include "skin/faults/collapse.h"
#include "skin/faults/shred.h"
#include "skin/faults/stretch.h"

/* Holds scratch space, so one for each thread. The character must outlive it. */
typedef struct Judge {
    const Character *character;
    Seams seams;
    Shredder *shredder;
    double *rest_volumes;
} Judge;

Judge *judge_new(const Character *character);
void judge_free(Judge *judge);

typedef struct Faults {
    Stretch stretch;
    SeamGaps seams;
    Shred shred;
    Collapse collapse;
} Faults;

/* `posed_cm` and `palette` are a Posed's. With no palette, collapse is not looked for. */
Faults judge_pose(const Judge *judge, const Vec3 *posed_cm, const Affine *palette);

/* The worst tear, seam or patch of the hands, as a share of its limit; above 1, or NaN, fails. */
double faults_severity(const Character *character, const Faults *faults);
bool faults_fail(const Faults *faults);

/* Adds a line for each of the worst faults that fail, up to `most` of a kind. Each starts with
 * `indent` and ends in a newline. */
void faults_add_failures(const Character *character, const Faults *faults, size_t most,
                         const char *indent, Text *text);
/* What only warns, such as "3 torn edges away from the hands; 2 collapsed vertices", as a new
 * string; or NULL. */
char *faults_warning(const Faults *faults);

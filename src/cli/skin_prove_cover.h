/* For `skin prove`: the poses and clips that leave the ranges. */
#pragma once

#include "cli/pose_files.h"
#include "skin/proof/prove_cover.h"

typedef struct Outlier {
    const char *kind; /* "pose" or "clip" */
    char *name;
    Excess excess;
} Outlier;

/* Starts as {0}. */
typedef struct Coverage {
    size_t compared_count;
    Outlier *outliers;
    size_t outlier_count;
    JointRanges wide; /* the character's ranges, widened to hold them */
    bool is_widened;  /* --cover was given */
} Coverage;

/* Compares the body's pose files and its library of clips with its ranges. Free the
 * coverage even after a failure. */
bool coverage_read(const Args *args, const Character *character, Coverage *coverage, Error *error);
void coverage_free(Coverage *coverage);

void coverage_add_json(const Coverage *coverage, const Body *body, cJSON *json);
void coverage_say(const Coverage *coverage, const Body *body);

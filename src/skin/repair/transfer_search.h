/* The closest point of the source that may give its weights to a point of the target. */
#pragma once

#include "skin/repair/transfer_stages.h"

typedef struct Search {
    const Transfer *transfer;
    uint32_t vertex;
    Vec3 at_cm;
    Vec3 normal;           /* that the source must have, or 0 for any */
    double least_cosine;   /* of the angle between the two */
    const uint32_t *piece; /* of the source, which the point must lie squarely over; or NULL */
    double reach_cm;
    Match best;
} Search;

Search search_from(const Transfer *transfer, uint32_t point, double reach_cm);
/* Leaves `best` as it is if nothing is within reach. */
void search_run(Search *search);

/* Whether that vertex of the source is of the same level of detail and the same character as this
 * one of the target, and not of its own piece. */
bool transfer_may_give(const Transfer *transfer, uint32_t theirs, uint32_t own);
/* Whether a point that is this step from a surface lies beside it rather than over it. */
bool stands_aside(Vec3 step_cm, Vec3 normal);

Vec3 match_normal(const Transfer *transfer, const Match *match);
uint32_t match_piece(const Transfer *transfer, const Match *match);

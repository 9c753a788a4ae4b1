/* Which vertices and bones make a pose's faults. */
#pragma once

#include "skin/faults/finding.h"
#include "skin/pose/posed.h"

typedef struct Culprits {
    uint32_t *vertices; /* the worst first; to free */
    size_t count;
    bool at_seam; /* all of them */
} Culprits;

/* The vertices of the findings that fail, or if `worst` has a witness, those that it shows. */
Culprits culprits_of(const Body *body, const Findings *findings, const Finding *worst);
/* Adds a line for each bone whose weights drag them out of place, and with `with_vertices` one of
 * the vertices that are dragged most. */
void culprits_add_blame(const Character *character, const Posed *posed, const Culprits *culprits,
                        bool with_vertices, Text *text);

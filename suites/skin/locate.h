/* The skin that a run's finding is about, and a pose that shows it. A sweep keeps neither, so they
 * are found again, with no seed. */
#pragma once

#include "store/findings.h"
#include "suites/skin/fixture.h"

typedef struct Location {
    const StoredFinding *finding; /* the caller's */
    bool *vertices;               /* marks; for a fault of bones, the skin of its place */
    Posed *posed;                 /* lasts no longer than the fixture; its vertices are not set */
    Playback playback;            /* the finding's clip, or {0} */
    double beside_s;              /* in that, as in a Finding */
} Location;

/* Fills in the rest of each location, whose finding is of this body. */
void skin_locate(const SkinFixture *skin, Location *locations, size_t count);
void location_free(Location *location);

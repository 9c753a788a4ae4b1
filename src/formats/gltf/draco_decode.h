/* The Draco library itself. Bad data can crash it, so only the process of draco.c calls this. */
#pragma once

#include "formats/gltf/draco.h"

/* Beyond even a flat, regular grid. */
enum { DRACO_MAX_ITEMS_PER_BYTE = 1000 };

/* Unpacks the one mesh of this process. `corners` gets three 32-bit indices a triangle. */
bool draco_decode(GltfBytes packed, DracoCounts most, DracoCounts *counts, Text *corners,
                  Error *error);
/* Appends an attribute's value for each vertex of that mesh. */
bool draco_decode_attribute(uint32_t id, GltfShape shape, GltfComponent *component, Text *values,
                            Error *error);
/* The step to which an attribute that was appended is quantised, or 0. The first call unpacks the
 * mesh again, since the library forgets the step once it has applied it. */
double draco_decode_step(GltfBytes packed, uint32_t id);

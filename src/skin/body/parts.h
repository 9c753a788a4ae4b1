#pragma once

#include "skin/body/body.h"

/* Reads the meshes that make the body, and fills its bindings and its count of levels. The rest
 * pose must be known. */
bool body_read_parts(Body *body, bool allow_scenery, Error *error);

/* Turns the weights that a file stores into the influences that skinning uses. */
#pragma once

#include "skin/body/body.h"

/* Fills the influences and weight faults of a body that is being loaded. */
bool body_derive_influences(Body *body, bool allow_broken, Error *error);

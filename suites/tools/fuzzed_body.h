/* Bodies that no artist would make: any weights, scales, bind pose and ranges. */
#pragma once

#include "suites/tools/bodies.h"

/* Fails the case and gives NULL if the body does not open. */
Character *draw_fuzzed_character(Trial *trial);

#pragma once

#include "skin/body/body.h"

/* How far a vertex's weights may sum from 1, given how they are stored. */
double weight_sum_tolerance(const Primitive *primitive);

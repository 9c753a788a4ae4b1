/* A spike is a jump out and straight back, which the motion round it does not lead up to. A punch
 * is as fast, but takes several frames each way. */
#pragma once

#include "skin/faults/trail.h"

/* Looks for a spike that starts at that frame. One that goes to the rest pose gets the other rule.
 */
void find_spikes(const Trail *trail, size_t frame, const Rule *spike, const Rule *rest_frame);

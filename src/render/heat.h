/* A colour scale from pale through orange to dark violet. It darkens all the way, so its order
 * survives any colour blindness, and grey print. */
#pragma once

#include "render/image.h"

/* From 0 to 1, clamped. NaN is drawn as the hottest, so that it is never hidden. */
Colour heat_colour(double amount);

enum { HEAT_LEGEND_PX = 76 };

/* Draws the scale from 0 to 1 across the bottom HEAT_LEGEND_PX of a picture. */
void heat_legend(Image *image, const char *title);

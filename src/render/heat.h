/* Colour scales from 0 to 1, clamped. Each darkens all the way, so its order survives any colour
 * blindness, and grey print. NaN is drawn as the darkest, so that it is never hidden. */
#pragma once

#include "render/image.h"

typedef Colour ColourScale(double amount);

/* For harm: from pale through orange to dark violet. */
Colour heat_colour(double amount);
/* For a bone's weight: from pale to dark blue. */
Colour weight_colour(double weight);

enum { HEAT_LEGEND_PX = 76 };

/* Draws a scale from 0 to 1 across the bottom HEAT_LEGEND_PX of a picture. */
void heat_legend(Image *image, ColourScale *scale, const char *title);

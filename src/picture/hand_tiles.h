/* The tiles of a contact sheet: a body's hands side by side, in one pose after another. */
#pragma once

#include "picture/turntable.h"
#include "skin/pose/pose.h"

/* One for each pose, as a new array; NULL if the body has no hand with skin. Each hand is seen from
 * its own wrist, and at one scale throughout. */
Image *hand_tiles(const Character *character, const HandPose *poses, size_t count, int hand_px);

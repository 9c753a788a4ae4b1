/* Lays one record's skeleton over another's, whatever their units, axes and names. */
#pragma once

#include "skin/diff/skin_record.h"

/* The similarity that takes most of the joints of `after` to those of `before`. */
Affine align_frame(const SkinRecord *before, const SkinRecord *after);
/* For each bone of `after`, the one of `before` that it is, or 0; as a new array. */
uint16_t *align_bones(const SkinRecord *before, const SkinRecord *after, const Affine *frame);

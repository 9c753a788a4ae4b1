/* A hash of a model, kept inside it, by which rigproof knows a model that is still as it wrote it.
 * The 64 bits are spaces and tabs where white space means nothing, so no value in the model changes
 * and no reader sees them: after the brace that opens a GLB's JSON, or ending a text's first line.
 */
#pragma once

#include "base/text.h"

/* `model` is a whole GLB, .gltf or OBJ file that rigproof has just made. */
void seal_add(Text *model);
bool seal_is_intact(Text *model);

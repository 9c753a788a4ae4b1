/* Weights copied from one skin to another, after "Robust Skin Weights Transfer via Weight
 * Inpainting" (Abdrashitov, Raichstat, Monsen and Hill, 2023): a point takes the weights of the
 * closest surface that is near and faces the same way, and the others are inpainted.
 *
 * The new weights go in the draft, and each vertex that gets some has BLAME_MATCHED or
 * BLAME_INPAINTED in the region. Time is n log n in the vertices. */
#pragma once

#include "skin/repair/repair_methods.h"

/* From another file, onto the arms wherever they differ from it. `only`, unless NULL, marks the
 * vertices that may change, besides those that `other` gives to the character's chosen bones. Fails
 * if `other` does not fit. Free `summary->lacking` in any case. */
bool transfer_from(const Character *character, const Character *other, const bool *only,
                   Draft *draft, uint16_t *region, TransferSummary *summary, Error *error);

/* From the skin beneath, onto each glove or sleeve that has a fault or has been mended some other
 * way, unless that skin has faults of its own. A Method. */
uint16_t *draft_layers(const Workpiece *piece, Draft *draft);

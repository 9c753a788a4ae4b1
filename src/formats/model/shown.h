/* Which of a model's nodes count, and at what level of detail. For model_complete, which calls
 * these in their order once the nodes are named and ordered. */
#pragma once

#include "formats/model/model.h"

/* Settles `is_hidden`, `is_joint` and `is_spare`. Linear in the nodes and joints. */
void model_settle_shown(Model *model);
/* Settles `lod`: what the format gave is inherited, and other meshes go by their names. */
void model_settle_lods(Model *model);

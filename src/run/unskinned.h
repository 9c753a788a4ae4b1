/* Of the models with no skinned mesh, tells a body that has lost its skin from a prop or clips. */
#pragma once

#include "skin/body/body.h"

#define LOST_SKIN_REASON                                                                           \
    "has a mesh and an arm's skeleton but no skin; bind the mesh to the skeleton, and export it "  \
    "with skinning on"

/* `body` was loaded with allow_no_skin, and has no triangles. `hand_map` may be NULL. */
bool body_has_lost_its_skin(const Body *body, const cJSON *hand_map);

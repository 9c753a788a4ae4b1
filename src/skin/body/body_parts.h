/* The stages of loading a body, in their order. For body.c alone. Whatever a failed stage has put
 * in the body, body_free releases. */
#pragma once

#include "skin/body/body.h"

/* Nodes, their rest pose, and bindings. Skin s gets the bindings from skin_start[s] up to
 * skin_start[s + 1]. */
bool body_read_skeleton(Body *body, size_t *skin_start, Error *error);
/* Primitives, bind positions and triangles. */
bool body_read_mesh(Body *body, const size_t *skin_start, Error *error);
/* Influences and weight faults, from the primitives' slots. */
bool body_derive_influences(Body *body, bool allow_broken, Error *error);

/* Puts the primitive's place in the file in front of the message. Gives false. */
bool body_error_in(const BodyPrimitive *primitive, Error *error);

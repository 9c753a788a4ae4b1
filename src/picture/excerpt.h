/* As much of a body's mesh as a page can hold: whole at the fault, and coarser away from it. */
#pragma once

#include "picture/turntable.h"
#include "skin/pose/posed.h"

/* A triangle gets the most that any of its corners has. */
typedef enum Fineness {
    FINENESS_NONE,
    FINENESS_FAR,
    FINENESS_NEAR,
    FINENESS_FAULT,
    FINENESS_COUNT
} Fineness;

typedef struct Excerpt {
    uint32_t *vertices; /* the body's numbers */
    size_t vertex_count;
    Triangle *triangles; /* by its own */
    size_t triangle_count;
} Excerpt;

/* Puts a character in one frame after another. It sets `local` and `morphs`. */
typedef struct Poser {
    const Character *character;
    size_t frame_count;
    void (*pose)(const void *context, size_t frame, Posed *posed);
    const void *context;
} Poser;

/* `details` has a Fineness for each vertex. Near linear in the body. */
Excerpt excerpt_make(const Body *body, const uint8_t *details);
void excerpt_free(Excerpt *excerpt);

/* The excerpt in the poser's frames, with no name, colours or joints. `body` is the character's, or
 * one with the same nodes and vertices and other weights. */
TurntableMesh excerpt_mesh(const Excerpt *excerpt, const Body *body, const Poser *poser);

/* Puts it in that frame, and updates its joints. */
static inline void poser_strike(const Poser *poser, size_t frame, Posed *posed)
{
    posed_reset(posed, poser->character);
    poser->pose(poser->context, frame, posed);
    posed_update_joints(posed, poser->character);
}

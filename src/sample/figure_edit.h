/* Changes to a figure at life size, in the scene's centimetres. Bones are named by globs, with
 * spaces between them. */
#pragma once

#include "sample/sample.h"

bool figure_bone_matches(const SampleBody *body, int joint, const char *bones);
/* The first joint that matches, which must exist. */
int figure_bone(const SampleBody *body, const char *bones);
/* Turns a name that ends in _l into one that ends in _r, and the reverse. */
void figure_swap_side(SampleJoint *joint);

/* Moves weight, as a stroke of a weight brush does. */
typedef struct Stroke {
    const char *from;
    const char
        *to;     /* one bone, or one of those below, which depend on the bone that had the weight */
    double part; /* of the weight; 0 for all */
    Vec3 centre_cm;
    double radius_cm; /* 0 for everywhere */
    bool is_soft;     /* fades to nothing at the radius */
} Stroke;

#define TO_OTHER_SIDE "<other side>"
#define TO_KNUCKLE "<knuckle>"
#define TO_WRIST "<wrist>"

/* Paints the mesh that was added last. */
void figure_paint(SampleBody *body, const Stroke *stroke);

/* A mesh to make of a body's triangles. */
typedef struct Piece {
    NewMesh mesh;      /* its name, kind and parent */
    const char *bones; /* takes the triangles of which these own a corner; NULL for all */
    bool is_inverse;   /* takes the others instead */
    double lift_cm;    /* along the normals */
} Piece;

/* Adds a piece of the first mesh of `source`, which may be `body` itself. */
void figure_add_mesh(SampleBody *body, const SampleBody *source, const Piece *piece);

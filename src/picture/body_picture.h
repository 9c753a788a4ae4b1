/* A posed character as a PNG: rows of four labelled views. Linear in the body, plus the pixels.
 *
 *     Text png = {0};
 *     picture_png(character, posed, &(PictureDef){.heat = true, .frame = FRAME_FAULT}, &png);
 */
#pragma once

#include "base/text.h"
#include "skin/faults/reaching.h"

typedef enum PictureFrame {
    FRAME_HANDS, /* a row for each hand; the whole body when there is none */
    FRAME_BODY,
    FRAME_FAULT, /* the worst fault, or else the most stretched edge; the hands if none stretches */
    FRAME_WEIGHTS, /* a row for each patch of skin with `weights`; of several, the body first */
} PictureFrame;

/* {0} is both hands in clay. */
typedef struct PictureDef {
    PictureFrame frame;
    HandSide side;       /* if given, only this side's hands, or their faults */
    bool heat;           /* colours the stretch, and marks the faults */
    bool beside_rest;    /* puts the rest pose above each row */
    const Posed *beside; /* in place of the rest pose, such as a clip's frame before; or NULL */
    /* If any, they are marked, and the picture is framed on the first unless it is FRAME_BODY. */
    const uint32_t *vertices;
    size_t vertex_count;
    const Edge *layers; /* or NULL: with `heat`, tints the layer of `b`, which lies over `a` */
    /* Or NULL. It is marked, the whole arm comes first, and the natural arm stands for `beside`. */
    const Reaching *reach;
    int view_px;         /* each view's side; 0 for the default */
    const char *title;   /* or NULL */
    const char *weights; /* or NULL: in place of `heat`, colours the weight on bones of this glob */
} PictureDef;

/* Appends the file to `png`. It reads the `world` and `vertices_cm` of `posed`; NULL is rest. */
void picture_png(const Character *character, const Posed *posed, const PictureDef *def, Text *png);

typedef struct PictureBody {
    const Character *character;
    const Posed *posed;
    const char *title; /* or NULL */
} PictureBody;

/* Each row twice, from the same cameras. The meshes may differ, so the def's vertices are of
 * `after` alone. It must have no reach, and its title and poses beside are not read. */
void picture_pair_png(const PictureBody *before, const PictureBody *after, const PictureDef *def,
                      Text *png);
/* One row for every two hands: each in clay, and beside it as a heat map. */
void picture_overview_png(const Character *character, const Posed *posed, int view_px, Text *png);
/* What picture_png frames, as a posed GLB whose vertex colours are its skin's. Unless
 * `most_triangles` is 0, it keeps that many, nearest to the first marked vertex. */
bool picture_glb(const Character *character, const Posed *posed, const PictureDef *def,
                 size_t most_triangles, Text *glb, Error *error);

/* Pictures in memory: flat drawing, text, sheets and PNG. Pixel (0, 0) is at the top left, and
 * whatever falls outside a picture is cut off. */
#pragma once

#include <stdint.h>

#include "base/text.h"

/* sRGB, from 0 to 1. */
typedef struct Colour {
    float r, g, b;
} Colour;

extern const Colour colour_paper, colour_ink, colour_clay;

static inline Colour colour_mix(Colour a, Colour b, float t)
{
    return (Colour){a.r + (b.r - a.r) * t, a.g + (b.g - a.g) * t, a.b + (b.b - a.b) * t};
}

/* NaN gives 0. */
static inline uint8_t colour_byte(float channel)
{
    return channel >= 1 ? 255 : channel > 0 ? (uint8_t)(channel * 256) : 0;
}

typedef struct Image {
    int width, height;
    uint8_t (*pixels)[3]; /* row by row */
} Image;

/* Both sides must be positive. */
Image image_new(int width, int height, Colour background);
void image_free(Image *image);

/* Lays `cover` of a colour, from 0 to 1, over one pixel. */
void image_blend(Image *image, double x, double y, Colour colour, double cover);
/* Pixels that the rectangle covers in part are blended. */
void image_fill(Image *image, double x, double y, double width, double height, Colour colour);
void image_paste(Image *image, const Image *part, int x, int y);

/* One line of text, by its top left corner. The size is the line's height, and TEXT_LINE_PX is
 * small print. What the font lacks, or is not UTF-8, is drawn as a box. */
enum { TEXT_LINE_PX = 16, LABEL_PX = 24 };
void image_text(Image *image, double x, double y, double size_px, Colour colour, const char *text);
double image_text_width_px(double size_px, const char *text);
/* In ink, on whole pixels. `align` is 0 for text that starts at `x`, and 1 for text that ends
 * there. */
void image_label(Image *image, double x, double y, double align, const char *text);
/* At LABEL_PX, or smaller to fit in `width`. */
void image_caption(Image *image, double x, double y, int width, Colour colour, const char *text);

typedef struct Sheet {
    Image *views;
    const char *const *labels; /* one a view, or NULL; a long one shrinks to fit */
    int count, columns;        /* both positive */
    int footer_px;             /* left blank at the bottom, for a legend */
} Sheet;

/* Lays views out in rows, in cells the size of the largest, and frees them. */
Image image_sheet(const Sheet *sheet);

/* Appends the picture to `png` as a PNG file. */
void image_png(const Image *image, Text *png);
/* Whether a PNG file names rigproof as its software, as those do. */
bool image_png_is_ours(const Text *png);
/* Shaded skin takes a fifth of the bytes so. `quality` is from 1 to 100. */
void image_jpeg(const Image *image, int quality, Text *jpeg);

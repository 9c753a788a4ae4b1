#include <math.h>
#include <stb/stb_truetype.h>

#include "base/embedded.h"
#include "base/unicode.h"
#include "render/image.h"

/* As shares of a line's height. They leave room for accents on capitals, and between lines. */
static const double em_share = 0.78, baseline_share = 0.76;

/* Sets a line of text, one glyph at a time. */
typedef struct Typesetter {
    stbtt_fontinfo font;
    const char *rest;
    float scale; /* pixels in a unit of the font */
    int glyph;   /* 0 is the box that stands for a missing one */
    double start_px, end_px;
} Typesetter;

static Typesetter typesetter_make(double size_px, const char *text)
{
    Typesetter setter = {.rest = text};
    stbtt_InitFont(&setter.font, embedded_font, 0);
    setter.scale = stbtt_ScaleForMappingEmToPixels(&setter.font, (float)(em_share * size_px));
    return setter;
}

static bool next_glyph(Typesetter *setter)
{
    if (!*setter->rest)
        return false;
    uint32_t code = 0;
    size_t length = utf8_decode(setter->rest, &code);
    setter->rest += length ? length : 1;
    int last = setter->glyph, advance;
    setter->glyph = length ? stbtt_FindGlyphIndex(&setter->font, (int)code) : 0;
    stbtt_GetGlyphHMetrics(&setter->font, setter->glyph, &advance, NULL);
    int kerning = stbtt_GetGlyphKernAdvance(&setter->font, last, setter->glyph);
    setter->start_px = setter->end_px + (double)setter->scale * kerning;
    setter->end_px = setter->start_px + (double)setter->scale * advance;
    return true;
}

static void draw_glyph(Image *image, const Typesetter *setter, double x, double baseline,
                       Colour colour)
{
    int width, height, left, top;
    uint8_t *covers = stbtt_GetGlyphBitmapSubpixel(&setter->font, setter->scale, setter->scale,
                                                   (float)(x - floor(x)), 0, setter->glyph, &width,
                                                   &height, &left, &top);
    for (int row = 0; covers && row < height; row++)
        for (int column = 0; column < width; column++)
            if (covers[row * width + column])
                image_blend(image, floor(x) + left + column, baseline + top + row, colour,
                            covers[row * width + column] / 255.0);
    stbtt_FreeBitmap(covers, NULL);
}

double image_text_width_px(double size_px, const char *text)
{
    Typesetter setter = typesetter_make(size_px, text);
    while (next_glyph(&setter))
        continue;
    return setter.end_px;
}

void image_text(Image *image, double x, double y, double size_px, Colour colour, const char *text)
{
    if (!(size_px > 0 && isfinite(x)))
        return;
    /* On a whole pixel, so that the letters' feet are sharp. */
    double baseline = round(y + baseline_share * size_px);
    for (Typesetter setter = typesetter_make(size_px, text); next_glyph(&setter);)
        draw_glyph(image, &setter, x + setter.start_px, baseline, colour);
}

void image_label(Image *image, double x, double y, double align, const char *text)
{
    image_text(image, round(x - align * image_text_width_px(LABEL_PX, text)), round(y), LABEL_PX,
               colour_ink, text);
}

void image_caption(Image *image, double x, double y, int width, Colour colour, const char *text)
{
    double fit = fmin(1, width / (1 + image_text_width_px(LABEL_PX, text)));
    image_text(image, x, y + baseline_share * LABEL_PX * (1 - fit), LABEL_PX * fit, colour, text);
}

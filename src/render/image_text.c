#include <math.h>
#include <stb/stb_easy_font.h>

#include "base/unicode.h"
#include "render/image.h"

/* Steps over one character, and gives it as a string that the font can draw. */
static const char *next_glyph(const char *text, char glyph[2])
{
    uint32_t code = 0;
    size_t length = utf8_decode(text, &code);
    glyph[0] = length == 1 && code >= ' ' && code <= '~' ? *text : '?';
    glyph[1] = '\0';
    return text + (length ? length : 1);
}

double image_text_width_px(double size_px, const char *text)
{
    double width = 0;
    for (char glyph[2]; *text;) {
        text = next_glyph(text, glyph);
        width += stb_easy_font_width(glyph);
    }
    return width * size_px / TEXT_LINE_PX;
}

void image_text(Image *image, double x, double y, double size_px, Colour colour, const char *text)
{
    double scale = size_px / TEXT_LINE_PX;
    for (char glyph[2]; *text;) {
        struct {
            float x, y, z;
            uint8_t colour[4];
        } strokes[32][4];
        text = next_glyph(text, glyph);
        int count = stb_easy_font_print(0, 0, glyph, NULL, strokes, sizeof strokes);
        for (int i = 0; i < count; i++)
            image_fill(image, x + strokes[i][0].x * scale, y + strokes[i][0].y * scale,
                       (strokes[i][2].x - strokes[i][0].x) * scale,
                       (strokes[i][2].y - strokes[i][0].y) * scale, colour);
        x += stb_easy_font_width(glyph) * scale;
    }
}

void image_label(Image *image, double x, double y, double align, const char *text)
{
    image_text(image, round(x - align * image_text_width_px(LABEL_PX, text)), round(y), LABEL_PX,
               colour_ink, text);
}

void image_caption(Image *image, double x, double y, int width, Colour colour, const char *text)
{
    double fit = fmin(1, width / (1 + image_text_width_px(LABEL_PX, text)));
    image_text(image, x, y, LABEL_PX * fit, colour, text);
}

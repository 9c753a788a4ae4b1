#include "render/image.h"

#include <assert.h>
#include <stb/stb_image_write.h>
#include <string.h>

#include "base/memory.h"
#include "base/vec.h"

const Colour colour_paper = {1, 1, 1};
const Colour colour_ink = {0.12F, 0.13F, 0.16F};
const Colour colour_clay = {0.88F, 0.79F, 0.71F};

Image image_new(int width, int height, Colour background)
{
    size_t count = (size_t)width * height;
    Image image = {width, height, memory_new(count, sizeof *image.pixels)};
    uint8_t pixel[3] = {colour_byte(background.r), colour_byte(background.g),
                        colour_byte(background.b)};
    for (size_t i = 0; i < count; i++)
        memcpy(image.pixels[i], pixel, sizeof pixel);
    return image;
}

void image_free(Image *image)
{
    free(image->pixels);
    *image = (Image){0};
}

void image_blend(Image *image, double x, double y, Colour colour, double cover)
{
    if (!(x >= 0 && x < image->width && y >= 0 && y < image->height))
        return;
    float channels[3] = {colour.r, colour.g, colour.b};
    uint8_t *pixel = image->pixels[(size_t)y * image->width + (size_t)x];
    for (int c = 0; c < 3; c++)
        pixel[c] = colour_byte(lerp(pixel[c] / 255.0, channels[c], cover));
}

void image_fill(Image *image, double x, double y, double width, double height, Colour colour)
{
    double left = clamp(x, 0, image->width), right = clamp(x + width, 0, image->width);
    double top = clamp(y, 0, image->height), bottom = clamp(y + height, 0, image->height);
    if (!(left < right && top < bottom))
        return;
    for (int row = (int)top; row < bottom; row++)
        for (int column = (int)left; column < right; column++) {
            double cover = (fmin(column + 1, right) - fmax(column, left)) *
                           (fmin(row + 1, bottom) - fmax(row, top));
            image_blend(image, column, row, colour, cover);
        }
}

void image_paste(Image *image, const Image *part, int x, int y)
{
    int left = (int)clamp(x, 0, image->width);
    int right = (int)clamp((double)x + part->width, 0, image->width);
    int bottom = (int)clamp((double)y + part->height, 0, image->height);
    for (int row = y < 0 ? 0 : y; row < bottom && left < right; row++)
        memcpy(image->pixels[(size_t)row * image->width + left],
               part->pixels[(size_t)(row - y) * part->width + (left - x)],
               (right - left) * sizeof *image->pixels);
}

Image image_sheet(const Sheet *sheet)
{
    enum { GAP_PX = 8 };
    int width = 0, height = 0, label_px = sheet->labels ? LABEL_PX : 0;
    for (int i = 0; i < sheet->count; i++) {
        width = sheet->views[i].width > width ? sheet->views[i].width : width;
        height = sheet->views[i].height > height ? sheet->views[i].height : height;
    }
    assert(sheet->count > 0 && sheet->columns > 0);
    int columns = sheet->columns < sheet->count ? sheet->columns : sheet->count;
    int rows = (sheet->count + columns - 1) / columns;
    int step_x = width + GAP_PX, step_y = label_px + height + GAP_PX;
    Image image = image_new(GAP_PX + columns * step_x, GAP_PX + rows * step_y + sheet->footer_px,
                            colour_paper);
    for (int i = 0; i < sheet->count; i++) {
        int x = GAP_PX + i % columns * step_x, y = GAP_PX + i / columns * step_y;
        image_paste(&image, &sheet->views[i], x, y + label_px);
        image_free(&sheet->views[i]);
        if (sheet->labels && sheet->labels[i])
            image_caption(&image, x, y, width, colour_ink, sheet->labels[i]);
    }
    return image;
}

/* A tEXt chunk that names us, and then IEND: each a length, a type, contents and a CRC. */
static const char PNG_ENDING[] = "\0\0\0\x11tEXtSoftware\0rigproof\xf0\xc9\xcb\xae"
                                 "\0\0\0\0IEND\xae\x42\x60\x82";
enum { ENDING_BYTES = sizeof PNG_ENDING - 1, IEND_BYTES = 12 };

static void collect(void *file, void *bytes, int count)
{
    text_add_bytes(file, bytes, count);
}

bool image_png_is_ours(const Text *png)
{
    return png->length > ENDING_BYTES &&
           memcmp(png->data + png->length - ENDING_BYTES, PNG_ENDING, ENDING_BYTES) == 0;
}

void image_png(const Image *image, Text *png)
{
    /* By default the encoder tries five filters on each row, which doubles its time for little. */
    stbi_write_force_png_filter = 2;
    stbi_write_png_compression_level = 5;
    if (!stbi_write_png_to_func(collect, png, image->width, image->height, 3, image->pixels, 0))
        memory_exhausted();
    png->length -= IEND_BYTES;
    text_add_bytes(png, PNG_ENDING, ENDING_BYTES);
}

void image_jpeg(const Image *image, int quality, Text *jpeg)
{
    if (!stbi_write_jpg_to_func(collect, jpeg, image->width, image->height, 3, image->pixels,
                                quality))
        memory_exhausted();
}

#include <criterion/criterion.h>
#include <math.h>
#include <stb/stb_image.h>

#include "render/heat.h"

Test(render_image, fills_and_pastes_inside_the_picture)
{
    Image image = image_new(3, 1, (Colour){0}), part = image_new(2, 2, (Colour){0, 1, 0});
    image_fill(&image, -5, -5, 6.5, 50, (Colour){1, 0, 0});
    image_fill(&image, NAN, 0, 1, 1, colour_paper);
    image_paste(&image, &part, 2, -1);
    image_paste(&image, &part, -9, 0);
    cr_assert_arr_eq(image.pixels, ((uint8_t[]){255, 0, 0, 128, 0, 0, 0, 255, 0}), 9);
    image_free(&image);
    image_free(&part);
}

Test(render_image, a_sheet_survives_png)
{
    Image views[] = {image_new(30, 20, (Colour){1, 0, 0}), image_new(10, 10, (Colour){0, 1, 0}),
                     image_new(30, 20, (Colour){0, 0, 1})};
    Image sheet = image_sheet(&(Sheet){views, NULL, 3, 2, 5});
    Text png = {0};
    image_png(&sheet, &png);
    int width, height, channels;
    uint8_t *read =
        stbi_load_from_memory((const uint8_t *)png.data, png.length, &width, &height, &channels, 3);
    cr_assert(read && width == 84 && height == 69);
    cr_assert_arr_eq(read, sheet.pixels, (size_t)3 * width * height);
    static const int corners[3][2] = {{8, 8}, {46, 8}, {8, 36}};
    static const uint8_t colours[3][3] = {{255, 0, 0}, {0, 255, 0}, {0, 0, 255}};
    for (int i = 0; i < 3; i++)
        cr_assert_arr_eq(sheet.pixels[corners[i][1] * width + corners[i][0]], colours[i], 3);
    stbi_image_free(read);
    text_free(&png);
    image_free(&sheet);
}

Test(render_image, text_keeps_to_its_box_and_takes_any_bytes)
{
    const char *texts[] = {"\xc3\x85g\xe6\x89\x8b\xe6\x8c\x87", "\xc3\x85g\xff\n"};
    Image images[2];
    for (int i = 0; i < 2; i++) {
        images[i] = image_new(100, 40, colour_paper);
        image_text(&images[i], 5, 5, 24, colour_ink, texts[i]);
    }
    cr_assert_arr_eq(images[0].pixels, images[1].pixels, (size_t)3 * 100 * 40);
    int inked = 0;
    for (int i = 0; i < 100 * 40; i++)
        if (images[0].pixels[i][0] < 255) {
            int x = i % 100 - 5, y = i / 100 - 5;
            cr_assert(x >= 0 && x < image_text_width_px(24, texts[1]) && y >= 0 && y < 24);
            inked++;
        }
    cr_assert_gt(inked, 100);
    image_free(&images[0]);
    image_free(&images[1]);
}

static Image written(const char *text, int caption_width)
{
    Image image = image_new(200, LABEL_PX, colour_paper);
    image_caption(&image, 0, 0, caption_width, (Colour){0}, text);
    return image;
}

Test(render_image, accents_greek_and_cyrillic_have_their_own_glyphs)
{
    static const char *const letters[] = {"e", "é", "ő", "ế", "λ", "ж", "°", "²", "手"};
    enum { COUNT = sizeof letters / sizeof *letters };
    Image images[COUNT];
    for (int i = 0; i < COUNT; i++) {
        images[i] = written(letters[i], 200);
        for (int j = 0; j < i; j++)
            cr_expect_arr_neq(images[i].pixels, images[j].pixels, (size_t)3 * 200 * LABEL_PX,
                              "%s is drawn as %s", letters[i], letters[j]);
    }
    for (int i = 0; i < COUNT; i++)
        image_free(&images[i]);
}

Test(render_image, text_is_kerned_and_smooth)
{
    double apart_px = image_text_width_px(LABEL_PX, "T") + image_text_width_px(LABEL_PX, "o");
    cr_expect_lt(image_text_width_px(LABEL_PX, "To"), apart_px - 1);
    Image image = written("Sow", 200);
    bool seen[256] = {0};
    int greys = 0;
    for (int i = 0; i < image.width * image.height; i++) {
        greys += !seen[image.pixels[i][0]];
        seen[image.pixels[i][0]] = true;
    }
    cr_expect(seen[0] && greys > 50);
    image_free(&image);
}

Test(render_image, a_long_caption_shrinks_to_its_width)
{
    Image image = written("mixamorig:LeftHandIndex1", 120);
    int last = 0;
    for (int i = 0; i < image.width * image.height; i++)
        if (image.pixels[i][0] < 255 && i % image.width > last)
            last = i % image.width;
    cr_expect(last > 110 && last < 120, "it ends at %d", last);
    image_free(&image);
}

static double luminance(Colour c)
{
    return 0.2126 * pow(c.r, 2.2) + 0.7152 * pow(c.g, 2.2) + 0.0722 * pow(c.b, 2.2);
}

Test(render_heat, darkens_all_the_way_and_shows_nan_as_hottest)
{
    for (int i = 0; i < 100; i++)
        cr_assert_gt(luminance(heat_colour(i / 100.0)), luminance(heat_colour((i + 1) / 100.0)));
    cr_assert_eq(luminance(heat_colour(NAN)), luminance(heat_colour(1)));
    cr_assert_eq(luminance(heat_colour(-INFINITY)), luminance(heat_colour(0)));
}

Test(render_heat, weight_darkens_all_the_way_and_is_blue_where_heat_is_red)
{
    for (int i = 0; i < 100; i++)
        cr_assert_gt(luminance(weight_colour(i / 100.0)),
                     luminance(weight_colour((i + 1) / 100.0)));
    for (int i = 10; i <= 100; i++) {
        Colour weight = weight_colour(i / 100.0), heat = heat_colour(i / 100.0);
        cr_assert(weight.g > weight.r && heat.g < heat.r, "at %d%%", i);
    }
}

Test(render_heat, the_legend_runs_from_cold_to_hot)
{
    Image image = image_new(400, 100, colour_paper);
    heat_legend(&image, heat_colour, "Stretch");
    uint8_t(*bar)[3] = &image.pixels[(100 - HEAT_LEGEND_PX + 30) * 400];
    cr_assert_float_eq(bar[8][1], colour_byte(heat_colour(0).g), 1);
    cr_assert_float_eq(bar[391][1], colour_byte(heat_colour(1).g), 1);
    image_free(&image);
}

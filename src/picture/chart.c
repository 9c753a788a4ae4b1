#include "picture/chart.h"

#include <assert.h>

#include "base/vec.h"

enum { LEFT_PX = 64, RIGHT_PX = 230, TOP_PX = 34, BOTTOM_PX = 30 };

/* Okabe and Ito's, which differ in any colour blindness. */
static const Colour palette[CHART_MAX_CURVES] = {{0.90F, 0.62F, 0},     {0, 0.45F, 0.70F},
                                                 {0, 0.62F, 0.45F},     {0.84F, 0.37F, 0},
                                                 {0.80F, 0.47F, 0.65F}, {0.1F, 0.1F, 0.1F}};
static const Colour band_shade = {0.94F, 0.95F, 0.97F}, rule = {0.80F, 0.81F, 0.84F};

typedef struct Axes {
    double width_px, height_px;
    double low, high, step;
} Axes;

/* 1, 2 or 5 times a power of ten. */
static double tick_step(double span, int most_ticks)
{
    double least = span / most_ticks, power = pow(10, floor(log10(least)));
    return power * (least <= power ? 1 : least <= 2 * power ? 2 : least <= 5 * power ? 5 : 10);
}

static Axes axes_for(const Chart *chart, int width, int height)
{
    double low = 0, high = 0;
    for (int c = 0; c < chart->curve_count; c++)
        for (int i = 0; i < chart->value_count; i++)
            if (isfinite(chart->curves[c].values[i])) {
                low = fmin(low, chart->curves[c].values[i]);
                high = fmax(high, chart->curves[c].values[i]);
            }
    high = high - low > 1e-9 ? high : 1;
    Axes axes = {width - LEFT_PX - RIGHT_PX, height - TOP_PX - BOTTOM_PX};
    axes.step = tick_step(high - low, (int)fmax(2, axes.height_px / 32));
    axes.low = axes.step * floor(low / axes.step + 1e-6);
    axes.high = axes.step * ceil(high / axes.step - 1e-6);
    return axes;
}

static double y_px(const Axes *axes, double value)
{
    return TOP_PX + axes->height_px * (axes->high - value) / (axes->high - axes->low);
}

static void draw_grid(Image *image, const Chart *chart, const Axes *axes)
{
    char text[64];
    double px_per_x = axes->width_px / chart->x_end, start_px = LEFT_PX;
    for (int i = 0; i < chart->band_count; i++) {
        double end_px = LEFT_PX + chart->bands[i].end * px_per_x;
        if (i % 2 == 0)
            image_fill(image, start_px, TOP_PX, end_px - start_px, axes->height_px, band_shade);
        image_label(image, (start_px + end_px) / 2, TOP_PX - LABEL_PX, 0.5, chart->bands[i].name);
        image_fill(image, round(end_px), TOP_PX, 1, axes->height_px + 4, rule);
        text_put(text, sizeof text, "%g %s", chart->bands[i].end, chart->x_unit);
        image_label(image, end_px, TOP_PX + axes->height_px + 8, 0.5, text);
        start_px = end_px;
    }
    for (long i = lround(axes->low / axes->step); i <= lround(axes->high / axes->step); i++) {
        double value = (double)i * axes->step, y = round(y_px(axes, value));
        image_fill(image, LEFT_PX, y, axes->width_px, 1, rule);
        text_put(text, sizeof text, "%g", value);
        image_label(image, LEFT_PX - 8, y - 11, 1, text);
    }
}

/* Each column of pixels gets the span that the curve covers in it, widened by the pen. */
static void draw_curve(Image *image, const Chart *chart, const Axes *axes, int curve)
{
    const double *values = chart->curves[curve].values, pen_px = 2.5;
    double last_y = y_px(axes, values[0]);
    for (int column = 1; column <= axes->width_px; column++) {
        double at = column / axes->width_px * (chart->value_count - 1);
        int i = (int)fmin(at, chart->value_count - 2);
        double y = y_px(axes, lerp(values[i], values[i + 1], at - i));
        image_fill(image, LEFT_PX + column - pen_px / 2, fmin(y, last_y) - pen_px / 2, pen_px,
                   fabs(y - last_y) + pen_px, palette[curve]);
        last_y = y;
    }
}

Image chart_image(const Chart *chart, int width, int height)
{
    assert(chart->value_count >= 2 && chart->curve_count <= CHART_MAX_CURVES);
    Image image = image_new(width, height, colour_paper);
    Axes axes = axes_for(chart, width, height);
    draw_grid(&image, chart, &axes);
    double key_x = width - RIGHT_PX + 30;
    image_label(&image, key_x, TOP_PX - LABEL_PX, 0, chart->title);
    for (int i = 0; i < chart->curve_count; i++) {
        draw_curve(&image, chart, &axes, i);
        double y = TOP_PX + 6 + i * (LABEL_PX + 2);
        image_fill(&image, key_x, y + 10, 22, 5, palette[i]);
        image_label(&image, key_x + 30, y, 0, chart->curves[i].name);
    }
    return image;
}

#include "render/heat.h"

#include "base/memory.h"
#include "base/vec.h"

static Colour along(const Colour *stops, size_t count, double amount)
{
    size_t last = count - 1;
    if (!(amount < 1))
        return stops[last];
    double place = fmax(amount, 0) * last;
    size_t below = (size_t)place;
    return colour_mix(stops[below], stops[below + 1], place - below);
}

Colour heat_colour(double amount)
{
    static const Colour stops[] = {
        {0.93F, 0.93F, 0.90F}, {0.98F, 0.80F, 0.36F}, {0.95F, 0.50F, 0.18F},
        {0.74F, 0.18F, 0.32F}, {0.33F, 0.07F, 0.45F},
    };
    return along(stops, COUNT_OF(stops), amount);
}

Colour weight_colour(double weight)
{
    static const Colour stops[] = {
        {0.93F, 0.93F, 0.90F}, {0.55F, 0.78F, 0.87F}, {0.16F, 0.50F, 0.73F}, {0.03F, 0.19F, 0.42F}};
    return along(stops, COUNT_OF(stops), weight);
}

void heat_legend(Image *image, ColourScale *scale, const char *title)
{
    enum { MARGIN_PX = 8, BAR_PX = 16, TICK_PX = 6 };
    int top = image->height - HEAT_LEGEND_PX, width = image->width - 2 * MARGIN_PX;
    int bar = top + LABEL_PX, steps = width < 480 ? 2 : 4;
    image_caption(image, MARGIN_PX, top, width, colour_ink, title);
    for (int x = 0; x < width; x++)
        image_fill(image, MARGIN_PX + x, bar, 1, BAR_PX, scale((x + 0.5) / width));
    for (int i = 0; i <= steps; i++) {
        double part = (double)i / steps, x = MARGIN_PX + round(part * (width - 2));
        char label[32];
        text_put(label, sizeof label, "%.3g", part);
        image_fill(image, x, bar + BAR_PX, 2, TICK_PX, colour_ink);
        image_label(image, x, bar + BAR_PX + TICK_PX + 4, part, label);
    }
}

/* Line charts drawn into a picture, for those that must not depend on gnuplot. */
#pragma once

#include "render/image.h"

typedef struct ChartCurve {
    const char *name;
    const double *values; /* at equal steps from x = 0 to `x_end` */
} ChartCurve;

/* A stretch of x that starts where the one before it ends. */
typedef struct ChartBand {
    const char *name;
    double end;
} ChartBand;

enum { CHART_MAX_CURVES = 6 };

typedef struct Chart {
    const char *title, *x_unit;
    double x_end;
    int value_count; /* at least 2 */
    const ChartCurve *curves;
    int curve_count;
    const ChartBand *bands;
    int band_count;
} Chart;

Image chart_image(const Chart *chart, int width, int height);

/* The little statistics that verdicts on timings need. */
#pragma once

#include <stddef.h>

/* Rising. */
void stats_sort(double *values, size_t count);

/* Both reorder `values`, and give NaN for none. */
double stats_median(double *values, size_t count);
/* The mean of the middle half: as deaf to outliers as a median, and steadier. */
double stats_midmean(double *values, size_t count);

double stats_mean(const double *values, size_t count);

typedef struct Estimate {
    double mean, error; /* the second is the standard error */
    int degrees;
} Estimate;

/* The mean without the `cut` least and the `cut` greatest values, with Tukey and McLaughlin's
 * error, from the winsorised deviation. Overwrites `values`. */
Estimate stats_trimmed_mean(double *values, size_t count, size_t cut);

/* The value that Student's t exceeds with probability `tail`, which is at most a half. */
double stats_t_quantile(double tail, int degrees);

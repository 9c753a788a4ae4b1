#include "base/stats.h"

#include <math.h>
#include <stdlib.h>

#include "base/vec.h"

static int ascending(const void *a, const void *b)
{
    double x = *(const double *)a, y = *(const double *)b;
    return (x > y) - (x < y);
}

void stats_sort(double *values, size_t count)
{
    qsort(values, count, sizeof *values, ascending);
}

double stats_median(double *values, size_t count)
{
    if (!count)
        return NAN;
    stats_sort(values, count);
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

double stats_midmean(double *values, size_t count)
{
    if (!count)
        return NAN;
    stats_sort(values, count);
    size_t cut = (count + 1) / 4;
    return stats_mean(values + cut, count - 2 * cut);
}

double stats_mean(const double *values, size_t count)
{
    double sum = 0;
    for (size_t i = 0; i < count; i++)
        sum += values[i];
    return count ? sum / (double)count : NAN;
}

/* The sample standard deviation; NaN for fewer than two values. */
static double deviation(const double *values, size_t count)
{
    double mean = stats_mean(values, count), squares = 0;
    for (size_t i = 0; i < count; i++)
        squares += (values[i] - mean) * (values[i] - mean);
    return count > 1 ? sqrt(squares / (double)(count - 1)) : NAN;
}

Estimate stats_trimmed_mean(double *values, size_t count, size_t cut)
{
    if (count <= 2 * cut)
        return (Estimate){NAN, NAN};
    stats_sort(values, count);
    for (size_t i = 0; i < cut; i++) {
        values[i] = values[cut];
        values[count - 1 - i] = values[count - 1 - cut];
    }
    double all = (double)count, kept = (double)(count - 2 * cut);
    return (Estimate){stats_mean(values + cut, count - 2 * cut),
                      deviation(values, count) * sqrt((all - 1) / (kept * (kept - 1))),
                      (int)kept - 1};
}

/* P(|T| < sqrt(degrees) tan(angle)). With that substitution the density is proportional to
 * cos^(degrees - 1), and integration by parts lowers the power by two at a time. */
static double t_central(double angle, int degrees)
{
    double sine = sin(angle), cosine = cos(angle);
    int odd = degrees % 2;
    double term = odd ? cosine : 1, sum = 0;
    for (int power = odd; power <= degrees - 2; power += 2) {
        sum += term;
        term *= cosine * cosine * (power + 1) / (power + 2);
    }
    return odd ? (angle + sine * sum) / (PI / 2) : sine * sum;
}

double stats_t_quantile(double tail, int degrees)
{
    if (degrees < 1)
        return INFINITY;
    double low = 0, high = (PI / 2);
    for (int i = 0; i < 48; i++) {
        double middle = (low + high) / 2;
        if (t_central(middle, degrees) < 1 - 2 * tail)
            low = middle;
        else
            high = middle;
    }
    return sqrt(degrees) * tan(high);
}

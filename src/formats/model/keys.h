/* What every kind of track shares: finding a key, and the spline between two. */
#pragma once

#include <stddef.h>

#include "base/affine.h"

/* The last key that is not after the time, or else the first. */
static inline size_t key_before(const double *times_s, size_t count, double time_s)
{
    size_t low = 0, high = count;
    while (high - low > 1) {
        size_t middle = low + (high - low) / 2;
        if (times_s[middle] <= time_s)
            low = middle;
        else
            high = middle;
    }
    return low;
}

/* A Hermite curve, at the share `t` of its span. The tangents are per second. */
static inline double spline_at(double from, double leaving, double arriving, double to,
                               double span_s, double t)
{
    return lerp(from, to, smoothstep(t)) +
           span_s * t * (1 - t) * ((1 - t) * leaving - t * arriving);
}

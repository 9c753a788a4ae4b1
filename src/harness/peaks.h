/* The drawn cases of a sweep that measured more than all before them. They are few, and give the
 * worst of any number of first cases, so two runs compare on just the inputs that both measured.
 * Aimed cases follow the measures, so no other run need have met them, and they are left out. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* A sweep with any other seed also measures the first cases of this one: its reference cases. It is
 * the default seed, so a default run has no more to do. */
enum { REFERENCE_SEED = 1 };

typedef struct Peak {
    int64_t number;
    double value; /* see peak_value */
} Peak;

/* Both the numbers and the values rise. Starts as {0}. */
typedef struct Peaks {
    Peak *items;
    size_t count;
} Peaks;

/* Of a case that measured `value`, which is NaN for a failure without a number. */
static inline double peak_value(double value)
{
    return isnan(value) ? INFINITY : value;
}

/* `limit` is NaN for a measure. */
static inline bool peak_fails(double value, double limit)
{
    return value == INFINITY || value > limit;
}

/* Cases may come in any order. */
void peaks_offer(Peaks *peaks, int64_t number, double value);
/* Offers those of `from` that lie before case `end`. */
void peaks_join(Peaks *peaks, const Peaks *from, int64_t end);
/* The worst measure before case `end`, or NaN if there is none. */
double peaks_worst(const Peaks *peaks, int64_t end);

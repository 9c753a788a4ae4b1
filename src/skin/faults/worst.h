/* Short lists of the worst few things that a check has seen. */
#pragma once

#include <math.h>
#include <stdbool.h>
#include <string.h>

/* What fails comes before what only warns, and then the larger measure, with NaN largest. */
static inline bool fault_is_worse(bool a_fails, double a, bool b_fails, double b)
{
    return a_fails != b_fails ? a_fails : !isnan(b) && !(a <= b);
}

/* Puts `*item` in its place in the fixed `array` of `count` so far, if it has one. `is_worse`
 * compares two by address. */
#define KEEP_IF_WORST(array, count, item, is_worse)                                                \
    do {                                                                                           \
        size_t room_ = sizeof(array) / sizeof((array)[0]), at_ = (count);                          \
        while (at_ > 0 && is_worse(item, &(array)[at_ - 1]))                                       \
            at_--;                                                                                 \
        if (at_ == room_)                                                                          \
            break;                                                                                 \
        (count) += (count) < room_;                                                                \
        memmove(&(array)[at_] + 1, &(array)[at_], ((count)-at_ - 1) * sizeof((array)[0]));         \
        (array)[at_] = *(item);                                                                    \
    } while (0)

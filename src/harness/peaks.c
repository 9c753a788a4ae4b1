#include "harness/peaks.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"

static size_t count_before(const Peaks *peaks, int64_t end)
{
    size_t count = peaks->count;
    while (count && peaks->items[count - 1].number >= end)
        count--;
    return count;
}

void peaks_offer(Peaks *peaks, int64_t number, double value)
{
    value = peak_value(value);
    size_t place = count_before(peaks, number), count = peaks->count;
    if (place && value <= peaks->items[place - 1].value)
        return;
    size_t higher = place;
    while (higher < count && peaks->items[higher].value <= value)
        higher++;
    (void)APPEND(peaks->items, peaks->count);
    memmove(peaks->items + place + 1, peaks->items + higher, (count - higher) * sizeof(Peak));
    peaks->items[place] = (Peak){number, value};
    peaks->count -= higher - place;
}

void peaks_join(Peaks *peaks, const Peaks *from, int64_t end)
{
    for (size_t i = 0; i < count_before(from, end); i++)
        peaks_offer(peaks, from->items[i].number, from->items[i].value);
}

double peaks_worst(const Peaks *peaks, int64_t end)
{
    size_t count = count_before(peaks, end);
    return count ? peaks->items[count - 1].value : NAN;
}

#include "skin/faults/held.h"

#include "base/memory.h"

/* A measure is held while it keeps this share of its peak. */
static const double near_share = 0.75;
/* Of the time of a hold: no hold hides between moments that are this near. */
static const double step_share = 0.3;

const Posed *held_pose(Playhead *head, double time_s)
{
    playhead_seek(head, time_s);
    posed_update_joints(head->posed, head->character);
    return head->posed;
}

static bool has_worse(const Gauge *gauge, const double *shares, const Held *worst)
{
    for (size_t i = 0; i < gauge->count; i++)
        if (shares[i] > worst[i].share && shares[i] >= gauge->least_share)
            return true;
    return false;
}

Held *held_worst(Playhead *head, const Gauge *gauge)
{
    Held *worst = NEW(Held, gauge->count);
    double *shares = NEW(double, gauge->count), *beside = NEW(double, gauge->count);
    double next_s = -INFINITY;
    while (playhead_next(head)) {
        double time_s = head->time_s;
        if (time_s < next_s)
            continue;
        next_s = time_s + step_share * gauge->hold_s;
        posed_update_joints(head->posed, head->character);
        gauge->read(gauge->context, head->posed, shares);
        for (int side = -1; side <= 1 && has_worse(gauge, shares, worst); side += 2) {
            gauge->read(gauge->context, held_pose(head, time_s + side * gauge->hold_s / 2), beside);
            for (size_t i = 0; i < gauge->count; i++)
                shares[i] = fmin(shares[i], beside[i] / near_share);
        }
        for (size_t i = 0; i < gauge->count; i++)
            if (shares[i] > worst[i].share && shares[i] >= gauge->least_share)
                worst[i] = (Held){shares[i], time_s};
    }
    free(shares);
    free(beside);
    return worst;
}

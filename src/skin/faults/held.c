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

/* `shares` has room for two readings. It moves the playhead. */
static void judge_moment(Playhead *head, const Gauge *gauge, double *shares, Held *worst)
{
    double time_s = head->time_s, *beside = shares + gauge->count;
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

Held *held_worst(Playhead *head, const Gauge *gauge)
{
    Held *worst = NEW(Held, gauge->count);
    double *shares = NEW(double, 2 * gauge->count), last_s = NAN;
    while (playhead_next(head)) {
        double time_s = head->time_s;
        if (time_s < last_s + step_share * gauge->hold_s)
            continue;
        judge_moment(head, gauge, shares, worst);
        /* A pose that snaps in and out is held only between its keys. */
        if (time_s > last_s + gauge->hold_s) {
            playhead_seek(head, (last_s + time_s) / 2);
            judge_moment(head, gauge, shares, worst);
        }
        last_s = time_s;
    }
    free(shares);
    return worst;
}

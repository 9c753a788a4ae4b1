/* The turntable of a failed case: the path or the blend on which it fails, or else the poses of its
 * picture. Of several calls the last counts. All do nothing unless the trial is illustrating. */
#pragma once

#include "suites/arm/cone.h"
#include "suites/arm/snapshot.h"

enum { FILM_FRAMES = 60 };

/* What was answered. Frame `shown` has the fault, which shows against frame `beside`. */
void film_stops(const Trial *trial, const ArmFixture *arm, const Stop *stops, int count, int beside,
                int shown);
void film_postures(const Trial *trial, const ArmFixture *arm, const Posture *postures, int count,
                   double from_s, double step_s, int beside, int shown);

/* These have the subject asked more, in a retake, unless it is a file. If an answer does not come,
 * the film stays what it was. */

/* Each is asked afresh. The jump is just before `shown`. */
void film_requests(Trial *trial, const ArmFixture *arm, const ReachRequest requests[FILM_FRAMES],
                   int shown);
/* The target glides along the line through two that lie on either side of a jump. */
void film_glide(Trial *trial, const ArmFixture *arm, const ReachRequest *a, const ReachRequest *b);
/* The whole blend, in the request's own steps; the fault is where those end. `before_s` is a moment
 * just before a jump there, or NaN. */
void film_blend(const Trial *trial, const BlendRequest *request, double before_s);

/* Attaches the turntable, unless there are no `stills`, and forgets the film. */
void film_attach(Trial *trial, const ArmFixture *arm, const Snapshot *stills, int count);

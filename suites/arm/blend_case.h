/* The blends that properties draw, and the frames that they are played in. */
#pragma once

#include "suites/arm/ask.h"

#define BLEND_AGREE_DEG 1e-9
#define BLEND_USUAL_S 0.35
#define BLEND_LONGEST_S 0.5

enum { BLEND_MAX_HZ = 240, BLEND_MAX_STEPS = 256 };

typedef struct Frames {
    double steps_s[BLEND_MAX_STEPS];
    int count;
} Frames;

double draw_duration_s(Trial *trial, const char *name);
/* Between two legal poses, in no time. */
BlendRequest draw_ends(Trial *trial, const ArmFixture *arm);
/* The same with a duration. */
BlendRequest draw_blend(Trial *trial, const ArmFixture *arm);
/* A moment within it. */
double draw_time(Trial *trial, const BlendRequest *blend);
double draw_time_past(Trial *trial, double duration_s);
/* Whole frames, then what is left. At most a second. */
void steady_frames(Frames *frames, double time_s, int rate_hz);
/* Frames that add up to `time_s`. Uneven ones may be of no length, or take all the time left. */
void draw_frames(Trial *trial, double time_s, Frames *frames);

Posture blend_after(Trial *trial, const ArmFixture *arm, BlendRequest blend, const Frames *frames);
/* After one step. */
Posture blend_at(Trial *trial, const ArmFixture *arm, BlendRequest blend, double time_s);
/* The most that any joint of an answer differs from a pose. */
double blend_gap_deg(const ArmFixture *arm, const Posture *answer, const ArmPose *pose);
/* Measures that, and draws the pose below the answer. */
void measure_blend_gap(Trial *trial, const ArmFixture *arm, const Posture *answer,
                       const ArmPose *pose);

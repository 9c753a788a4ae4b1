/* The arm as the subject places it, on the rig's side: in named poses, between them, and in a
 * jack-in from them. */
#pragma once

#include "suites/arm/ask.h"

enum {
    PLACES_NAMED = SUBJECT_FORWARD | SUBJECT_NAMED_POSE,
    PLACES_BLENDS = PLACES_NAMED | SUBJECT_BLEND,
    PLACES_JACK = SUBJECT_FORWARD | SUBJECT_JACK,
};

typedef struct Posed {
    ArmPose pose;
    bool jacking;
    Placed placed;
} Posed;

/* Explains what it finds, and gives the number for the case. */
typedef double PosedMeasure(Trial *trial, const ArmRig *rig, const Posed *posed);

Posed ask_posed_named(Trial *trial, const ArmFixture *arm, ArmPoseName name);
/* Each of these measures, and gives a failing case a picture of the pose. */
void measure_posed(Trial *trial, const ArmFixture *arm, const Posed *posed, PosedMeasure *measure);
void measure_pose(Trial *trial, const ArmFixture *arm, ArmPose pose, bool jacking,
                  PosedMeasure *measure);
/* For a property with a fixed case for each named pose. */
void measure_each_named(Trial *trial, const ArmFixture *arm, PosedMeasure *measure);
/* Draws two named poses, and a moment of the blend from one to the other. */
void measure_any_blend(Trial *trial, const ArmFixture *arm, PosedMeasure *measure);
/* Draws a named pose, and a moment of those phases of the reference scene's jack-in from it. */
void measure_any_jack(Trial *trial, const ArmFixture *arm, JackPhase first, JackPhase last,
                      PosedMeasure *measure);

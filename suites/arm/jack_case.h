/* Jack-ins for the properties: drawn or fixed, put to the subject, and judged. The times are the
 * judge's own copy. */
#pragma once

#include "suites/arm/suite.h"

/* When each phase starts, by JackPhase; JACK_DONE starts at the end. */
extern const double jack_starts_s[JACK_PHASE_COUNT];

typedef struct JackCase {
    const ArmFixture *arm;
    ArmSide side; /* whatever the rig's is */
    JackRequest request;
    Affine socket; /* for a right arm: the origin is the socket, and +X goes into the wall */
} JackCase;

/* An answer, and what the judge makes of it, for a right arm. */
typedef struct JackMoment {
    JackState state;
    Affine hand; /* with its origin at the fingertip */
} JackMoment;

ArmSide draw_side(Trial *trial);
/* A right arm's hand in a pose, with its origin at the fingertip. */
Affine judge_fingertip(const ArmRig *rig, const ArmPose *pose);
/* A hand like that, which a legal pose achieves. */
Affine draw_socket(Trial *trial, const ArmRig *rig);
/* The reference scene's, by the judge's matrices. */
Affine reference_socket(const ArmRig *rig);
/* Whether a pose with room at every limit puts the fingertip `out_cm` before the socket, with the
 * hand turned as the socket is. */
bool socket_allows(const ArmRig *rig, const Affine *socket, double out_cm);

/* From a named pose and back to it. */
JackCase jack_case(const ArmFixture *arm, ArmSide side, ArmPoseName name, Affine socket);
/* On either side, from any legal pose to any other. */
JackCase draw_jack_case(Trial *trial, const ArmFixture *arm, Affine socket);
/* A time from the start of `first` to the end of `last`. */
double draw_jack_time_s(Trial *trial, JackPhase first, JackPhase last);

void explain_jack_case(Trial *trial, const JackCase *jack);
JackMoment ask_jack(Trial *trial, const JackCase *jack, double time_s);
/* As try_ask, with no explanation. */
bool try_jack(Trial *trial, const JackCase *jack, double time_s, JackMoment *moment);

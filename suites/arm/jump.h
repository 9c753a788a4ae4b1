/* How far an arm jumps between two answers, beyond what follows from their targets. */
#pragma once

#include "suites/arm/cone.h"

typedef struct JumpKind {
    const char *unit;
    double (*between)(const Stop *a, const Stop *b);
    const char *(*what)(const Stop *a, const Stop *b); /* such as "the elbow moves" */
} JumpKind;

/* The elbow's move in cm, and the largest turn in degrees of a bone about its own length. */
extern const JumpKind elbow_jump, roll_jump;

/* Says where it is and how large, and shows both answers. */
void jump_explain(Trial *trial, const ArmFixture *arm, const JumpKind *kind, const Stop *a,
                  const Stop *b);

/* Only shows them; `later` says when the second is. */
void jump_show(Trial *trial, const ArmFixture *arm, const JumpKind *kind, const Stop *a,
               const Stop *b, const char *later);

/* Of evenly spaced steps, the largest that stands out from those around it; or -1. */
int jump_among(const double *steps, int count);

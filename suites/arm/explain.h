/* What was asked of the subject and what came back, in a case's explanation. */
#pragma once

#include "suites/arm/ask.h"

#define POINT "(%.9g, %.9g, %.9g)"
#define XYZ(v) (v).x, (v).y, (v).z

void explain_request(Trial *trial, const ArmFixture *arm, const ReachRequest *request);
void explain_answer(Trial *trial, const ArmFixture *arm, const ReachRequest *request,
                    const Reached *reached);
/* Adds an exchange that was asked quietly to the explanation and the picture. */
void explain_reach(Trial *trial, const ArmFixture *arm, const ReachRequest *request,
                   const Reached *reached);
void explain_blend(Trial *trial, const BlendRequest *request);
void explain_blended(Trial *trial, const ArmFixture *arm, const char *label,
                     const Posture *posture);

/* Quotes what the subject logged, if the case failed for want of an answer. */
void explain_stderr_log(Trial *trial, const Subject *subject);
void explain_pose(Trial *trial, const char *label, const ArmPose *pose);

/* The picture of a failed case. The calls to the subject note the poses that they see, and the
 * last are drawn once the case has ended. All do nothing unless the trial is illustrating. */
#pragma once

#include "suites/arm/ask.h"

void evidence_note_pose(const Trial *trial, ArmSide side, const ArmPose *pose);
void evidence_note_posture(const Trial *trial, ArmSide side, const Posture *posture);
/* For a claim about what the player sees: adds the first-person and hand views. */
void evidence_note_view(const Trial *trial, ArmSide side, const ArmPose *pose, bool jacking);
void evidence_note_reach(const Trial *trial, const ArmFixture *arm, const ReachRequest *request,
                         const Reached *reached);
/* `socket` is for a right arm. Moments after the case has failed are left out. */
void evidence_note_jack(const Trial *trial, ArmSide side, const Affine *socket, const ArmPose *pose,
                        double time_s);

/* Says under the last note what to see in it, in place of the numbers of its pose. */
void evidence_caption(const Trial *trial, const char *format, ...) PRINTF_LIKE(2);

/* Attaches the picture and the film, and forgets the notes. */
void evidence_attach(Trial *trial, const ArmFixture *arm);

#include "suites/arm/explain.h"

#include <string.h>

#include "arm/natural.h"
#include "base/memory.h"
#include "suites/arm/evidence.h"

void explain_stderr_log(Trial *trial, const Subject *subject)
{
    if (!trial_explaining(trial) || !trial_failed(trial) || !subject->driver->stderr_log)
        return;
    const char *line = subject->driver->stderr_log(subject);
    if (*line)
        trial_explain(trial, "on stderr:");
    for (int length; *line; line += length + 1) {
        length = (int)strcspn(line, "\n");
        trial_explain(trial, "| %.*s", length, line);
    }
}

void explain_pose(Trial *trial, const char *label, const ArmPose *pose)
{
    if (!trial_explaining(trial))
        return;
    trial_explain(trial,
                  "%s: shoulder yaw %.9g, pitch %.9g, roll %.9g; elbow %.9g; wrist roll %.9g, "
                  "flex %.9g deg",
                  label, pose->shoulder_yaw_deg, pose->shoulder_pitch_deg, pose->shoulder_roll_deg,
                  pose->elbow_flex_deg, pose->wrist_roll_deg, pose->wrist_flex_deg);
    const double *curl = pose->finger_curl;
    double rest = vec3_length(pose->shoulder_shift_cm);
    for (int finger = 0; finger < ARM_FINGER_COUNT; finger++)
        rest += fabs(curl[finger]);
    if (rest != 0)
        trial_explain(trial, "  with curls %.6g %.6g %.6g %.6g %.6g and shift " POINT " cm",
                      curl[0], curl[1], curl[2], curl[3], curl[4], XYZ(pose->shoulder_shift_cm));
}

static void explain_rotations(Trial *trial, const char *label, const Quat rotations[ARM_BONE_COUNT])
{
    Text said = {0};
    for (int bone = 0; bone < ARM_BONE_COUNT; bone++)
        text_addf(&said, ", %s (%.6g, %.6g, %.6g, %.6g)", arm_bone_names[bone],
                  XYZ(rotations[bone]), rotations[bone].w);
    trial_explain(trial, "%s:%s", label, said.data + 1);
    text_free(&said);
}

void explain_request(Trial *trial, const ArmFixture *arm, const ReachRequest *request)
{
    trial_explain(trial, "request: %s to " POINT " cm, %.9g cm from the shoulder",
                  arm_effector_names[request->effector], XYZ(request->target_cm),
                  vec3_length(request->target_cm));
    Axes axes = arm->subject->terms.axes;
    Vec3 sent = axes_send_point(axes, request->target_cm);
    if (axes != AXES_UNREAL)
        trial_explain(trial, "  sent as " POINT " in the axes of %s", XYZ(sent), axes_names[axes]);
    Vec3 pole_cm = natural_pole_for(&arm->rig, request);
    Posture start = request->start ? *request->start : natural_start(&arm->rig);
    if (arm->abilities & SUBJECT_POLE)
        trial_explain(trial, "  with its pole at " POINT " cm", XYZ(pole_cm));
    if (arm->abilities & SUBJECT_START)
        trial_explain(trial, "  starting with the elbow at " POINT " and the hand at " POINT " cm",
                      XYZ(start.elbow_cm), XYZ(start.hand_cm));
    if (!request->has_orientation)
        return;
    Quat q = request->orientation;
    Vec3 direction = judge_rotation(q).x;
    trial_explain(trial, "  with orientation (%.9g, %.9g, %.9g, %.9g), pointing along " POINT, q.x,
                  q.y, q.z, q.w, XYZ(direction));
}

/* Two bones that are wrong by the same well-known factor point to the adapter, not the solver. */
static void explain_units(Trial *trial, const ArmRig *rig, const ReachAnswer *answer)
{
    static const struct {
        const char *name;
        double cm;
    } units[] = {{"metres", 100}, {"millimetres", 0.1}, {"inches", 2.54}};
    double upper = vec3_length(answer->elbow_cm);
    double lower = vec3_distance(answer->elbow_cm, answer->hand_cm);
    for (size_t i = 0; i < COUNT_OF(units); i++)
        if (fabs(upper * units[i].cm / arm_upper_cm(rig) - 1) < 0.2 &&
            fabs(lower * units[i].cm / arm_lower_cm(rig) - 1) < 0.2)
            trial_explain(trial,
                          "  its bones are %.3g and %.3g long, as if in %s; targets and answers "
                          "are in centimetres, unless it declares `axes`",
                          upper, lower, units[i].name);
}

void explain_answer(Trial *trial, const ArmFixture *arm, const ReachRequest *request,
                    const Reached *reached)
{
    const ReachAnswer *answer = &reached->answer;
    if (arm->abilities & SUBJECT_JOINTS) {
        explain_pose(trial, "answer", &answer->pose);
    } else if (arm->abilities & SUBJECT_ROTATIONS) {
        explain_rotations(trial, "answer", answer->rotations);
        trial_explain(trial, "  which put the elbow at " POINT " cm", XYZ(reached->arm.elbow_cm));
    } else {
        trial_explain(trial, "answer: elbow at " POINT ", hand at " POINT " cm",
                      XYZ(answer->elbow_cm), XYZ(answer->hand_cm));
        explain_units(trial, &arm->rig, answer);
    }
    Text said = {0};
    if (arm->abilities & SUBJECT_REACHABLE)
        text_addf(&said, ", %s", answer->reachable ? "reachable" : "unreachable");
    if (arm->abilities & SUBJECT_LIMITED)
        text_addf(&said, ", %s", answer->limited ? "limited" : "not limited");
    if (arm->abilities & SUBJECT_ERROR)
        text_addf(&said, ", error %.9g cm", answer->error_cm);
    if (request->has_orientation && (arm->abilities & SUBJECT_ANGLE_ERRORS))
        text_addf(&said, ", direction error %.9g deg, twist error %.9g deg",
                  answer->hand_dir_error_deg, answer->twist_error_deg);
    if (said.length)
        trial_explain(trial, "  reported as%s", said.data + 1);
    text_free(&said);
    trial_explain(trial, "measured: %s at " POINT " cm, a miss of %.9g cm",
                  arm_effector_names[request->effector], XYZ(reached->effector_cm),
                  reached->miss_cm);
    if (request->has_orientation)
        trial_explain(trial, "  and of %.9g deg in direction and %.9g deg in twist",
                      reached->direction_miss_deg, reached->twist_miss_deg);
}

void explain_reach(Trial *trial, const ArmFixture *arm, const ReachRequest *request,
                   const Reached *reached)
{
    if (!trial_explaining(trial))
        return;
    explain_request(trial, arm, request);
    explain_answer(trial, arm, request, reached);
    evidence_note_reach(trial, arm, request, reached);
}

void explain_blend(Trial *trial, const BlendRequest *request)
{
    double time_s = 0, retarget_s = 0;
    for (int step = 0; step < request->step_count; step++) {
        time_s += request->steps_s[step];
        if (step < request->retarget_after)
            retarget_s = time_s;
    }
    trial_explain(trial, "request: a blend of %.9g s, after %.9g s in %d step%s",
                  request->duration_s, time_s, request->step_count,
                  request->step_count == 1 ? "" : "s");
    if (request->retargets)
        trial_explain(trial, "  retargeted at %.9g s, to take %.9g s more", retarget_s,
                      request->retarget_duration_s);
}

void explain_blended(Trial *trial, const ArmFixture *arm, const char *label, const Posture *posture)
{
    if (posture->is_by_rotations && trial_explaining(trial))
        explain_rotations(trial, label, posture->rotations);
    else
        explain_pose(trial, label, &posture->pose);
    evidence_note_posture(trial, arm->rig.side, posture);
}

/* Poses that do not ship yet. plan_conclude keeps what they find from failing a run. */
#include <stdlib.h>

#include "config/waiver.h"
#include "skin/faults/displacement.h"
#include "suites/skin/once.h"

enum { FAULTS_EXPLAINED = 6 };

static void staged_poses_are_sound(Trial *trial, const SkinFixture *skin)
{
    const Character *character = skin->character;
    const HandPose *pose;
    const Posed *posed = skin_draw_pose_of(trial, skin, &skin->staged, &pose);
    const char *why = hand_pose_cannot_tell(pose, character);
    if (why) {
        trial_fail(trial, "the pose %s", why);
        return;
    }
    Faults faults = judge_pose(skin->judge, posed->vertices_cm, NULL);
    Vec3 *from_cm = posed_without_joints(posed, character);
    Displacement travel = displacement_measure(character, from_cm, posed->vertices_cm);
    free(from_cm);
    trial_measure(trial, faults_severity(character, &faults));
    trial_measure(trial, travel.max_cm / character->thresholds.flung_cm);
    Text lines = {0};
    faults_add_failures(character, &faults, FAULTS_EXPLAINED, "", &lines);
    if (travel.flung_count > 0) {
        text_add(&lines, "flung ");
        displacement_add_vertex(character, travel.worst[0], &lines);
    }
    tell_lines(trial, trial_explain, &lines);
}

static void one_case_a_pose(const SkinFixture *skin, Check *check)
{
    check->fixed_cases = (int)skin->staged.count;
    if (skin->staged.problem || check->cannot_tell)
        check->skip = skin->staged.problem ? skin->staged.problem : check->cannot_tell;
    check->cannot_tell = NULL;
}

const SkinProperty skin_staged_properties[] = {
    {{STAGED_PROPERTY,
      "No staged pose tears a hand, opens a seam in it, shreds it or flings a vertex.", "× allowed",
      1},
     SKIN_STAGED_POSES,
     staged_poses_are_sound,
     .adjust = one_case_a_pose},
    {{0}},
};

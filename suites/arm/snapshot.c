#include "suites/arm/snapshot.h"

#include "arm/natural.h"
#include "arm/view.h"

Snapshot snapshot_of_reach(const ArmFixture *arm, const ReachRequest *request,
                           const Reached *reached)
{
    Snapshot snapshot = {SNAPSHOT_REACH,
                         arm->rig.side,
                         reached_posture(arm, reached),
                         .has_points = !(arm->abilities & SUBJECT_FRAMES),
                         .points_cm = {reached->arm.elbow_cm, reached->effector_cm},
                         .target = *request};
    if (arm->abilities & SUBJECT_POLE)
        snapshot.target.pole_cm = natural_pole_for(&arm->rig, request);
    return snapshot;
}

/* An engine takes a quaternion to be of unit length, so a shorter one turns its bone less. */
static Quat as_engine_turns(Quat q)
{
    double square = quat_dot(q, q), sine = 2 * q.w * vec3_length(quat_vector(q));
    double cosine = 1 - 2 * (square - q.w * q.w);
    return quat_about(vec3_unit_or(quat_vector(q), vec3(1, 0, 0)), atan2(sine, cosine));
}

void snapshot_stage(StagedSnapshot *staged, const ArmFixture *arm, const Snapshot *snapshot)
{
    ArmRig *rig = &staged->rig;
    *rig = arm->rig;
    rig->side = snapshot->side;
    staged->turned = snapshot->posture;
    for (int bone = 0; bone < ARM_BONE_COUNT; bone++)
        staged->turned.rotations[bone] = as_engine_turns(staged->turned.rotations[bone]);
    staged->eye =
        (SceneEye){vec3_scale(arm_view_point(rig, vec3(0, 0, 0), 1), -1), rig->view.fov_deg,
                   rig->view.near_cm, arm_view_scale(rig, snapshot->jacking)};
    staged->scene = (Scene){rig,
                            snapshot->posture.pose,
                            .target = snapshot->kind == SNAPSHOT_REACH ? &snapshot->target : NULL,
                            .wall = snapshot->kind == SNAPSHOT_JACK ? &snapshot->wall : NULL,
                            .eye = snapshot->kind == SNAPSHOT_VIEW ? &staged->eye : NULL,
                            .points_cm = snapshot->has_points ? snapshot->points_cm : NULL,
                            .turned = snapshot->posture.is_by_rotations ? &staged->turned : NULL,
                            .accuracy_cm = arm->accuracy_cm,
                            .shows_roll = snapshot->kind == SNAPSHOT_REACH ||
                                          snapshot->posture.is_by_rotations};
}

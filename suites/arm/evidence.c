#include "suites/arm/evidence.h"
#include "suites/arm/explain.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "arm/natural.h"
#include "arm/view.h"
#include "picture/arm_picture.h"

enum { VIEW_PX = 320, MOST_ROWS = 2 };

typedef enum SnapshotKind {
    SNAPSHOT_POSE,
    SNAPSHOT_VIEW,
    SNAPSHOT_REACH,
    SNAPSHOT_JACK
} SnapshotKind;

typedef struct Snapshot {
    SnapshotKind kind;
    ArmSide side;
    Posture posture;
    bool has_points, jacking;
    Vec3 points_cm[2];
    ReachRequest target;
    SceneWall wall;
    char caption[160];
} Snapshot;

/* A worker runs one case at a time. */
static Snapshot snapshots[MOST_ROWS];
static int snapshot_count;

/* Keeps two of a kind, since many claims compare two answers. Once the case has failed, it keeps
 * what led to that. */
static void note(const Trial *trial, const Snapshot *snapshot)
{
    if (snapshot_count && trial_failed(trial) && snapshot->kind != SNAPSHOT_VIEW)
        return;
    const Snapshot *last = snapshot_count ? &snapshots[snapshot_count - 1] : NULL;
    bool pairs =
        last && last->kind == snapshot->kind && snapshot->kind != SNAPSHOT_VIEW &&
        !(last->side == snapshot->side && text_equal(last->caption, snapshot->caption) &&
          judge_same_bits(&last->posture.pose, &snapshot->posture.pose, sizeof(ArmPose)) &&
          judge_same_bits(last->points_cm, snapshot->points_cm, sizeof snapshot->points_cm));
    if (pairs && snapshot_count == MOST_ROWS)
        snapshots[0] = snapshots[1];
    snapshot_count = pairs ? MOST_ROWS : 1;
    snapshots[snapshot_count - 1] = *snapshot;
}

void evidence_note_pose(const Trial *trial, ArmSide side, const ArmPose *pose)
{
    if (trial_illustrating(trial))
        evidence_note_posture(trial, side, &(Posture){.pose = *pose});
}

void evidence_note_posture(const Trial *trial, ArmSide side, const Posture *posture)
{
    if (!trial_illustrating(trial))
        return;
    const ArmPose *pose = &posture->pose;
    Snapshot snapshot = {SNAPSHOT_POSE, side, *posture};
    text_put(snapshot.caption, sizeof snapshot.caption,
             "%s arm: shoulder %.1f, %.1f, %.1f; elbow %.1f; wrist %.1f, %.1f deg",
             arm_side_names[side], pose->shoulder_yaw_deg, pose->shoulder_pitch_deg,
             pose->shoulder_roll_deg, pose->elbow_flex_deg, pose->wrist_roll_deg,
             pose->wrist_flex_deg);
    note(trial, &snapshot);
}

void evidence_note_view(const Trial *trial, ArmSide side, const ArmPose *pose, bool jacking)
{
    if (trial_illustrating(trial))
        note(trial, &(Snapshot){SNAPSHOT_VIEW, side, {.pose = *pose}, .jacking = jacking});
}

void evidence_note_reach(const Trial *trial, const ArmFixture *arm, const ReachRequest *request,
                         const Reached *reached)
{
    if (!trial_illustrating(trial))
        return;
    Snapshot snapshot = {SNAPSHOT_REACH,
                         arm->rig.side,
                         reached_posture(arm, reached),
                         .has_points = !(arm->abilities & SUBJECT_FRAMES),
                         .points_cm = {reached->arm.elbow_cm, reached->effector_cm},
                         .target = *request};
    if (arm->abilities & SUBJECT_POLE)
        snapshot.target.pole_cm = natural_pole_for(&arm->rig, request);
    char miss[48] = "the answer is not finite", turn[32] = "";
    if (isfinite(reached->miss_cm))
        text_put(miss, sizeof miss, "misses by %.3g cm",
                 reached->miss_cm < 1e-11 ? 0 : reached->miss_cm);
    if (request->has_orientation && isfinite(reached->turn_miss_deg))
        text_put(turn, sizeof turn, " and %.3g deg", reached->turn_miss_deg);
    text_put(snapshot.caption, sizeof snapshot.caption, "%s to (%.1f, %.1f, %.1f): %s%s",
             arm_effector_names[request->effector], XYZ(request->target_cm), miss, turn);
    note(trial, &snapshot);
}

void evidence_note_jack(const Trial *trial, ArmSide side, const Affine *socket, const ArmPose *pose,
                        double time_s)
{
    if (!trial_illustrating(trial))
        return;
    Affine placed = judge_mirror(side, socket);
    Snapshot snapshot = {SNAPSHOT_JACK,
                         side,
                         {.pose = *pose},
                         .wall = {placed.origin, vec3_scale(placed.x, -1), true}};
    text_put(snapshot.caption, sizeof snapshot.caption, "%s arm, %.4g s into the jack-in",
             arm_side_names[side], time_s);
    note(trial, &snapshot);
}

void evidence_caption(const Trial *trial, const char *format, ...)
{
    if (!trial_illustrating(trial) || !snapshot_count || trial_failed(trial))
        return;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(snapshots[snapshot_count - 1].caption, sizeof snapshots->caption, format, arguments);
    va_end(arguments);
}

/* An engine takes a quaternion to be of unit length, so a shorter one turns its bone less. */
static Quat as_engine_turns(Quat q)
{
    double square = quat_dot(q, q), sine = 2 * q.w * vec3_length(quat_vector(q));
    double cosine = 1 - 2 * (square - q.w * q.w);
    return quat_about(vec3_unit_or(quat_vector(q), vec3(1, 0, 0)), atan2(sine, cosine));
}

typedef struct Row {
    Posture turned;
    ArmRig rig;
    SceneEye eye;
    Scene scene;
} Row;

static void stage_row(Row *row, const ArmFixture *arm, const Snapshot *snapshot)
{
    ArmRig *rig = &row->rig;
    *rig = arm->rig;
    rig->side = snapshot->side;
    row->turned = snapshot->posture;
    for (int bone = 0; bone < ARM_BONE_COUNT; bone++)
        row->turned.rotations[bone] = as_engine_turns(row->turned.rotations[bone]);
    row->eye = (SceneEye){vec3_scale(arm_view_point(rig, vec3(0, 0, 0), 1), -1), rig->view.fov_deg,
                          rig->view.near_cm, arm_view_scale(rig, snapshot->jacking)};
    row->scene = (Scene){rig,
                         snapshot->posture.pose,
                         .target = snapshot->kind == SNAPSHOT_REACH ? &snapshot->target : NULL,
                         .wall = snapshot->kind == SNAPSHOT_JACK ? &snapshot->wall : NULL,
                         .eye = snapshot->kind == SNAPSHOT_VIEW ? &row->eye : NULL,
                         .points_cm = snapshot->has_points ? snapshot->points_cm : NULL,
                         .turned = snapshot->posture.is_by_rotations ? &row->turned : NULL,
                         .accuracy_cm = arm->accuracy_cm,
                         .shows_roll =
                             snapshot->kind == SNAPSHOT_REACH || snapshot->posture.is_by_rotations};
}

void evidence_attach(Trial *trial, const ArmFixture *arm)
{
    static const char *const captions[] = {
        [SNAPSHOT_POSE] = "The pose",
        [SNAPSHOT_VIEW] = "The pose, drawn with the rig's boxes",
        [SNAPSHOT_REACH] =
            "The answer. The ring is the target, and a red line joins it to a miss. An orange dot "
            "is the pole, and green fins mark the side toward which the elbow should bend",
        [SNAPSHOT_JACK] = "The arm and the socket",
    };
    if (!snapshot_count)
        return;
    Image rows[MOST_ROWS];
    Row staged[MOST_ROWS];
    for (int i = 0; i < snapshot_count; i++)
        stage_row(&staged[i], arm, &snapshots[i]);
    for (int i = 0; i < snapshot_count; i++) {
        staged[i].scene.beside = &staged[snapshot_count - 1 - i].scene;
        rows[i] = arm_picture_sheet(&staged[i].scene, VIEW_PX,
                                    *snapshots[i].caption ? snapshots[i].caption : NULL);
    }
    Image image = image_sheet(&(Sheet){rows, NULL, snapshot_count, 1});
    Text png = {0};
    image_png(&image, &png);
    char *caption =
        text_format("%s%s.", captions[snapshots[0].kind],
                    snapshot_count > 1 ? "; a row for each of the case's last two" : "");
    trial_attach_file(trial, "arm.png", caption, png.data, png.length);
    free(caption);
    text_free(&png);
    image_free(&image);
    snapshot_count = 0;
}

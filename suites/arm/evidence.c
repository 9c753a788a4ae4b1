#include "suites/arm/evidence.h"
#include "suites/arm/explain.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>

#include "suites/arm/film.h"

enum { VIEW_PX = 320, MOST_ROWS = 2 };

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
    Snapshot snapshot = snapshot_of_reach(arm, request, reached);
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

static void attach_picture(Trial *trial, const ArmFixture *arm)
{
    static const char *const captions[] = {
        [SNAPSHOT_POSE] = "The pose",
        [SNAPSHOT_VIEW] = "The pose, drawn with the rig's boxes",
        [SNAPSHOT_REACH] =
            "The answer. The ring is the target, and a red line joins it to a miss. An orange dot "
            "is the pole, and green fins mark the side toward which the elbow should bend",
        [SNAPSHOT_JACK] = "The arm and the socket",
    };
    Image rows[MOST_ROWS];
    StagedSnapshot staged[MOST_ROWS];
    for (int i = 0; i < snapshot_count; i++)
        snapshot_stage(&staged[i], arm, &snapshots[i]);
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
}

void evidence_attach(Trial *trial, const ArmFixture *arm)
{
    if (snapshot_count)
        attach_picture(trial, arm);
    film_attach(trial, arm, snapshots, snapshot_count);
    snapshot_count = 0;
}

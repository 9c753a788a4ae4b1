#include "suites/arm/evidence.h"

#include <stdlib.h>

#include "arm/view.h"
#include "picture/arm_picture.h"

enum { VIEW_PX = 320, MOST_ROWS = 2 };

typedef enum SightKind { SIGHT_POSE, SIGHT_VIEW, SIGHT_REACH, SIGHT_JACK } SightKind;

typedef struct Sight {
    SightKind kind;
    ArmSide side;
    ArmPose pose;
    bool has_points, jacking;
    Vec3 points_cm[2];
    ReachRequest target;
    SceneWall wall;
    char caption[160];
} Sight;

/* A worker runs one case at a time. */
static Sight sights[MOST_ROWS];
static int sight_count;

/* Keeps two of a kind, since many claims compare two answers. Once the case has failed, it keeps
 * what led to that. */
static void note(const Trial *trial, const Sight *sight)
{
    if (sight_count && trial_failed(trial) && sight->kind != SIGHT_VIEW)
        return;
    const Sight *last = sight_count ? &sights[sight_count - 1] : NULL;
    bool pairs = last && last->kind == sight->kind && sight->kind != SIGHT_VIEW &&
                 !(last->side == sight->side && text_equal(last->caption, sight->caption) &&
                   judge_same_bits(&last->pose, &sight->pose, sizeof sight->pose) &&
                   judge_same_bits(last->points_cm, sight->points_cm, sizeof sight->points_cm));
    if (pairs && sight_count == MOST_ROWS)
        sights[0] = sights[1];
    sight_count = pairs ? MOST_ROWS : 1;
    sights[sight_count - 1] = *sight;
}

void evidence_note_pose(const Trial *trial, ArmSide side, const ArmPose *pose)
{
    if (!trial_illustrating(trial))
        return;
    Sight sight = {SIGHT_POSE, side, *pose};
    text_put(sight.caption, sizeof sight.caption,
             "%s arm: shoulder %.1f, %.1f, %.1f; elbow %.1f; wrist %.1f, %.1f deg",
             arm_side_names[side], pose->shoulder_yaw_deg, pose->shoulder_pitch_deg,
             pose->shoulder_roll_deg, pose->elbow_flex_deg, pose->wrist_roll_deg,
             pose->wrist_flex_deg);
    note(trial, &sight);
}

void evidence_note_view(const Trial *trial, ArmSide side, const ArmPose *pose, bool jacking)
{
    if (trial_illustrating(trial))
        note(trial, &(Sight){SIGHT_VIEW, side, *pose, .jacking = jacking});
}

void evidence_note_reach(const Trial *trial, const ArmFixture *arm, const ReachRequest *request,
                         const Reached *reached)
{
    if (!trial_illustrating(trial))
        return;
    Sight sight = {SIGHT_REACH,
                   arm->rig.side,
                   reached->answer.pose,
                   .has_points = !(arm->abilities & SUBJECT_JOINTS),
                   .points_cm = {reached->arm.elbow_cm, reached->effector_cm},
                   .target = *request};
    Text caption = {0};
    Vec3 at = request->target_cm;
    text_addf(&caption, "%s to (%.1f, %.1f, %.1f): ", arm_effector_names[request->effector], at.x,
              at.y, at.z);
    if (!isfinite(reached->miss_cm))
        text_add(&caption, "the answer is not finite");
    else
        text_addf(&caption, "misses by %.3g cm", reached->miss_cm < 1e-11 ? 0 : reached->miss_cm);
    if (request->has_orientation && isfinite(reached->turn_miss_deg))
        text_addf(&caption, " and %.3g deg", reached->turn_miss_deg);
    text_put(sight.caption, sizeof sight.caption, "%s", caption.data);
    text_free(&caption);
    note(trial, &sight);
}

void evidence_note_jack(const Trial *trial, ArmSide side, const Affine *socket, const ArmPose *pose,
                        double time_s)
{
    if (!trial_illustrating(trial))
        return;
    Affine placed = judge_mirror(side, socket);
    Sight sight = {SIGHT_JACK, side, *pose,
                   .wall = {placed.origin, vec3_scale(placed.x, -1), true}};
    text_put(sight.caption, sizeof sight.caption, "%s arm, %.4g s into the jack-in",
             arm_side_names[side], time_s);
    note(trial, &sight);
}

static Image draw_sight(const ArmFixture *arm, const Sight *sight)
{
    ArmRig rig = arm->rig;
    rig.side = sight->side;
    SceneEye eye = {vec3_scale(arm_view_point(&rig, vec3(0, 0, 0), 1), -1), rig.view.fov_deg,
                    rig.view.near_cm, arm_view_scale(&rig, sight->jacking)};
    Scene scene = {&rig,
                   sight->pose,
                   .target = sight->kind == SIGHT_REACH ? &sight->target : NULL,
                   .wall = sight->kind == SIGHT_JACK ? &sight->wall : NULL,
                   .eye = sight->kind == SIGHT_VIEW ? &eye : NULL,
                   .points_cm = sight->has_points ? sight->points_cm : NULL};
    return arm_picture_sheet(&scene, VIEW_PX, sight->caption[0] ? sight->caption : NULL);
}

void evidence_attach(Trial *trial, const ArmFixture *arm)
{
    static const char *const captions[] = {
        [SIGHT_POSE] = "The pose",
        [SIGHT_VIEW] = "The pose, drawn with the rig's boxes",
        [SIGHT_REACH] = "The answer. The ring is the target, and a red line joins it to a miss",
        [SIGHT_JACK] = "The arm and the socket",
    };
    if (!sight_count)
        return;
    Image rows[MOST_ROWS];
    for (int i = 0; i < sight_count; i++)
        rows[i] = draw_sight(arm, &sights[i]);
    Image image = image_sheet(&(Sheet){rows, NULL, sight_count, 1});
    Text png = {0};
    image_png(&image, &png);
    char *caption = text_format("%s%s.", captions[sights[0].kind],
                                sight_count > 1 ? "; a row for each of the case's last two" : "");
    trial_attach_file(trial, "arm.png", caption, png.data, png.length);
    free(caption);
    text_free(&png);
    image_free(&image);
    while (sight_count)
        image_free(&rows[--sight_count]);
}

/* The arm on a character who stands, walks up to a wall, sits down and gets up. */
#include "arm/view.h"
#include "suites/arm/judge.h"
#include "suites/scenarios/scenario.h"

enum { FRAME_HZ = 60, WIDTH_PX = 3 * SCENARIO_VIEW_PX / 2 };

static ArmViewFit fit_of(const ArmController *arm)
{
    Affine boxes[ARM_PART_COUNT];
    arm_boxes(&arm->rig, &arm->pose, boxes);
    return arm_view_fit(&arm->rig, boxes, arm_view_scale(&arm->rig, false));
}

static double gap_to_deg(const ArmController *arm, ArmPoseName name)
{
    ArmPose pose = arm_named_pose(&arm->rig, name);
    return judge_pose_gap_deg(&arm->rig, &arm->pose, &pose);
}

/* Lets a second pass, and keeps the least depth that was on screen, or a NaN. */
static void play_second(ArmController *arm, double *nearest_cm)
{
    for (int i = 0; i < FRAME_HZ; i++) {
        arm_controller_tick(arm, 1.0 / FRAME_HZ);
        *nearest_cm = -worse(-*nearest_cm, -fit_of(arm).nearest_cm);
    }
}

static void keep_pair(Scenario *scenario, const char *name, const ArmController *arm,
                      const char *label)
{
    Staging staging;
    stage_arm(&staging, arm, NULL);
    Image views[2] = {[1] = scenario_first_person(&staging.scene, WIDTH_PX)};
    views[0] = arm_picture(&staging.scene, &(ArmShot){ARM_FROM_OUTSIDE, WIDTH_PX, views[1].height});
    scenario_keep(scenario, name,
                  image_sheet(&(Sheet){views, (const char *[]){label, "first person"}, 2, 2}));
}

static void keep_wall(Scenario *scenario, const ArmController *arm)
{
    const ArmView *view = &arm->rig.view;
    Staging staging;
    stage_arm(&staging, arm, NULL);
    SceneWall wall = {{staging.eye.place_cm.x + view->wall_cm, 0, 0}, {-1, 0, 0}};
    staging.scene.wall = &wall;
    Image views[4];
    for (int i = 0; i < 4; i += 2) {
        staging.eye.depth_scale = i ? view->depth_scale : 1;
        staging.scene.as_drawn = true;
        views[i + 1] = scenario_first_person(&staging.scene, WIDTH_PX);
        views[i] = arm_picture(&staging.scene,
                               &(ArmShot){ARM_FROM_OUTSIDE, WIDTH_PX, views[i + 1].height});
    }
    char full[64], drawn[64];
    text_put(full, sizeof full, "at full size, with a wall %g cm from the eye", view->wall_cm);
    text_put(drawn, sizeof drawn, "as drawn, at %g of its depth", view->depth_scale);
    const char *labels[] = {full,
                            "first person, at full size: only what is short of the wall shows",
                            drawn, "first person, as drawn"};
    scenario_keep(scenario, "wall", image_sheet(&(Sheet){views, labels, 4, 2}));
}

void scenario_character(Scenario *scenario, const ArmRig *rig)
{
    ArmMount mount = arm_mount_default(rig);
    ArmController arm = arm_controller(rig, &mount);
    double nearest_cm = INFINITY;
    play_second(&arm, &nearest_cm);
    scenario_at_most(scenario, "idle_on_foot", "On foot the arm is idle",
                     gap_to_deg(&arm, ARM_POSE_IDLE), SCENARIO_EXACT, "deg");
    scenario_at_least(scenario, "idle_seen", "The idle arm is on screen",
                      fit_of(&arm).parts_on_screen, 1, "parts");
    keep_pair(scenario, "on-foot", &arm, "on foot: idle");

    scenario_at_most(scenario, "short_of_wall", "As drawn, the arm stays short of a wall",
                     fit_of(&arm).furthest_cm, rig->view.wall_cm, "cm");
    keep_wall(scenario, &arm);

    arm_controller_set_mode(&arm, ARM_SEATED);
    play_second(&arm, &nearest_cm);
    scenario_at_most(scenario, "hidden_seated", "Seated, the arm is in the hidden pose",
                     gap_to_deg(&arm, ARM_POSE_HIDDEN), SCENARIO_EXACT, "deg");
    scenario_at_most(scenario, "hidden_unseen", "The hidden arm is off screen",
                     fit_of(&arm).parts_on_screen, 0, "parts");
    keep_pair(scenario, "seated", &arm, "seated: hidden");

    arm_controller_set_mode(&arm, ARM_ON_FOOT);
    play_second(&arm, &nearest_cm);
    scenario_at_most(scenario, "idle_again", "On getting up the arm is idle again",
                     gap_to_deg(&arm, ARM_POSE_IDLE), SCENARIO_EXACT, "deg");
    scenario_at_least(scenario, "beyond_near_plane", "The near plane never cuts the arm",
                      nearest_cm, rig->view.near_cm, "cm");
}

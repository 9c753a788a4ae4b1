/* The arm as a first-person camera sees it: short of the wall, and beyond the near plane. */
#include "arm/clearance.h"
#include "arm/view.h"
#include "suites/arm/draw.h"
#include "suites/arm/jack_case.h"
#include "suites/arm/posed.h"

static ArmViewFit fit_of(const ArmRig *rig, const Posed *posed)
{
    return arm_view_fit(rig, posed->placed.boxes, arm_view_scale(rig, posed->jacking));
}

static double past_wall_cm(Trial *trial, const ArmRig *rig, const Posed *posed)
{
    ArmViewFit fit = fit_of(rig, posed);
    double wall_cm = rig->view.wall_cm;
    trial_explain(trial, "%s is drawn out to %.6g cm, and the wall is at %.6g cm",
                  arm_part_names[fit.furthest_part], fit.furthest_cm, wall_cm);
    return worse(0, fit.furthest_cm - wall_cm);
}

static double before_near_plane_cm(Trial *trial, const ArmRig *rig, const Posed *posed)
{
    ArmViewFit fit = fit_of(rig, posed);
    double near_cm = rig->view.near_cm;
    if (fit.parts_on_screen)
        trial_explain(trial, "%s is on screen from %.6g cm, and the near plane is at %.6g cm",
                      arm_part_names[fit.nearest_part], fit.nearest_cm, near_cm);
    else
        trial_explain(trial, "nothing is on screen");
    return worse(0, near_cm - fit.nearest_cm);
}

static void poses_stop_short_of_wall(Trial *trial, const ArmFixture *arm)
{
    measure_each_named(trial, arm, past_wall_cm);
}

static void blends_stop_short_of_wall(Trial *trial, const ArmFixture *arm)
{
    measure_any_blend(trial, arm, past_wall_cm);
}

static void poses_stay_beyond_near_plane(Trial *trial, const ArmFixture *arm)
{
    ArmPoseName name = fixed_pose_name(trial, ARM_POSE_NAME_COUNT);
    Posed posed = ask_posed_named(trial, arm, name);
    ArmViewFit fit = fit_of(&arm->rig, &posed);
    if (!fit.parts_on_screen && name != ARM_POSE_HIDDEN && name != ARM_POSE_ZERO)
        trial_warn(trial, "%s is wholly off screen; check its recipe and the rig's view",
                   arm_pose_names[name]);
    measure_posed(trial, arm, &posed, before_near_plane_cm);
}

static void blends_stay_beyond_near_plane(Trial *trial, const ArmFixture *arm)
{
    measure_any_blend(trial, arm, before_near_plane_cm);
}

static void jack_in_stays_beyond_near_plane(Trial *trial, const ArmFixture *arm)
{
    measure_any_jack(trial, arm, JACK_RAISE, JACK_LOWER, before_near_plane_cm);
}

static double into_port_wall_cm(Trial *trial, const ArmRig *rig, const Posed *posed)
{
    Affine right = reference_socket(rig), socket = judge_mirror(rig->side, &right);
    double scale = arm_view_scale(rig, true), past_cm[ARM_PART_COUNT];
    double wall_cm = vec3_dot(arm_view_point(rig, socket.origin, 1), socket.x);
    int worst = ARM_UPPER_ARM;
    for (int part = ARM_UPPER_ARM; part < ARM_PART_COUNT; part++) {
        const Affine *box = &posed->placed.boxes[part];
        past_cm[part] = vec3_dot(arm_view_point(rig, box->origin, scale), socket.x) +
                        scale * box_extent(box, socket.x) - wall_cm;
        if (past_cm[part] > past_cm[worst] || isnan(past_cm[part]))
            worst = part;
    }
    trial_explain(trial, "%s is drawn %.6g cm into the port's wall", arm_part_names[worst],
                  past_cm[worst]);
    return worse(0, past_cm[worst]);
}

/* Raising and lowering are left out: at full depth, a starting pose may itself be in that wall. */
static void jack_in_stops_at_its_wall(Trial *trial, const ArmFixture *arm)
{
    measure_any_jack(trial, arm, JACK_REACH, JACK_WITHDRAW, into_port_wall_cm);
}

static double parts_on_screen(Trial *trial, const ArmRig *rig, const Posed *posed)
{
    ArmViewFit fit = fit_of(rig, posed);
    if (fit.parts_on_screen)
        trial_explain(trial, "the nearest part on screen is %s", arm_part_names[fit.nearest_part]);
    return fit.parts_on_screen;
}

static void hidden_is_off_screen(Trial *trial, const ArmFixture *arm)
{
    trial_fixed_case(trial, "case", NULL, 1);
    Posed posed = ask_posed_named(trial, arm, ARM_POSE_HIDDEN);
    measure_posed(trial, arm, &posed, parts_on_screen);
}

/* An arm that is never seen would meet every other claim. */
static void some_pose_is_on_screen(Trial *trial, const ArmFixture *arm)
{
    trial_fixed_case(trial, "case", NULL, 1);
    bool seen = false;
    for (ArmPoseName name = 0; name < ARM_RECIPE_COUNT && !seen; name++) {
        Posed posed = ask_posed_named(trial, arm, name);
        seen = fit_of(&arm->rig, &posed).parts_on_screen > 0;
    }
    if (!seen)
        trial_explain(trial, "no named pose is on screen; check the rig's view.shoulder_cm");
    trial_measure(trial, !seen);
}

const ArmProperty arm_view_properties[] = {
    {{"arm.view.wall_poses", "Each named pose is drawn short of the wall.", "cm", 0},
     poses_stop_short_of_wall,
     PLACES_NAMED,
     .fixed_cases = ARM_POSE_NAME_COUNT},
    {{"arm.view.wall_blends", "Every blend between named poses is drawn short of the wall.", "cm",
      0},
     blends_stop_short_of_wall,
     PLACES_BLENDS},
    {{"arm.view.near_poses", "In each named pose, what is on screen is beyond the near plane.",
      "cm", 0},
     poses_stay_beyond_near_plane,
     PLACES_NAMED,
     .fixed_cases = ARM_POSE_NAME_COUNT},
    {{"arm.view.near_blends",
      "In every blend between named poses, what is on screen is beyond the near plane.", "cm", 0},
     blends_stay_beyond_near_plane,
     PLACES_BLENDS},
    {{"arm.view.wall_jack",
      "On the way to the socket and back, no part is drawn over 2 mm into the port's wall.", "cm",
      ARM_CLEARANCE_CM},
     jack_in_stops_at_its_wall,
     PLACES_JACK},
    {{"arm.view.near_jack", "Throughout a jack-in, what is on screen is beyond the near plane.",
      "cm", 0},
     jack_in_stays_beyond_near_plane,
     PLACES_JACK},
    {{"arm.view.hidden", "No part of the hidden arm is on screen.", "parts", 0},
     hidden_is_off_screen,
     PLACES_NAMED,
     .fixed_cases = 1},
    {{"arm.view.seen", "The arm is on screen in at least one named pose.", "faults", 0},
     some_pose_is_on_screen,
     PLACES_NAMED,
     .fixed_cases = 1},
    {{0}},
};

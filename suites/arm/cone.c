#include "suites/arm/cone.h"

#include "arm/natural.h"
#include "suites/arm/draw.h"
#include "suites/arm/explain.h"

static const ArmRange reach_shares = {0.30, 0.95};

static Vec3 draw_place(Trial *trial, double cone_deg)
{
    Vec3 direction = draw_direction(trial, cone_deg);
    double share = draw_within(trial, "reach_share", reach_shares);
    Vec3 place = vec3_scale(vec3_unit_or(vec3(direction.y, direction.z, 0), vec3(1, 0, 0)),
                            degrees(vec3_angle_rad(direction, vec3(1, 0, 0))) / cone_deg);
    place.z = 2 * (share - reach_shares.min) / (reach_shares.max - reach_shares.min) - 1;
    return place;
}

static Vec3 pivot_at(const ArmFixture *arm, Vec3 place, double cone_deg)
{
    const EffectorRange *range = &arm->ranges[ARM_PIVOT];
    ArmRange span_cm = {reach_shares.min, reach_shares.max};
    double upper = arm_upper_cm(&arm->rig), lower = arm_lower_cm(&arm->rig);
    bool limited = arm->abilities & SUBJECT_LIMITS;
    /* A short forearm or a stiff elbow narrows the cone, which stays as far from either end. */
    double near_cm = limited ? range->near_cm : fabs(upper - lower);
    double far_cm = limited ? range->far_cm : upper + lower;
    span_cm.max *= far_cm;
    span_cm.min = fmin(span_cm.max, fmax(span_cm.min * far_cm, 1.05 * near_cm));
    Vec3 side = vec3_unit_or(vec3(0, place.x, place.y), vec3(0, 1, 0));
    double swing_rad = radians(cone_deg) * fmin(1, hypot(place.x, place.y));
    return vec3_scale(vec3_add_scaled(vec3(cos(swing_rad), 0, 0), side, sin(swing_rad)),
                      lerp(span_cm.min, span_cm.max, (clamp(place.z, -1, 1) + 1) / 2));
}

bool cone_holds(const ArmFixture *arm, Vec3 point_cm)
{
    double share = vec3_length(point_cm) / arm_length_cm(&arm->rig);
    return share >= reach_shares.min && share <= reach_shares.max &&
           degrees(vec3_angle_rad(point_cm, vec3(1, 0, 0))) <= WORKING_CONE_DEG;
}

Vec3 draw_in_cone(Trial *trial, const ArmFixture *arm)
{
    return pivot_at(arm, draw_place(trial, WORKING_CONE_DEG), WORKING_CONE_DEG);
}

/* Without a third axis at the wrist, an orientation takes over the elbow. A file is written before
 * the form of the answers is known. */
bool draw_is_oriented(Trial *trial, const ArmFixture *arm)
{
    static const char *const orientations[] = {"none", "natural"};
    return (arm->abilities & SUBJECT_ORIENTATION) && (arm->abilities & SUBJECT_ROTATIONS) &&
           !arm->subject->driver->is_file && trial_choose(trial, "orientation", orientations, 2);
}

Patch draw_patch(Trial *trial, const ArmFixture *arm, double cone_deg)
{
    Patch patch = {cone_deg, draw_place(trial, cone_deg)};
    double size = trial_draw(trial, "cone_share", 0.02, 0.4);
    double heading = radians(trial_draw(trial, "heading_deg", -180, 180));
    double tilt = radians(trial_draw(trial, "outward_deg", 0, 90));
    patch.across = vec3_scale(vec3(cos(heading), sin(heading), 0), size);
    patch.along =
        vec3_scale(vec3(-sin(heading) * cos(tilt), cos(heading) * cos(tilt), sin(tilt)), size);
    patch.is_oriented = draw_is_oriented(trial, arm);
    patch.twist_deg = patch.is_oriented ? trial_draw(trial, "twist_deg", -80, 80) : 0;
    return patch;
}

Vec3 patch_place(const Patch *patch, double u, double v)
{
    return vec3_add_scaled(vec3_add_scaled(patch->centre, patch->across, u), patch->along, v);
}

bool cone_is_free(const ArmFixture *arm, Vec3 pivot_cm)
{
    return !(arm->abilities & SUBJECT_LIMITS) || range_allows_any_elbow(&arm->rig, pivot_cm);
}

ReachRequest cone_request(const ArmFixture *arm, const Posture *posture, bool oriented)
{
    return request_for(arm, &posture->pose, arm->effectors[0], oriented);
}

static Stop stop_at(const ArmFixture *arm, const Patch *patch, Vec3 place)
{
    const ArmRig *rig = &arm->rig;
    Stop stop = {pivot_at(arm, place, patch->cone_deg)};
    stop.start = natural_posture(rig, stop.pivot_cm, natural_bend(rig->side, stop.pivot_cm));
    Posture goal = stop.start;
    double twist_deg = patch->twist_deg * vec3_dot(place, vec3_unit_or(patch->across, place));
    goal.pose.wrist_roll_deg =
        clamp(clamp(twist_deg, -fabs(patch->twist_deg), fabs(patch->twist_deg)),
              rig->limits.wrist_roll_deg.min, rig->limits.wrist_roll_deg.max);
    stop.request = cone_request(arm, &goal, patch->is_oriented);
    return stop;
}

Stop stop_in_patch(const ArmFixture *arm, const Patch *patch, double u, double v)
{
    return stop_at(arm, patch, patch_place(patch, u, v));
}

Stop stop_on_loop(const ArmFixture *arm, const Patch *patch, double laps)
{
    Patch inside = *patch;
    double room = 1 - vec3_length(patch->across), angle_rad = 2 * PI * fmod(laps, 1);
    inside.centre = vec3(room * patch->centre.x, room * patch->centre.y,
                         (1 - patch->along.z) * patch->centre.z);
    return stop_in_patch(arm, &inside, cos(angle_rad), sin(angle_rad));
}

void stop_start_from(const ArmFixture *arm, Stop *stop, const Stop *last)
{
    if (last)
        stop->start = reached_posture(arm, &last->reached);
    stop->request.follows = last != NULL;
    stop->has_start = true;
}

/* A stop is copied about, so its request points at its start only while it is in use. */
static ReachRequest request_of(const Stop *stop)
{
    ReachRequest request = stop->request;
    request.start = stop->has_start ? &stop->start : NULL;
    return request;
}

void stop_explain(Trial *trial, const ArmFixture *arm, const Stop *stop)
{
    ReachRequest request = request_of(stop);
    explain_reach(trial, arm, &request, &stop->reached);
}

void stop_ask(Trial *trial, const ArmFixture *arm, Stop *stop)
{
    stop->reached = ask_reach_quietly(trial, arm, request_of(stop));
    reached_bones(arm, &stop->reached, stop->bones);
    if (arm->abilities & SUBJECT_ROTATIONS)
        expect_unit_rotations(trial, stop->reached.answer.rotations);
    const Affine *hand = &stop->bones[ARM_BONE_HAND];
    if (vec3_is_finite(hand->x) && isfinite(stop->reached.miss_cm) &&
        vec3_is_finite(stop->reached.arm.elbow_cm))
        return;
    stop_explain(trial, arm, stop);
    trial_fail(trial, "the answer is not finite");
    end_case();
}

/* Elbow flips. A solver without memory must flip somewhere, since no choice of elbow is
 * continuous all round the shoulder, so these are rates. */
#include "suites/arm/ask.h"
#include "suites/arm/draw.h"
#include "suites/arm/film.h"

#define PATH_DEG 10.0
/* A jump of this share of the upper arm over less than a millionth of the path is a flip. */
#define FLIP_SHARE 0.03

enum { BISECTIONS = 20 };

typedef struct Path {
    ArmPose start, end;
    ArmEffector effector;
    bool oriented;
} Path;

static double draw_nudged(Trial *trial, const char *name, double angle_deg, ArmRange range)
{
    return clamp(angle_deg + trial_draw(trial, name, -PATH_DEG, PATH_DEG), range.min, range.max);
}

/* What a legal arm traces as each joint turns a little. Only the cone may be crossed. */
static Path draw_path(Trial *trial, const ArmFixture *arm, bool oriented)
{
    const ArmLimits *limits = &arm->rig.limits;
    const ArmRange any = {-INFINITY, INFINITY};
    Path path = {.start = draw_legal_arm(trial, &arm->rig), .oriented = oriented};
    path.effector = draw_effector(trial, arm);
    const ArmPose *start = &path.start;
    ArmPose *end = &path.end;
    trial_scope(trial, "change");
    end->shoulder_yaw_deg = draw_nudged(trial, "shoulder_yaw_deg", start->shoulder_yaw_deg, any);
    end->shoulder_pitch_deg =
        draw_nudged(trial, "shoulder_pitch_deg", start->shoulder_pitch_deg, any);
    end->shoulder_roll_deg = draw_nudged(trial, "shoulder_roll_deg", start->shoulder_roll_deg, any);
    end->elbow_flex_deg =
        draw_nudged(trial, "elbow_flex_deg", start->elbow_flex_deg, limits->elbow_flex_deg);
    end->wrist_roll_deg =
        draw_nudged(trial, "wrist_roll_deg", start->wrist_roll_deg, limits->wrist_roll_deg);
    end->wrist_flex_deg =
        draw_nudged(trial, "wrist_flex_deg", start->wrist_flex_deg, limits->wrist_flex_deg);
    return path;
}

static ReachRequest request_along(const ArmFixture *arm, const Path *path, double share)
{
    const ArmPose *a = &path->start, *b = &path->end;
    ArmPose pose = {lerp(a->shoulder_yaw_deg, b->shoulder_yaw_deg, share),
                    lerp(a->shoulder_pitch_deg, b->shoulder_pitch_deg, share),
                    lerp(a->shoulder_roll_deg, b->shoulder_roll_deg, share),
                    lerp(a->elbow_flex_deg, b->elbow_flex_deg, share),
                    lerp(a->wrist_roll_deg, b->wrist_roll_deg, share),
                    lerp(a->wrist_flex_deg, b->wrist_flex_deg, share)};
    return request_for(arm, &pose, path->effector, path->oriented);
}

static Vec3 elbow_along(Trial *trial, const ArmFixture *arm, const Path *path, double share)
{
    Reached reached = ask_reach_quietly(trial, arm, request_along(arm, path, share));
    if (vec3_is_finite(reached.arm.elbow_cm))
        return reached.arm.elbow_cm;
    trial_fail(trial, "the elbow is not finite, %.9g of the way along the path", share);
    end_case();
}

/* The whole path in even steps, but for the one between the two `shares`. */
static void film_path(Trial *trial, const ArmFixture *arm, const Path *path, const double shares[2])
{
    ReachRequest requests[FILM_FRAMES];
    int after = 1 + (int)lround(shares[0] * (FILM_FRAMES - 2));
    for (int i = 0; i < FILM_FRAMES; i++) {
        double share = i < after ? shares[0] - (after - 1.0 - i) / (FILM_FRAMES - 2)
                                 : shares[1] + (double)(i - after) / (FILM_FRAMES - 2);
        requests[i] = request_along(arm, path, clamp(share, 0, 1));
    }
    film_requests(trial, arm, requests, after);
}

/* Follows the half in which the elbow moves more. Smooth motion shrinks away; a flip stays. */
static void measure_flip(Trial *trial, const ArmFixture *arm, bool oriented)
{
    Path path = draw_path(trial, arm, oriented);
    double shares[2] = {0, 1}, flip_cm = FLIP_SHARE * arm_upper_cm(&arm->rig);
    Vec3 elbows[2];
    for (int i = 0; i < 2; i++)
        elbows[i] = elbow_along(trial, arm, &path, shares[i]);
    for (int i = 0; i < BISECTIONS && vec3_distance(elbows[0], elbows[1]) > flip_cm; i++) {
        double share = (shares[0] + shares[1]) / 2;
        Vec3 middle = elbow_along(trial, arm, &path, share);
        int nearer = vec3_distance(middle, elbows[0]) > vec3_distance(middle, elbows[1]);
        shares[nearer] = share;
        elbows[nearer] = middle;
    }
    double jump_cm = vec3_distance(elbows[0], elbows[1]);
    trial_measure(trial, jump_cm > flip_cm);
    if (!trial_explaining(trial))
        return;
    trial_explain(trial, "the elbow moves %.6g cm between these two requests", jump_cm);
    for (int i = 0; i < 2; i++)
        ask_reach(trial, arm, request_along(arm, &path, shares[i]));
    film_path(trial, arm, &path, shares);
}

static void position_paths_seldom_flip(Trial *trial, const ArmFixture *arm)
{
    measure_flip(trial, arm, false);
}

static void oriented_paths_seldom_flip(Trial *trial, const ArmFixture *arm)
{
    measure_flip(trial, arm, true);
}

const ArmProperty arm_reach_path_properties[] = {
    {{"arm.reach.elbow_flips",
      "The elbow seldom jumps as a target moves along a short, smooth path.", "share of cases",
      0.05, .is_rate = true},
     position_paths_seldom_flip,
     SUBJECT_STRICT,
     .given_rig_only = true},
    {{"arm.reach.elbow_flips_oriented",
      "The elbow seldom jumps as a target moves and turns along a short, smooth path.",
      "share of cases", 0.15, .is_rate = true},
     oriented_paths_seldom_flip,
     SUBJECT_ORIENTATION,
     .given_rig_only = true},
    {{0}},
};

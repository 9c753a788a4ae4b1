/* Continuity. A solver jumps on a surface, or flips round the line of its pole, and random pairs of
 * targets almost never straddle either. So each case takes a patch and closes in on its worst. */
#include "arm/natural.h"
#include "suites/arm/draw.h"
#include "suites/arm/film.h"
#include "suites/arm/jump.h"
#include "suites/arm/undeclared.h"

/* With a limit of 1 cm, an elbow may move 50 times as fast as its target. It does so within about
 * 2 degrees of a pole. */
#define NEAR_CM 0.02

enum { GRID = 3, MOST_HALVINGS = 20, LOOP_STOPS = 32 };

typedef struct Sample {
    double u, v;
    Stop stop;
} Sample;

typedef struct Search {
    Trial *trial;
    const ArmFixture *arm;
    const JumpKind *kind;
    Patch patch;
    Sample ends[2]; /* the neighbours that differ most so far */
} Search;

static Sample sample(const Search *search, double u, double v)
{
    Sample made = {u, v, stop_in_patch(search->arm, &search->patch, u, v)};
    stop_ask(search->trial, search->arm, &made.stop);
    return made;
}

static double gap(const Search *search, const Sample *a, const Sample *b)
{
    return search->kind->between(&a->stop, &b->stop);
}

static void keep_wider(Search *search, const Sample *a, const Sample *b, double *widest)
{
    double between = gap(search, a, b);
    if (between <= *widest)
        return;
    *widest = between;
    search->ends[0] = *a;
    search->ends[1] = *b;
}

/* A surface crosses the edge whose ends differ most, and a pole lies within half that edge of its
 * middle. Either is thus inside a grid of half the size about that middle. */
static void narrow_in_plane(Search *search, double u, double v, double step)
{
    Sample grid[GRID][GRID];
    double widest = -1;
    for (int i = 0; i < GRID; i++)
        for (int j = 0; j < GRID; j++) {
            grid[i][j] = sample(search, u + (i - 1) * step, v + (j - 1) * step);
            if (i)
                keep_wider(search, &grid[i - 1][j], &grid[i][j], &widest);
            if (j)
                keep_wider(search, &grid[i][j - 1], &grid[i][j], &widest);
        }
}

static void narrow_on_line(Search *search, double u, double v)
{
    Sample middle = sample(search, u, v), *ends = search->ends;
    ends[gap(search, &ends[0], &middle) > gap(search, &middle, &ends[1])] = middle;
}

/* `limit` only saves requests: below it, what is left is measured along the line alone. */
static void find_jump(Search *search, double limit)
{
    const Sample *ends = search->ends;
    double step = 1;
    narrow_in_plane(search, 0, 0, step);
    for (int i = 0;
         i < MOST_HALVINGS && vec3_distance(ends[0].stop.pivot_cm, ends[1].stop.pivot_cm) > NEAR_CM;
         i++) {
        double u = (ends[0].u + ends[1].u) / 2, v = (ends[0].v + ends[1].v) / 2;
        step /= 2;
        if (gap(search, &ends[0], &ends[1]) > limit)
            narrow_in_plane(search, u, v, step);
        else
            narrow_on_line(search, u, v);
    }
}

/* A patch may only pass near a pole. A level one about the place found runs through it. */
static void find_whole_jump(Search *search, double limit)
{
    const double cone_share = 0.1;
    find_jump(search, limit);
    const Sample *ends = search->ends;
    if (gap(search, &ends[0], &ends[1]) <= limit)
        return;
    Search again = *search;
    Patch *patch = &again.patch;
    patch->centre = patch_place(patch, ends[0].u, ends[0].v);
    patch->across = vec3_scale(vec3_unit_or(patch->across, patch->across), cone_share);
    patch->along = vec3_cross(vec3(0, 0, 1), patch->across);
    find_jump(&again, limit);
    if (gap(search, &again.ends[0], &again.ends[1]) > gap(search, &ends[0], &ends[1]))
        *search = again;
}

/* About the line to the pivot, from where the natural elbow points. */
static double swivel_deg(const ArmFixture *arm, const Stop *stop)
{
    Vec3 axis = vec3_unit_or(stop->pivot_cm, vec3(1, 0, 0)), elbow_cm = stop->reached.arm.elbow_cm;
    Vec3 bend = natural_bend(arm->rig.side, axis);
    return degrees(atan2(vec3_dot(elbow_cm, vec3_cross(axis, bend)), vec3_dot(elbow_cm, bend)));
}

/* A file cannot bisect, so it goes round the patch. A jump then stands out among the steps, and an
 * elbow that has made a whole turn has a pole inside. Gives false if there is neither. */
static bool find_jump_on_loop(Search *search)
{
    Stop stops[LOOP_STOPS + 1];
    double steps[LOOP_STOPS], turn_deg = 0;
    for (int i = 0; i <= LOOP_STOPS; i++) {
        stops[i] = stop_on_loop(search->arm, &search->patch, (double)i / LOOP_STOPS);
        stop_ask(search->trial, search->arm, &stops[i]);
        if (!i)
            continue;
        steps[i - 1] = search->kind->between(&stops[i - 1], &stops[i]);
        turn_deg +=
            wrap_deg(swivel_deg(search->arm, &stops[i]) - swivel_deg(search->arm, &stops[i - 1]));
    }
    int at = jump_among(steps, LOOP_STOPS), other = at + 1;
    if (search->kind == &elbow_jump && fabs(turn_deg) > 180) {
        trial_explain(search->trial,
                      "the elbow makes a whole turn as the target goes round a loop, "
                      "so it flips between these opposite sides of it:");
        at = 0;
        other = LOOP_STOPS / 2;
    }
    if (at >= 0) {
        search->ends[0].stop = stops[at];
        search->ends[1].stop = stops[other];
        film_stops(search->trial, search->arm, stops, LOOP_STOPS + 1, at, other);
    }
    return at >= 0;
}

/* Gives the jump's size, and the stop at which it begins. */
static double search_patch(Trial *trial, const ArmFixture *arm, const JumpKind *kind,
                           double cone_deg, double limit, Stop *at)
{
    Search search = {trial, arm, kind, draw_patch(trial, arm, cone_deg)};
    if (!arm->subject->driver->is_file)
        find_whole_jump(&search, limit);
    else if (!find_jump_on_loop(&search))
        return 0;
    *at = search.ends[0].stop;
    jump_explain(trial, arm, kind, at, &search.ends[1].stop);
    film_glide(trial, arm, &at->request, &search.ends[1].stop.request);
    return kind->between(at, &search.ends[1].stop);
}

/* Where a limit takes over the elbow, reaching the target comes first. */
static void measure_in_cone(Trial *trial, const ArmFixture *arm, const JumpKind *kind, double limit)
{
    Stop at = {0};
    double size = search_patch(trial, arm, kind, WORKING_CONE_DEG, limit, &at);
    trial_measure(trial, size > 0 && cone_is_free(arm, at.pivot_cm) ? size : 0);
}

#define ELBOW_JUMP_CM 1.0
#define ROLL_JUMP_DEG 5.0

static void elbow_is_continuous(Trial *trial, const ArmFixture *arm)
{
    measure_in_cone(trial, arm, &elbow_jump, ELBOW_JUMP_CM);
}

static void roll_is_continuous(Trial *trial, const ArmFixture *arm)
{
    measure_in_cone(trial, arm, &roll_jump, ROLL_JUMP_DEG);
}

static void finds_singular_places(Trial *trial, const ArmFixture *arm)
{
    const double told_share = 0.1;
    /* Straight behind, the pole that we send is itself singular. */
    double cone_deg = arm->abilities & SUBJECT_POLE ? 150 : 180;
    Stop at = {0};
    double jump_cm = search_patch(trial, arm, &elbow_jump, cone_deg, ELBOW_JUMP_CM, &at);
    double share = fmin(1, jump_cm / (2 * arm_upper_cm(&arm->rig)));
    double off_deg = degrees(vec3_angle_rad(at.pivot_cm, vec3(1, 0, 0)));
    trial_measure(trial, share);
    if (share > told_share && off_deg > WORKING_CONE_DEG + 1)
        trial_remark(trial,
                     "outside the working cone, the elbow flips by %.0f cm at (%.0f, %.0f, %.0f) "
                     "cm, %.0f deg from +X",
                     jump_cm, round(at.pivot_cm.x) + 0.0, round(at.pivot_cm.y) + 0.0,
                     round(at.pivot_cm.z) + 0.0, off_deg);
}

static const char *lacks_outside_solver(const ArmFixture *arm)
{
    return arm->abilities & SUBJECT_CONTROLLER ? "the core's flips are judged by their rate" : NULL;
}

static const char *lacks_softening(const ArmFixture *arm)
{
    return arm->soft_from < 1 ? NULL : UNDECLARED_SOFTENING;
}

static void softens_smoothly(Trial *trial, const ArmFixture *arm)
{
    enum { STEPS = 24 };
    /* Some curves start a little faster than the target. */
    const double most_speed = 2;
    ArmEffector effector = arm->effectors[0];
    Vec3 direction = draw_direction(trial, WORKING_CONE_DEG);
    double full_cm = arm->ranges[effector].far_cm;
    double from_cm = full_cm * trial_draw(trial, "reach_share", arm->soft_from - 0.02, 1.3);
    double step_cm = full_cm * trial_draw(trial, "further_share", 0.01, 0.3) / STEPS;
    Stop stops[STEPS + 1];
    double out_cm[STEPS + 1], worst_cm = -1;
    int furthest = 0, shown[2] = {0};
    for (int i = 0; i <= STEPS; i++) {
        stops[i] = (Stop){
            .request = position_request(effector, vec3_scale(direction, from_cm + i * step_cm))};
        stop_ask(trial, arm, &stops[i]);
        out_cm[i] = vec3_dot(stops[i].reached.effector_cm, direction);
        double back_cm = out_cm[furthest] - out_cm[i];
        double ahead_cm = i ? out_cm[i] - out_cm[i - 1] - most_speed * step_cm : 0;
        double aside_cm = vec3_length(vec3_reject(stops[i].reached.effector_cm, direction));
        if (fmax(aside_cm, fmax(back_cm, ahead_cm)) > worst_cm) {
            worst_cm = fmax(aside_cm, fmax(back_cm, ahead_cm));
            shown[0] = back_cm > ahead_cm || !i ? furthest : i - 1;
            shown[1] = i;
        }
        furthest = back_cm < 0 ? i : furthest;
    }
    trial_explain(trial, "as the target moves %.3g cm further out, the hand moves %.3g cm that way",
                  (shown[1] - shown[0]) * step_cm, out_cm[shown[1]] - out_cm[shown[0]]);
    for (int i = 0; i < 2; i++)
        stop_explain(trial, arm, &stops[shown[i]]);
    film_stops(trial, arm, stops, STEPS + 1, shown[0], shown[1]);
    trial_measure(trial, worst_cm);
}

/* An iterative solver steps a little wherever it takes one more iteration. */
const ArmProperty arm_reach_smooth_properties[] = {
    {{"arm.reach.elbow_jumps",
      "In the working cone, the elbow does not flip or jump as the target moves smoothly.", "cm",
      ELBOW_JUMP_CM, 1000},
     elbow_is_continuous,
     .given_rig_only = true,
     .accuracies = 4,
     .filed_cases = 250,
     .in_files_from = 2},
    {{"arm.reach.roll_jumps", "In the working cone, no bone's roll jumps.", "deg", ROLL_JUMP_DEG,
      1000},
     roll_is_continuous,
     .given_rig_only = true,
     .lack = lacks_frames,
     .accuracies = 4,
     .filed_cases = 100,
     .in_files_from = 2},
    {{"arm.reach.singular_places",
      "The elbow's largest jump in any direction is measured, with its place.",
      "share of two upper arms", 0, 200, .is_measure = true},
     finds_singular_places,
     .given_rig_only = true,
     .lack = lacks_outside_solver,
     .filed_cases = 200,
     .live_only = true},
    {{"arm.reach.softens",
      "Past `soft_from`, the hand goes on toward its target and never jumps or turns back.", "cm",
      ARM_EXACT_CM, 1000},
     softens_smoothly,
     .given_rig_only = true,
     .lack = lacks_softening,
     .accuracies = 2,
     .filed_cases = 100,
     .in_files_from = 2},
    {{0}},
};

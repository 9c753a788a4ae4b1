/* The position-first fallback. Everything but the wrist flex has a closed form (reach_slice.h),
 * which leaves a search along one line: first for the least miss, then, among the flexes that have
 * it, for the least orientation error.
 *
 * The flexes that hit a target can be a sliver or a single point, which even samples would step
 * over. So the samples include knots, found in closed form, where such a set can begin or end or
 * be at its thinnest; Brent's method then refines each sample that beats its neighbours. */
#include <string.h>

#include "arm/reach_slice.h"
#include "arm/shoulder.h"
#include "base/memory.h"

#define SPACING_RAD 0.2  /* of the even samples */
#define PROBE_RAD 1e-6   /* samples closer than this are one place */
#define SETTLED_RAD 8e-6 /* a bracket this narrow is searched no further */
#define LEAST_STEP_RAD (0.4 * SETTLED_RAD)
#define ISLAND_RAD 1e-3 /* the narrowest branch that is sought between two samples of another */
#define GOLDEN_SHARE 0.381966011250105
#define DOUBT_RAD 1e-8 /* how far rounding can move a knot */
#define EXACT_COST 1e-18

/* 34 even samples over a whole turn, 40 knots, 40 beside them, 8 that crowd round the best, 6 at
 * limits, and the rest to halve gaps. */
enum { MOST_SAMPLES = 256 };

typedef struct Sample {
    double flex_rad;
    double value; /* NaN until it is needed */
    int branch;   /* of its stance */
} Sample;

typedef struct Search Search;
typedef double Objective(Search *search, double flex_rad);

struct Search {
    ReachProblem problem;
    ArmRange flex_rad;
    Arc flex;                     /* the same, once there are samples */
    double rest_rad;              /* the legal flex nearest to none */
    double allowed_miss_cm;       /* set between the two searches */
    Sample samples[MOST_SAMPLES]; /* in order of flex */
    int count;
    bool has_doubt;   /* about a knot, beside which a dip can be very narrow */
    ReachSlice slice; /* the last one made */
    double slice_rad; /* its flex, or NaN */
    int branch;       /* of the last stance made */
};

/* Whether the flex leaves the effector where it is. */
static bool is_on_hinge(const ReachGoal *goal)
{
    return goal->effector_cm.x == 0 && goal->effector_cm.z == 0;
}

static const ReachSlice *slice_at(Search *search, double flex_rad)
{
    if (flex_rad == search->slice_rad)
        return &search->slice;
    if (!isnan(search->slice_rad) && is_on_hinge(&search->problem.goal))
        search->slice.flex = turn_of(flex_rad);
    else
        search->slice = reach_slice(&search->problem, flex_rad);
    search->slice_rad = flex_rad;
    return &search->slice;
}

static void add_sample(Search *search, double flex_rad)
{
    if (!(flex_rad >= search->flex_rad.min && flex_rad <= search->flex_rad.max))
        return;
    int place = search->count;
    while (place > 0 && search->samples[place - 1].flex_rad > flex_rad)
        place--;
    if (place > 0 && search->samples[place - 1].flex_rad == flex_rad)
        return;
    memmove(&search->samples[place + 1], &search->samples[place],
            (size_t)(search->count++ - place) * sizeof(Sample));
    search->samples[place] = (Sample){flex_rad, NAN};
}

/* Most knots are out of range, which is cheaper to see than their angle is to find. */
static bool may_be_legal(const Search *search, Turn flex)
{
    return arc_holds(&search->flex, flex, 2 * DOUBT_RAD);
}

/* A root is sampled on both sides where the orientation may jump at it: when the caller says so,
 * or when two roots are so close that they have lost digits. */
static void add_roots(Search *search, const Turn *roots, int count, bool jumps)
{
    bool oriented = search->problem.goal.has_orientation;
    bool doubtful = count && oriented && turn_sub(roots[0], roots[1]).cos > 0.999;
    search->has_doubt |= doubtful;
    while (count-- > 0) {
        if (!may_be_legal(search, roots[count]))
            continue;
        double root_rad = turn_rad(roots[count]);
        add_sample(search, root_rad);
        for (int sign = -1; (doubtful || (jumps && oriented)) && sign <= 1; sign += 2)
            add_sample(search, remainder(root_rad + sign * DOUBT_RAD, 2 * PI));
    }
}

/* The flexes at which the effector is `distance_cm` from the point that is `to_pivot_cm` short of
 * the pivot; with `turning`, also those at which it is nearest and furthest. */
static void add_distance_knots(Search *search, Vec3 to_pivot_cm, double distance_cm, bool turning,
                               bool jumps)
{
    Vec3 p = to_pivot_cm, e = search->problem.goal.effector_cm;
    double a = p.x * e.x + p.z * e.z, b = p.x * e.z - p.z * e.x;
    double c = (distance_cm * distance_cm - vec3_dot(p, p) - vec3_dot(e, e)) / 2 - p.y * e.y;
    Turn roots[2];
    int count = turn_solve(a, b, c, 0, roots);
    add_roots(search, roots, count, jumps);
    if (turning) {
        double furthest_rad = atan2(b, a);
        add_sample(search, furthest_rad);
        add_sample(search, furthest_rad - copysign(PI, furthest_rad));
    }
}

/* With the elbow on a limit and the roll free, the distance is extreme where the roll brings the
 * effector into the arm's plane. There it depends only on the effector's angle from the forearm. */
static void add_plane_knots(Search *search, Turn elbow)
{
    const ReachGoal *goal = &search->problem.goal;
    Vec3 e = goal->effector_cm;
    double hand_cm = vec3_length(e), distance_cm = search->problem.distance_cm;
    double along = goal->lower_cm + goal->upper_cm * elbow.cos, across = goal->upper_cm * elbow.sin;
    double c =
        (distance_cm * distance_cm - along * along - across * across - hand_cm * hand_cm) / 2;
    Turn angles[2], roots[2];
    bool touches = turn_solve(along * hand_cm, across * hand_cm, c, 0, angles);
    if (!touches) {
        angles[0] = turn_toward(along, across, (Turn){1, 0});
        angles[1] = (Turn){-angles[0].cos, -angles[0].sin};
    }
    for (int i = 0; i < 2; i++) {
        int count = turn_solve(e.x, e.z, hand_cm * angles[i].cos, TURN_SLACK * hand_cm, roots);
        if (touches)
            add_roots(search, roots, count, false);
        while (!touches && count-- > 0)
            if (may_be_legal(search, roots[count]))
                add_sample(search, turn_rad(roots[count]));
    }
}

static void add_knots(Search *search)
{
    const ReachProblem *problem = &search->problem;
    double upper = problem->goal.upper_cm, distance = problem->distance_cm;
    Vec3 forearm = vec3(problem->goal.lower_cm, 0, 0);
    for (int i = 0; i < 2; i++) {
        /* The link just spans the gap from the nearest, or furthest, elbow that the cone allows. */
        Turn opening = problem->openings[i];
        double gap_cm =
            vec3_length(vec3(distance * opening.cos - upper, distance * opening.sin, 0));
        add_distance_knots(search, forearm, gap_cm, i == 0, false);
        add_plane_knots(search, problem->elbow.ends[i]);
        for (int j = 0; j < 2; j++) {
            Vec3 corner = reach_upper_direction(problem->elbow.ends[i], problem->roll.ends[j]);
            /* Through a flat elbow the hinge changes sides. */
            add_distance_knots(search, vec3_add_scaled(forearm, corner, upper), distance, true,
                               fabs(problem->elbow.ends[i].sin) < DOUBT_RAD);
        }
    }
}

static void start_search(Search *search, const ReachGoal *goal)
{
    ArmRange range = goal->limits->wrist_flex_deg;
    search->problem = reach_problem(goal);
    search->flex_rad = (ArmRange){radians(range.min), radians(range.max)};
    search->rest_rad = clamp(0, search->flex_rad.min, search->flex_rad.max);
    search->count = 0;
    search->has_doubt = false;
    search->slice_rad = NAN;
}

INLINE_CALLEES static void add_samples(Search *search)
{
    ArmRange range = search->flex_rad;
    int steps = (int)ceil((range.max - range.min) / SPACING_RAD);
    for (int i = 0; i < steps; i++)
        add_sample(search, lerp(range.min, range.max, (double)i / steps));
    add_sample(search, range.max);
    add_sample(search, search->rest_rad);
    search->flex = arc_of(search->problem.goal.limits->wrist_flex_deg);
    add_knots(search);
    if (search->problem.goal.has_orientation) {
        Turn flexes[2];
        reach_exact_flexes(&search->problem.goal, flexes);
        add_sample(search, turn_rad(flexes[0]));
        add_sample(search, turn_rad(flexes[1]));
        /* Each elbow has its own dip, and this parts them however close they are. */
        add_sample(search, atan2(flexes[0].sin + flexes[1].sin, flexes[0].cos + flexes[1].cos));
    }
}

static double miss_at(Search *search, double flex_rad)
{
    return slice_at(search, flex_rad)->miss_cm;
}

static double cost_at(Search *search, double flex_rad)
{
    const ReachSlice *slice = slice_at(search, flex_rad);
    if (slice->miss_cm > search->allowed_miss_cm)
        return INFINITY;
    if (!search->problem.goal.has_orientation)
        return fabs(flex_rad - search->rest_rad);
    ReachStance stance = reach_stance(&search->problem, slice, true);
    search->branch = stance.branch;
    return stance.cost;
}

/* How closely to search, and when to stop. */
typedef struct Refinement {
    Objective *objective;
    double enough;     /* a value that nothing needs to beat */
    double gain;       /* the least fall that counts */
    double fine_below; /* under this value, go on to the last digit */
} Refinement;

/* Brent's method: a bracket, the three best samples in it, and the sizes of the last two steps. */
typedef struct Descent {
    ArmRange bracket;
    Sample best, second, third;
    double steps_rad[2];
} Descent;

/* From the best sample to the bottom of the parabola through all three. NaN when there is none,
 * or when the steps are not shrinking fast, as at a kink. */
static double parabolic_step_rad(const Descent *descent)
{
    Sample best = descent->best, second = descent->second, third = descent->third;
    double a = second.flex_rad - best.flex_rad, b = third.flex_rad - best.flex_rad;
    double slope = (second.value - best.value) / a;
    double curve = (slope - (third.value - best.value) / b) / (a - b);
    double step_rad = (a - slope / curve) / 2;
    if (!(curve > 0 && fabs(step_rad) < descent->steps_rad[1] / 2))
        return NAN;
    if (fabs(step_rad) >= LEAST_STEP_RAD)
        return step_rad;
    /* It has arrived, and what is left is to close the wider side. */
    return copysign(LEAST_STEP_RAD,
                    descent->bracket.max + descent->bracket.min - 2 * best.flex_rad);
}

/* The last digits are mostly rounding, which would mislead a parabola. */
static double next_flex_rad(const Descent *descent, bool fine)
{
    ArmRange bracket = descent->bracket;
    double from_rad = descent->best.flex_rad;
    double to_rad = fine ? NAN : from_rad + parabolic_step_rad(descent);
    if (to_rad > bracket.min + PROBE_RAD && to_rad < bracket.max - PROBE_RAD)
        return to_rad;
    bool up = bracket.max - from_rad > from_rad - bracket.min;
    return lerp(from_rad, up ? bracket.max : bracket.min, GOLDEN_SHARE);
}

static void take_step(Descent *descent, Sample next, double gain)
{
    bool up = next.flex_rad > descent->best.flex_rad;
    descent->steps_rad[1] = descent->steps_rad[0];
    descent->steps_rad[0] = fabs(next.flex_rad - descent->best.flex_rad);
    Sample loser = next;
    if (next.value < descent->best.value - gain) {
        loser = descent->best;
        descent->best = next;
        up = !up;
    }
    *(up ? &descent->bracket.max : &descent->bracket.min) = loser.flex_rad;
    if (loser.value <= descent->second.value) {
        descent->third = descent->second;
        descent->second = loser;
    } else if (loser.value <= descent->third.value) {
        descent->third = loser;
    }
}

static Sample refine(Search *search, const Refinement *how, Sample best, ArmRange bracket)
{
    /* Most samples that beat their neighbours are knots, and are already the answer. */
    bool falls = best.value < how->fine_below;
    for (int sign = -1; sign <= 1 && !falls; sign += 2) {
        double probe_rad = best.flex_rad + sign * PROBE_RAD;
        falls = probe_rad > bracket.min && probe_rad < bracket.max &&
                how->objective(search, probe_rad) < best.value;
    }
    Descent descent = {bracket, best, {NAN, INFINITY}, {NAN, INFINITY}, {INFINITY, INFINITY}};
    while (falls && descent.best.value > how->enough) {
        bool fine = descent.best.value < how->fine_below;
        if (!(descent.bracket.max - descent.bracket.min > (fine ? 1e-14 : SETTLED_RAD)))
            break;
        double flex_rad = next_flex_rad(&descent, fine);
        take_step(&descent, (Sample){flex_rad, how->objective(search, flex_rad)}, how->gain);
    }
    return descent.best;
}

/* Whether no sample beats this one as far as the first on each side that is a place of its own. */
static bool is_dip(const Search *search, int index, ArmRange *bracket)
{
    const Sample *samples = search->samples;
    double ends_rad[2];
    for (int side = 0; side < 2; side++) {
        int step = side ? 1 : -1;
        ends_rad[side] = samples[index].flex_rad;
        for (int i = index + step; i >= 0 && i < search->count; i += step) {
            if (samples[i].value < samples[index].value)
                return false;
            ends_rad[side] = samples[i].flex_rad;
            if (fabs(ends_rad[side] - samples[index].flex_rad) > PROBE_RAD)
                break;
        }
    }
    *bracket = (ArmRange){ends_rad[0], ends_rad[1]};
    return isfinite(samples[index].value);
}

static double value_of(Search *search, const Refinement *how, Sample *sample)
{
    if (isnan(sample->value)) {
        search->branch = 0;
        sample->value = how->objective(search, sample->flex_rad);
        sample->branch = search->branch;
    }
    return sample->value;
}

/* Fills in the values that are missing, until one is good enough. */
static Sample best_sample(Search *search, const Refinement *how)
{
    Sample best = {search->rest_rad, INFINITY};
    for (int i = 0; i < search->count && best.value > how->enough; i++)
        if (value_of(search, how, &search->samples[i]) < best.value)
            best = search->samples[i];
    return best;
}

/* Where the limit that binds changes, two dips can lie closer together than the even samples. */
static void crowd_round(Search *search, double flex_rad)
{
    static const double shares[] = {0.06, 0.15, 0.3, 0.55};
    for (size_t i = 0; i < COUNT_OF(shares); i++) {
        add_sample(search, flex_rad - shares[i] * SPACING_RAD);
        add_sample(search, flex_rad + shares[i] * SPACING_RAD);
    }
}

static double error_rad(double cost)
{
    return 2 * asin(sqrt(fmin(cost, 1)));
}

/* On the cone, a small error has its dip near a flex at which the orientation asked for meets a
 * limit. */
static void add_limit_flexes(Search *search, Sample best)
{
    if (error_rad(best.value) > SPACING_RAD)
        return;
    const ReachProblem *problem = &search->problem;
    const ReachSlice *slice = slice_at(search, best.flex_rad);
    Turn furthest = turn_add(problem->bearing, reach_opening(problem, slice, slice->bend));
    if (furthest.sin > 0 && furthest.cos > problem->cone.cos)
        return;
    Turn flexes[6];
    for (int i = reach_limit_flexes(&problem->goal, flexes); i-- > 0;)
        add_sample(search, turn_rad(flexes[i]));
}

/* Whether the gap between two neighbours is worth another sample. Along one branch the error
 * changes up to about twice as fast as the flex. Toward a branch's end it changes as the flex's
 * root. */
static bool may_hide_dip(Search *search, Sample a, Sample b, double least)
{
    double gap_rad = b.flex_rad - a.flex_rad;
    if ((!a.branch && !b.branch) || gap_rad < SETTLED_RAD)
        return false;
    double least_rad = error_rad(least);
    if (a.branch == b.branch)
        return gap_rad > fmax(least_rad / 2, ISLAND_RAD) &&
               error_rad(a.value) + error_rad(b.value) - 2 * gap_rad < 2 * least_rad;
    if (error_rad(fmin(a.value, b.value)) - sqrt(gap_rad) > least_rad)
        return false;
    /* The last sample that hits the target is usually a knot, with nothing beyond it. */
    double beyond_rad = isinf(a.value) ? b.flex_rad - PROBE_RAD : a.flex_rad + PROBE_RAD;
    return isfinite(a.value + b.value) || miss_at(search, beyond_rad) <= search->allowed_miss_cm;
}

/* Where the cone is in the way, the cost is the least of several branches, such as one for each
 * side on which the elbow can meet the cone. A branch tends to be lowest just before it ends, in a
 * dip of any width that no sample on another branch hints at. Halving the gaps finds those ends. */
static void part_branches(Search *search, const Refinement *how)
{
    double least = best_sample(search, how).value;
    for (int i = 1; i < search->count && search->count < MOST_SAMPLES && least > how->enough;) {
        Sample a = search->samples[i - 1], b = search->samples[i];
        if (may_hide_dip(search, a, b, least)) {
            add_sample(search, (a.flex_rad + b.flex_rad) / 2);
            least = fmin(least, value_of(search, how, &search->samples[i]));
        } else {
            i++;
        }
    }
}

static Sample minimise(Search *search, const Refinement *how)
{
    Sample best = best_sample(search, how);
    for (int i = 0; i < search->count && best.value > how->enough; i++) {
        ArmRange bracket;
        if (!is_dip(search, i, &bracket))
            continue;
        Sample refined = refine(search, how, search->samples[i], bracket);
        if (refined.value < best.value)
            best = refined;
    }
    return best;
}

static Sample least_miss(Search *search)
{
    const ReachProblem *problem = &search->problem;
    if (is_on_hinge(&problem->goal))
        return (Sample){search->rest_rad, miss_at(search, search->rest_rad)};
    double near_cm = 100 * PROBE_RAD * vec3_length(problem->goal.effector_cm);
    return minimise(search,
                    &(Refinement){miss_at, problem->noise_cm, problem->noise_cm / 8, near_cm});
}

double reach_least_miss_cm(const ReachGoal *goal)
{
    Search search;
    start_search(&search, goal);
    add_samples(&search);
    return least_miss(&search).value;
}

static double best_flex_rad(Search *search)
{
    double noise_cm = search->problem.noise_cm;
    const ReachGoal *goal = &search->problem.goal;
    if (!goal->has_orientation &&
        (is_on_hinge(goal) || miss_at(search, search->rest_rad) <= noise_cm))
        return search->rest_rad;
    add_samples(search);
    Sample nearest = least_miss(search);
    add_sample(search, nearest.flex_rad);
    search->allowed_miss_cm = nearest.value + noise_cm;
    /* A flex that is known to miss by more is not tried again. */
    FOR_EACH (Sample, sample, search->samples, search->count)
        sample->value = sample->value > search->allowed_miss_cm ? INFINITY : NAN;

    const Refinement how = {cost_at, EXACT_COST, 0, search->has_doubt ? INFINITY : 1e-8};
    Sample best = best_sample(search, &how);
    /* A miss is flat at its least, so spending its rounding on the flex would bend the elbow. */
    if (!goal->has_orientation && nearest.value > 1e6 * noise_cm)
        return best.flex_rad;
    if (goal->has_orientation && best.value > EXACT_COST) {
        crowd_round(search, best.flex_rad);
        add_limit_flexes(search, best);
        part_branches(search, &how);
    }
    return minimise(search, &how).flex_rad;
}

ArmPose reach_nearest(const ReachGoal *goal)
{
    Search search;
    start_search(&search, goal);
    double flex_rad = best_flex_rad(&search), strain_rad;
    ReachStance stance = reach_stance(&search.problem, slice_at(&search, flex_rad), false);

    ArmPose pose = {.wrist_flex_deg =
                        range_nearest_deg(goal->limits->wrist_flex_deg, degrees(flex_rad)) + 0.0};
    Vec3 hinge = reach_set_elbow(goal->limits, stance.upper, &pose, &strain_rad);
    shoulder_set_axes(&pose, quat_rotate(stance.wrist, stance.upper),
                      quat_rotate(stance.wrist, hinge));
    return pose;
}

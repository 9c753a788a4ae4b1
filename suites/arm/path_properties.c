/* A solver driven as a game drives it: frame by frame round a loop in the working cone, each answer
 * being the next start. */
#include "suites/arm/film.h"
#include "suites/arm/jump.h"
#include "suites/arm/miss.h"

enum { LAP_FRAMES = 48 };

/* A bone's roll counts as the arc that it makes this far from the bone, about a thumb's tip. */
#define LEVER_CM 10.0

/* `last` is NULL in the first frame. */
static Stop drive(Trial *trial, const ArmFixture *arm, const Patch *patch, double laps,
                  const Stop *last)
{
    Stop stop = stop_on_loop(arm, patch, laps);
    stop_start_from(arm, &stop, last);
    stop_ask(trial, arm, &stop);
    return stop;
}

static void drive_lap(Trial *trial, const ArmFixture *arm, Stop stops[LAP_FRAMES + 1])
{
    Patch patch = draw_patch(trial, arm, WORKING_CONE_DEG);
    for (int i = 0; i <= LAP_FRAMES; i++)
        stops[i] = drive(trial, arm, &patch, (double)i / LAP_FRAMES, i ? &stops[i - 1] : NULL);
}

static void follows_target(Trial *trial, const ArmFixture *arm)
{
    Stop stops[LAP_FRAMES + 1];
    drive_lap(trial, arm, stops);
    int worst = 0;
    double most_cm = 0;
    for (int i = 0; i <= LAP_FRAMES; i++) {
        double miss_cm = miss_of_hand_cm(arm, &stops[i].request, &stops[i].reached);
        if (miss_cm > most_cm && cone_is_free(arm, stops[i].pivot_cm)) {
            most_cm = miss_cm;
            worst = i;
        }
    }
    trial_explain(trial, "in frame %d of %d:", worst, LAP_FRAMES);
    stop_explain(trial, arm, &stops[worst]);
    film_stops(trial, arm, stops, LAP_FRAMES + 1, 0, worst);
    trial_measure(trial, most_cm);
}

static double as_cm(const JumpKind *kind, double size)
{
    return kind == &roll_jump ? LEVER_CM * radians(size) : size;
}

static void never_pops(Trial *trial, const ArmFixture *arm)
{
    const JumpKind *kinds[] = {&elbow_jump, &roll_jump}, *worst_kind = NULL;
    Stop stops[LAP_FRAMES + 1];
    drive_lap(trial, arm, stops);
    int worst = 0;
    double most_cm = arm->tolerance_cm; /* rounding stands out too, among steps of nothing */
    for (int k = 0; k < 2; k++) {
        double steps[LAP_FRAMES];
        for (int i = 0; i < LAP_FRAMES; i++)
            steps[i] = as_cm(kinds[k], kinds[k]->between(&stops[i], &stops[i + 1]));
        int at = jump_among(steps, LAP_FRAMES);
        if (at >= 0 && steps[at] > most_cm && cone_is_free(arm, stops[at].pivot_cm)) {
            most_cm = steps[at];
            worst = at;
            worst_kind = kinds[k];
        }
    }
    if (worst_kind) {
        jump_explain(trial, arm, worst_kind, &stops[worst], &stops[worst + 1]);
        film_stops(trial, arm, stops, LAP_FRAMES + 1, worst, worst + 1);
    }
    trial_measure(trial, worst_kind ? most_cm : 0);
}

/* What the last two of five laps add. A solver may settle from our start into a pose of its own, so
 * a change that is dying away does not count. */
static void measure_growth(Trial *trial, const ArmFixture *arm, const JumpKind *kind)
{
    enum { LAPS = 5, FRAMES = LAP_FRAMES / 2, TWO_LAPS = 2 * FRAMES };
    const double lasting_share = 0.75;
    Patch patch = draw_patch(trial, arm, WORKING_CONE_DEG);
    Stop stops[LAPS * FRAMES + 1];
    for (int i = 0; i <= LAPS * FRAMES; i++)
        stops[i] = drive(trial, arm, &patch, (double)i / FRAMES, i ? &stops[i - 1] : NULL);
    const Stop *first = &stops[FRAMES], *middle = first + TWO_LAPS, *last = middle + TWO_LAPS;
    double earlier = kind->between(first, middle), later = kind->between(middle, last);
    trial_explain(trial,
                  "back at the same target after two more laps of a loop, %s %.3g %s; in the two "
                  "before, %.3g",
                  kind->what(middle, last), later, kind->unit, earlier);
    jump_show(trial, arm, kind, middle, last, "the same target, two laps later");
    film_stops(trial, arm, middle, TWO_LAPS + 1, 0, TWO_LAPS);
    trial_measure(trial, later >= lasting_share * earlier ? later : 0);
}

static void elbow_returns(Trial *trial, const ArmFixture *arm)
{
    measure_growth(trial, arm, &elbow_jump);
}

static void roll_returns(Trial *trial, const ArmFixture *arm)
{
    measure_growth(trial, arm, &roll_jump);
}

static double largest_move_cm(const Stop *a, const Stop *b)
{
    double most_cm = vec3_distance(a->reached.effector_cm, b->reached.effector_cm);
    for (int bone = 0; bone < ARM_BONE_COUNT; bone++) {
        double turn_deg = judge_turn_between_deg(&a->bones[bone], &b->bones[bone]);
        most_cm = fmax(most_cm, fmax(LEVER_CM * radians(turn_deg),
                                     vec3_distance(a->bones[bone].origin, b->bones[bone].origin)));
    }
    return most_cm;
}

static void stays_still(Trial *trial, const ArmFixture *arm)
{
    enum { MOVING = 12, SETTLING = 90, WATCHED = 12, LAST = MOVING + SETTLING + WATCHED };
    Patch patch = draw_patch(trial, arm, WORKING_CONE_DEG);
    Stop stops[LAST + 1];
    int worst = LAST, filmed = LAST - LAP_FRAMES;
    double most_cm = 0;
    for (int i = 0; i <= LAST; i++) {
        stops[i] =
            drive(trial, arm, &patch, fmin(i, MOVING) / LAP_FRAMES, i ? &stops[i - 1] : NULL);
        if (i > MOVING + SETTLING && largest_move_cm(&stops[i - 1], &stops[i]) >= most_cm) {
            most_cm = largest_move_cm(&stops[i - 1], &stops[i]);
            worst = i;
        }
    }
    trial_explain(trial,
                  "over %d frames after the target has stopped, the arm moves %.3g cm in one frame",
                  SETTLING, most_cm);
    jump_show(trial, arm, &elbow_jump, &stops[worst - 1], &stops[worst],
              "the same target, a frame later");
    film_stops(trial, arm, &stops[filmed], LAP_FRAMES + 1, worst - filmed - 1, worst - filmed);
    trial_measure(trial, most_cm);
}

const ArmProperty arm_path_properties[] = {
    {{"arm.path.follows", "Along a path, the hand keeps up with its target.", "cm", ARM_EXACT_CM,
      300},
     follows_target,
     .given_rig_only = true,
     .accuracies = 1,
     .filed_cases = 20,
     .in_files_from = 2},
    {{"arm.path.jitter", "When the target stops, the arm comes to rest without jitter.", "cm",
      REACH_TOLERANCE_CM, 200},
     stays_still,
     .given_rig_only = true,
     .filed_cases = 20,
     .in_files_from = 2},
    {{"arm.path.pops", "Along a path, neither the elbow nor a bone's roll pops between frames.",
      "cm", 1, 1000},
     never_pops,
     .given_rig_only = true,
     .accuracies = 4,
     .filed_cases = 100,
     .in_files_from = 2},
    {{"arm.path.drift", "The elbow does not drift further with each lap of a loop.", "cm", 0.5,
      100},
     elbow_returns,
     .given_rig_only = true,
     .accuracies = 4,
     .filed_cases = 10,
     .in_files_from = 2},
    {{"arm.path.wind_up", "No bone winds up further with each lap of a loop.", "deg", 1, 100},
     roll_returns,
     .given_rig_only = true,
     .lack = lacks_frames,
     .accuracies = 4,
     .filed_cases = 10,
     .in_files_from = 2},
    {{0}},
};

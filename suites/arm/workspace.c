#include "suites/arm/workspace.h"

#include "base/memory.h"
#include "harness/cause_labels.h"
#include "suites/arm/suite.h"

enum { FEWEST_TO_GATHER = 5, MOST_MISSES = 300, DISTANCE_STEPS = 40, ARC_STEPS = 45 };

/* The last column of reach_workspace.gp; each effector's outline follows. */
typedef enum PlotRow { ROW_PASSED, ROW_FAILED, ROW_OUTLINE } PlotRow;

/* Of the misses, along each coordinate. */
static const double GATHERED_SHARE = 0.9;

/* At one distance, the angles from +X that are in range. */
typedef struct Ring {
    double distance_cm;
    ArmRange bearing_deg;
} Ring;

static Vec3 target_of(const SampledCase *sample)
{
    return vec3(sample->at[0], sample->at[1], sample->at[2]);
}

static bool has_passed(const Result *result, const SampledCase *sample)
{
    return sample->value <= (result->is_rate ? 0 : result->limit);
}

/* The upper arm keeps within the cone, and its roll swings the effector all round it. */
static void limited_rings(const ArmFixture *arm, ArmEffector effector, Ring *rings)
{
    double cone_deg = arm->rig.limits.shoulder_cone_deg;
    for (int i = 0; i <= DISTANCE_STEPS; i++) {
        Vec3 local =
            range_unfolded(&arm->rig, &arm->ranges[effector], effector, (double)i / DISTANCE_STEPS);
        double off_deg = degrees(vec3_angle_rad(local, vec3(1, 0, 0)));
        rings[i] = (Ring){vec3_length(local),
                          {fmax(0, off_deg - cone_deg), fmin(180, off_deg + cone_deg)}};
    }
}

static void free_rings(const ArmFixture *arm, ArmEffector effector, Ring *rings)
{
    double beyond_cm = 10 * arm->ranges[effector].far_cm;
    double near_cm = range_free_miss_cm(&arm->rig, effector, vec3(0, 0, 0));
    double far_cm = beyond_cm - range_free_miss_cm(&arm->rig, effector, vec3(beyond_cm, 0, 0));
    for (int i = 0; i <= DISTANCE_STEPS; i++)
        rings[i] = (Ring){lerp(near_cm, far_cm, (double)i / DISTANCE_STEPS), {0, 180}};
}

static void add_corner(Text *rows, const Ring *ring, double share, int kind)
{
    double angle = radians(lerp(ring->bearing_deg.min, ring->bearing_deg.max, share));
    text_addf(rows, "%.2f %.2f 0 %d\n", ring->distance_cm * cos(angle),
              ring->distance_cm * sin(angle), kind);
}

static void add_outline(Text *rows, const ArmFixture *arm, ArmEffector effector)
{
    Ring rings[DISTANCE_STEPS + 1];
    (arm->abilities & SUBJECT_LIMITS ? limited_rings : free_rings)(arm, effector, rings);
    int kind = ROW_OUTLINE + (int)effector;
    for (int i = 0; i < DISTANCE_STEPS; i++)
        add_corner(rows, &rings[i], 0, kind);
    for (int i = 0; i < ARC_STEPS; i++)
        add_corner(rows, &rings[DISTANCE_STEPS], (double)i / ARC_STEPS, kind);
    for (int i = DISTANCE_STEPS; i > 0; i--)
        add_corner(rows, &rings[i], 1, kind);
    for (int i = ARC_STEPS; i >= 0; i--)
        add_corner(rows, &rings[0], (double)i / ARC_STEPS, kind);
}

/* A target beyond twice the reach would shrink the rest to a speck. */
static void add_target(Text *rows, const ArmFixture *arm, const SampledCase *sample, PlotRow kind)
{
    Vec3 at = target_of(sample);
    if (vec3_length(at) <= 2 * arm->ranges[ARM_FINGERTIP].far_cm)
        text_addf(rows, "%.2f %.2f %.3g %d\n", at.x, hypot(at.y, at.z),
                  kind == ROW_PASSED ? sample->value : 0, kind);
}

static void attach_plot(const Survey *survey, const char *script, const char *caption, Text *rows)
{
    explanation_add(survey->explanation, ATTACHMENT_PLOT, script, caption, rows->data,
                    rows->length);
    text_free(rows);
}

/* In the plane through +X and each target, since the range is the same in every such plane. */
static void plot_workspace(const ArmFixture *arm, const Survey *survey)
{
    const Result *result = survey->result;
    Text rows = {0};
    /* The property that has a plot of its own asks for the pivot alone. */
    for (int i = 0; i < arm->effector_count; i++)
        if (!result->plot || arm->effectors[i] == ARM_PIVOT)
            add_outline(&rows, arm, arm->effectors[i]);
    for (size_t i = 0; i < result->sample_count; i++)
        if (has_passed(result, &result->samples[i]))
            add_target(&rows, arm, &result->samples[i], ROW_PASSED);
    for (size_t i = 0; i < survey->miss_count; i++)
        add_target(&rows, arm, &survey->misses[i], ROW_FAILED);
    attach_plot(survey, "reach_workspace",
                survey->miss_count
                    ? "A sample of the targets that passed, and of those that failed."
                    : "An even sample of the targets on the given rig.",
                &rows);
}

typedef enum Coordinate { DISTANCE, YAW, PITCH, COORDINATE_COUNT } Coordinate;

static double coordinate_of(const SampledCase *sample, Coordinate coordinate)
{
    Vec3 at = target_of(sample);
    return coordinate == DISTANCE ? vec3_length(at)
           : coordinate == YAW    ? degrees(atan2(at.y, at.x))
                                  : degrees(atan2(at.z, hypot(at.x, at.y)));
}

static void plot_directions(const Survey *survey)
{
    Text rows = {0};
    for (size_t i = 0; i < survey->miss_count; i++)
        text_addf(&rows, "%.1f %.1f\n", coordinate_of(&survey->misses[i], YAW),
                  coordinate_of(&survey->misses[i], PITCH));
    attach_plot(survey, "reach_directions", "The same failures, as seen from the shoulder.", &rows);
}

static int compare_numbers(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* The narrowest range that holds most misses. One of yaw may run on past 180. */
static ArmRange densest_range(const Survey *survey, Coordinate coordinate)
{
    size_t count = survey->miss_count, held = (size_t)ceil(GATHERED_SHARE * (double)count);
    double *values = NEW(double, 2 * count);
    for (size_t i = 0; i < count; i++)
        values[i] = coordinate_of(&survey->misses[i], coordinate);
    qsort(values, count, sizeof *values, compare_numbers);
    for (size_t i = 0; i < count; i++)
        values[count + i] = coordinate == YAW ? values[i] + 360 : INFINITY;
    ArmRange best = {values[0], values[count - 1]};
    for (size_t i = 0; i < count; i++)
        if (values[i + held - 1] - values[i] < best.max - best.min)
            best = (ArmRange){values[i], values[i + held - 1]};
    free(values);
    return (ArmRange){floor(best.min), ceil(best.max)};
}

static void add_angles(Text *line, ArmRange range, const char *negative, const char *zero,
                       const char *positive)
{
    double ends[] = {range.min, range.max > 180 ? range.max - 360 : range.max};
    for (int i = 0; i < (ends[0] == ends[1] ? 1 : 2); i++) {
        text_add(line, i ? " to " : ", ");
        if (ends[i] == 0)
            text_add(line, zero);
        else
            text_addf(line, "%.0f° %s", fabs(ends[i]), ends[i] < 0 ? negative : positive);
    }
    text_add(line, range.max > 180 ? " through straight behind" : "");
}

static void describe_gathering(const Survey *survey)
{
    ArmRange ranges[COORDINATE_COUNT];
    for (Coordinate c = DISTANCE; c < COORDINATE_COUNT; c++)
        ranges[c] = densest_range(survey, c);
    bool says[] = {true, ranges[YAW].max - ranges[YAW].min < 200,
                   ranges[PITCH].max - ranges[PITCH].min < 95};
    size_t inside = 0;
    for (size_t i = 0; i < survey->miss_count; i++) {
        bool within = true;
        for (Coordinate c = DISTANCE; c < COORDINATE_COUNT; c++) {
            double value = coordinate_of(&survey->misses[i], c);
            value += c == YAW && value < ranges[c].min ? 360 : 0;
            within &= !says[c] || (value >= ranges[c].min && value <= ranges[c].max);
        }
        inside += within;
    }
    Text line = {0};
    text_addf(&line,
              PLACE_LABEL "%zu of %zu sampled failures have a target %g to %g cm from the shoulder",
              inside, survey->miss_count, ranges[DISTANCE].min, ranges[DISTANCE].max);
    if (says[YAW])
        add_angles(&line, ranges[YAW], "left", "straight ahead", "right");
    if (says[PITCH])
        add_angles(&line, ranges[PITCH], "down", "level", "up");
    text_add(&line, says[YAW] || says[PITCH] ? "" : ", in no one direction");
    explanation_add(survey->explanation, ATTACHMENT_LINE, "", "", line.data, line.length);
    text_free(&line);
}

/* Copies up to MOST_MISSES of the failures that have a finite target, evenly. */
static size_t pick_misses(const Result *result, const SampledCase *cases, size_t count,
                          bool all_failed, SampledCase *picked)
{
    size_t found = 0;
    for (size_t i = 0; i < count; i++)
        if ((all_failed || !has_passed(result, &cases[i])) &&
            isfinite(vec3_length(target_of(&cases[i]))))
            picked[found++] = cases[i];
    size_t kept = found < MOST_MISSES ? found : MOST_MISSES;
    for (size_t i = 0; i < kept; i++)
        picked[i] = picked[i * found / kept];
    return kept;
}

void survey_targets(const Check *check, const Survey *survey)
{
    const Result *result = survey->result;
    SampledCase *misses = NEW(SampledCase, survey->miss_count + result->sample_count + 1);
    Survey chosen = {result, misses, 0, survey->explanation};
    if (result->verdict == VERDICT_FAIL) {
        /* Where failures are common, the even sample holds more of them. */
        chosen.miss_count =
            pick_misses(result, result->samples, result->sample_count, false, misses);
        if (chosen.miss_count < survey->miss_count && chosen.miss_count < MOST_MISSES)
            chosen.miss_count =
                pick_misses(result, survey->misses, survey->miss_count, true, misses);
    }
    bool gathers = chosen.miss_count >= FEWEST_TO_GATHER;
    if (gathers || check->property.plot)
        plot_workspace(check->fixture, &chosen);
    if (gathers) {
        plot_directions(&chosen);
        describe_gathering(&chosen);
    }
    free(misses);
}

#include "suites/arm/rigs.h"

#include <assert.h>

#include "base/memory.h"
#include "base/random.h"

/* Stored failures name rigs of this series: another seed or recipe would orphan them. */
enum { SERIES_SEED = 1 };

typedef struct RandomRig {
    char label[160];
    ArmFixture fixture;
    bool is_measured;
} RandomRig;

struct ArmRigSeries {
    const ArmFixture *given;
    ArmRig subject_rig; /* what the subject had to begin with */
    int current;        /* the rig that the subject has now, or -1 after a refusal */
    const char *labels[ARM_RIG_COUNT];
    RandomRig rigs[ARM_RIG_COUNT]; /* the first is unused */
};

/* Whole numbers, so that a label is exact. */
static double whole_between(Random *random, int low, int high)
{
    return low + (double)random_below(random, (uint32_t)(high - low + 1));
}

/* A quarter are `usual`, the value at which a limit vanishes or is symmetric. */
static double limit_between(Random *random, int low, int high, double usual)
{
    double value = whole_between(random, low, high);
    return random_below(random, 4) == 0 ? usual : value;
}

static ArmRange draw_wrist_range(Random *random)
{
    ArmRange range;
    range.min = -whole_between(random, 0, 120);
    range.max = limit_between(random, 10, 120, -range.min);
    return random_below(random, 8) == 0 ? (ArmRange){-180, 180} : range;
}

static ArmLimits draw_limits(Random *random)
{
    ArmLimits limits;
    limits.shoulder_cone_deg = limit_between(random, 60, 175, 180);
    limits.elbow_flex_deg.min = fmax(0, whole_between(random, -30, 30));
    limits.elbow_flex_deg.max = limit_between(random, 90, 175, 180);
    limits.wrist_roll_deg = draw_wrist_range(random);
    limits.wrist_flex_deg = draw_wrist_range(random);
    return limits;
}

static void make_rig(const ArmRig *model, int number, RandomRig *made)
{
    Random random = random_stream(SERIES_SEED, (uint64_t)number);
    ArmMeasurements size;
    size.upper_cm = whole_between(&random, 12, 60);
    size.lower_cm = limit_between(&random, 12, 60, size.upper_cm);
    size.hand_cm = whole_between(&random, 8, 30);
    ArmRig *rig = &made->fixture.rig;
    *rig = arm_rig_resized(model, size);
    rig->side = number % 2 ? ARM_LEFT : ARM_RIGHT;
    ArmLimits limits = rig->limits = draw_limits(&random);
    text_put(rig->name, sizeof rig->name, "random-%d", number);
    text_put(made->label, sizeof made->label,
             "%s, %g + %g + %g cm, cone %g, elbow %g to %g, roll %g to %g, flex %g to %g deg",
             arm_side_names[rig->side], size.upper_cm, size.lower_cm, size.hand_cm,
             limits.shoulder_cone_deg, limits.elbow_flex_deg.min, limits.elbow_flex_deg.max,
             limits.wrist_roll_deg.min + 0.0, limits.wrist_roll_deg.max,
             limits.wrist_flex_deg.min + 0.0, limits.wrist_flex_deg.max);
}

ArmRigSeries *arm_rig_series_new(const ArmFixture *given)
{
    ArmRigSeries *series = NEW(ArmRigSeries, 1);
    series->given = given;
    series->subject_rig = given->subject->rig;
    series->labels[0] = "given";
    for (int number = 1; number < ARM_RIG_COUNT; number++) {
        make_rig(&given->rig, number, &series->rigs[number]);
        series->labels[number] = series->rigs[number].label;
    }
    return series;
}

int arm_rig_series_draw(const ArmRigSeries *series, Trial *trial, bool fixed)
{
    /* Handing a rig over costs as much as dozens of cases. The core needs none handed. */
    if (!fixed && series->given->subject->driver->take_rig)
        return trial_lasting_variant(trial, "rig", series->labels, ARM_RIG_COUNT);
    return trial_variant(trial, "rig", series->labels, fixed ? ARM_FIXED_RIG_COUNT : ARM_RIG_COUNT,
                         fixed);
}

/* Made late, so that it has the tolerances that were set on the given fixture. */
static const ArmFixture *measured(const ArmFixture *given, RandomRig *random)
{
    if (!random->is_measured) {
        ArmRig rig = random->fixture.rig;
        random->fixture = *given;
        random->fixture.rig = rig;
        for (ArmEffector effector = 0; effector < ARM_EFFECTOR_COUNT; effector++)
            random->fixture.ranges[effector] = range_measure(&rig, effector);
        random->is_measured = true;
    }
    return &random->fixture;
}

const ArmFixture *arm_rig_series_use(ArmRigSeries *series, Trial *trial, int number)
{
    assert(number >= 0 && number < ARM_RIG_COUNT);
    const ArmFixture *arm = number ? measured(series->given, &series->rigs[number]) : series->given;
    if (number)
        trial_explain(trial, "on a random rig: %s", series->labels[number]);
    if (number == series->current)
        return arm;
    Error error;
    Subject *subject = arm->subject;
    subject->rig = number ? arm->rig : series->subject_rig;
    bool taken = !subject->driver->take_rig || subject->driver->take_rig(subject, &error);
    series->current = taken ? number : -1;
    if (!taken)
        trial_fault(trial, "the subject did not take the rig: %s", error.message);
    return taken ? arm : NULL;
}

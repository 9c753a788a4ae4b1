#include "suites/arm/suite.h"

#include <assert.h>

#include "arm/clearance.h"
#include "base/memory.h"
#include "suites/arm/ask.h"
#include "suites/arm/evidence.h"
#include "suites/arm/explain.h"
#include "suites/arm/rigs.h"
#include "suites/arm/workspace.h"

/* Two points say nothing of the hand's rotation, so nothing of the palm or the fingertip. */
unsigned arm_judgeable(unsigned abilities)
{
    if (!(abilities & SUBJECT_FRAMES))
        abilities &= ~(SUBJECT_PALM | SUBJECT_FINGERTIP | SUBJECT_ORIENTATION);
    if (!(abilities & SUBJECT_POSES) || !(abilities & SUBJECT_EFFECTORS))
        abilities &= ~SUBJECT_REACH;
    return abilities;
}

static void set_terms(ArmFixture *arm, const Terms *terms)
{
    bool strict = arm->abilities & SUBJECT_STRICT;
    arm->tolerance_cm = arm->accuracy_cm = strict ? ARM_EXACT_CM : ARM_FLOAT_CM;
    arm->tolerance_deg = arm->accuracy_deg = strict ? ARM_EXACT_DEG : ARM_FLOAT_DEG;
    arm->soft_from = !strict && terms->soft_from > 0 ? terms->soft_from : 1;
    if (strict)
        return;
    arm->accuracy_cm = terms->accuracy_cm > 0 ? terms->accuracy_cm : REACH_TOLERANCE_CM;
    arm->accuracy_deg = terms->accuracy_deg > 0 ? terms->accuracy_deg : REACH_TOLERANCE_DEG;
}

ArmFixture *arm_fixture_new(const ArmRig *rig, Subject *subject)
{
    ArmFixture *arm = NEW(ArmFixture, 1);
    arm->rig = subject->has_own_rig ? subject->rig : *rig;
    arm->subject = subject;
    arm->abilities = arm_judgeable(subject->abilities);
    set_terms(arm, &subject->terms);
    for (ArmEffector effector = 0; effector < ARM_EFFECTOR_COUNT; effector++) {
        arm->ranges[effector] = range_measure(&arm->rig, effector);
        if (arm->abilities & subject_effector_ability(effector)) {
            arm->effectors[arm->effector_count] = effector;
            arm->effector_names[arm->effector_count++] = arm_effector_names[effector];
        }
    }
    if ((subject->abilities & SUBJECT_ANY_RIG) && !subject->has_own_rig)
        arm->random_rigs = arm_rig_series_new(arm);
    return arm;
}

void arm_fixture_free(ArmFixture *arm)
{
    if (arm)
        free(arm->random_rigs);
    free(arm);
}

typedef struct Group {
    const char *prefix;
    unsigned needs;
    bool judges_rig;       /* so random rigs, whose boxes nobody has fitted, are left out */
    bool needs_hard_parts; /* it does not apply to a soft rig */
    bool misses;           /* an iterative solver's miss shows throughout it */
} Group;

static const Group groups[] = {
    {"arm.layout.", SUBJECT_FORWARD},
    {"arm.joints.", SUBJECT_FORWARD},
    {"arm.blend.", SUBJECT_BLEND},
    {"arm.reach.", SUBJECT_REACH},
    {"arm.path.", SUBJECT_REACH | SUBJECT_START},
    {"arm.jack.", SUBJECT_JACK, .misses = true},
    {"arm.controller.", SUBJECT_CONTROLLER},
    {"arm.view.", SUBJECT_FORWARD, .judges_rig = true},
    {"arm.clearance.", SUBJECT_FORWARD, .judges_rig = true, .needs_hard_parts = true},
};

/* A group that is not listed has nothing in common. */
static Group group_of(const ArmProperty *definition)
{
    for (size_t i = 0; i < COUNT_OF(groups); i++)
        if (text_starts_with(definition->property.name, groups[i].prefix))
            return groups[i];
    return (Group){0};
}

static bool sweeps_rigs(const ArmFixture *arm, const ArmProperty *definition)
{
    return arm->random_rigs && !definition->given_rig_only && !group_of(definition).judges_rig;
}

static void run_check(const Check *check, Trial *trial)
{
    const ArmProperty *definition = check->definition;
    const ArmFixture *arm = check->fixture;
    if (arm->random_rigs) {
        int number = sweeps_rigs(arm, definition)
                         ? arm_rig_series_draw(arm->random_rigs, trial, definition->fixed_cases)
                         : 0;
        arm = arm_rig_series_use(arm->random_rigs, trial, number);
    }
    if (arm)
        run_property(trial, arm, definition);
    explain_stderr_log(trial, ((const ArmFixture *)check->fixture)->subject);
    if (!arm)
        return;
    evidence_attach(trial, arm);
    /* Targets on arms of other lengths would blur the survey. */
    if (arm != check->fixture)
        trial_locate(trial, NAN, NAN, NAN);
}

static void prepare_subject(const Check *check)
{
    const ArmFixture *arm = check->fixture;
    arm->subject->driver->prepare(arm->subject);
}

static const char *reason_to_skip(const ArmFixture *arm, const ArmProperty *definition)
{
    Group group = group_of(definition);
    unsigned needs = definition->needs | (definition->needs & SUBJECT_OPERATIONS ? 0 : group.needs);
    assert(needs & (SUBJECT_OPERATIONS | SUBJECT_CONTROLLER));
    const char *lack = arm->rig.soft && group.needs_hard_parts
                           ? ARM_SOFT_REASON
                           : subject_lack(arm->abilities, needs);
    return !lack && definition->lack && arm->subject ? definition->lack(arm) : lack;
}

/* Less than the stated accuracy cannot be seen, so only a strict subject is held to less, or one
 * that declares it for its misses. */
static double limit_for(const ArmFixture *arm, const ArmProperty *definition)
{
    const Property *property = &definition->property;
    bool is_cm = text_equal(property->unit, "cm");
    if (!is_cm && !text_equal(property->unit, "deg"))
        return property->limit;
    int accuracies = group_of(definition).misses ? 1 : definition->accuracies;
    double unseen = is_cm ? REACH_TOLERANCE_CM : REACH_TOLERANCE_DEG;
    if (arm->abilities & SUBJECT_STRICT)
        return property->limit;
    return fmax(property->limit,
                accuracies ? accuracies * (is_cm ? arm->accuracy_cm : arm->accuracy_deg) : unseen);
}

/* What is only about the inputs and outputs of other solvers. */
static bool is_foreign_to_core(const ArmFixture *arm, const ArmProperty *definition)
{
    return arm->subject && (arm->abilities & SUBJECT_CONTROLLER) &&
           (((definition->needs | group_of(definition).needs) & ~arm->abilities) ||
            (definition->lack && definition->lack(arm)));
}

Check arm_check_of(const ArmFixture *arm, const ArmProperty *definition)
{
    Property property = definition->property;
    property.limit = limit_for(arm, definition);
    if (!property.cases && !definition->fixed_cases)
        property.cases = ARM_CASES;
    return (Check){
        .property = property,
        .skip = reason_to_skip(arm, definition),
        .fixed_cases =
            definition->fixed_cases * (sweeps_rigs(arm, definition) ? ARM_FIXED_RIG_COUNT : 1),
        .is_costly = definition->filed_cases > 0,
        .prepare = arm->subject && arm->subject->driver->prepare ? prepare_subject : NULL,
        .definition = definition,
        .fixture = arm,
        .run = run_check,
        .survey = survey_targets,
    };
}

void arm_add_checks(const ArmFixture *arm, CheckList *list)
{
    for (const ArmProperty *const *set = arm_property_sets; *set; set++)
        for (const ArmProperty *definition = *set; definition->check; definition++)
            if (!is_foreign_to_core(arm, definition))
                *APPEND(list->checks, list->count) = arm_check_of(arm, definition);
}

bool arm_property_is_miss(const char *name)
{
    for (const ArmProperty *const *set = arm_property_sets; *set; set++)
        for (const ArmProperty *definition = *set; definition->check; definition++)
            if (text_equal(definition->property.name, name))
                return definition->accuracies == 1;
    return false;
}

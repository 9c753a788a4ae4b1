/* The arm suite passes sound subjects. The faulty ones are in fixtures/faulty. */
#include <criterion/criterion.h>
#include <fnmatch.h>

#include "base/memory.h"
#include "harness/sweep.h"
#include "suites/arm/suite.h"
#include "tests/unit/workers.h"

enum { FEW_CASES = 300 };

static ArmFixture *fixture_of(Subject *subject, const ArmRig *rig, double tolerance)
{
    ArmFixture *arm = arm_fixture_new(rig, subject);
    arm->tolerance_cm = fmax(arm->tolerance_cm, tolerance);
    return arm;
}

static CheckList make_checks(Unpacker *recipe)
{
    static Subject subject;
    ArmRig rig;
    double tolerance;
    UNPACK(recipe, subject);
    UNPACK_ADDRESS(recipe, subject.driver);
    UNPACK(recipe, rig);
    UNPACK(recipe, tolerance);
    CheckList all = {0};
    arm_add_checks(fixture_of(&subject, &rig, tolerance), &all);
    return all;
}

/* Sweeps the properties that match `pattern`, and closes the subject. */
static ResultList sweep(Subject *subject, const ArmRig *rig, const char *pattern, double tolerance)
{
    ArmFixture *arm = fixture_of(subject, rig, tolerance);
    CheckList all = {0}, chosen = {0};
    arm_add_checks(arm, &all);
    for (size_t i = 0; i < all.count; i++) {
        Property *property = &all.checks[i].property;
        if (text_equal(property->unit, "cm") && !property->is_rate)
            property->limit = fmax(property->limit, tolerance);
        if (fnmatch(pattern, property->name, 0) == 0)
            *APPEND(chosen.checks, chosen.count) = all.checks[i];
    }
    Text recipe = {0};
    PACK(&recipe, *subject);
    PACK_ADDRESS(&recipe, subject->driver);
    PACK(&recipe, *rig);
    PACK(&recipe, tolerance);
    checks_are_made_by(make_checks, &recipe, &chosen);
    ResultList results = {0};
    Error error;
    cr_assert(sweep_run(&chosen, &(SweepOptions){1, FEW_CASES, 1}, &results, &error));
    cr_assert_gt(results.count, 0, "nothing matches %s", pattern);
    free(all.checks);
    free(chosen.checks);
    arm_fixture_free(arm);
    subject_close(subject);
    return results;
}

/* The names of the results with that verdict, each followed by a space. Frees the results. */
static void expect_only(ResultList results, Verdict verdict, const char *expected)
{
    Text names = {0};
    for (size_t i = 0; i < results.count; i++)
        if (results.results[i].verdict == verdict)
            text_addf(&names, "%s ", results.results[i].name);
    cr_expect_str_eq(text_string(&names), expected);
    text_free(&names);
    result_list_free(&results);
}

static void expect_all_pass(const ArmRig *rig)
{
    ResultList results = sweep(subject_open_builtin(rig), rig, "arm.*", 0);
    for (size_t i = 0; i < results.count; i++)
        cr_expect_eq(results.results[i].verdict, VERDICT_PASS, "%s measured %g",
                     results.results[i].name, results.results[i].worst);
    result_list_free(&results);
}

Test(arm_suite, judge_matches_worked_example)
{
    ArmRig rig = arm_rig_default();
    Affine hand = judge_arm(&rig, &(ArmPose){20, -35, 10, 80, 30, 15}).hand;
    Vec3 tip = affine_point(&hand, rig.effector_cm[ARM_FINGERTIP]);
    cr_expect_lt(vec3_distance(hand.origin, vec3(40.55151, 20.07351, 3.08236)), 1e-5);
    cr_expect_lt(vec3_distance(tip, vec3(55.80807, 26.26736, 13.41614)), 1e-5);
}

Test(arm_suite, range_follows_from_lengths)
{
    ArmRig rig = arm_rig_default();
    double folded_cm = sqrt(30 * 30 + 29.2 * 29.2 + 2 * 30 * 29.2 * cos(radians(150)));
    cr_expect_float_eq(range_measure(&rig, ARM_PIVOT).near_cm, folded_cm, 1e-10);
    cr_expect_float_eq(range_measure(&rig, ARM_FINGERTIP).far_cm, 78.64, 1e-10);
    cr_expect_float_eq(range_pivot_miss_cm(&rig, vec3(0, 0, 4)), folded_cm - 4, 1e-10);
    /* Straight behind, the upper arm stops 30 degrees short and the forearm points the rest. */
    double behind_cm = hypot(70 - 30 * cos(radians(30)), 15) - 29.2;
    cr_expect_float_eq(range_pivot_miss_cm(&rig, vec3(-70, 0, 0)), behind_cm, 1e-10);
}

Test(arm_suite, range_holds_where_the_effector_grazes_the_shoulder)
{
    ArmRig model = arm_rig_default();
    ArmRig rig = arm_rig_resized(&model, (ArmMeasurements){40, 39, 9});
    rig.limits = (ArmLimits){91, {0, 180}, {-37, 25}, {-42, 90}};
    rig.effector_cm[ARM_PALM] = vec3(2.6, 0, -1.2);
    double near_cm = range_measure(&rig, ARM_PALM).near_cm;
    for (int elbow = 1700; elbow <= 1800; elbow++)
        for (int flex = -42; flex <= 90; flex++) {
            ArmPose pose = {.elbow_flex_deg = elbow / 10.0, .wrist_flex_deg = flex};
            cr_assert_geq(vec3_length(range_on_upper_arm(&rig, &pose, ARM_PALM)), near_cm - 1e-12);
        }
}

Test(arm_suite, core_passes_on_default_rig)
{
    ArmRig rig = arm_rig_default();
    expect_all_pass(&rig);
}

Test(arm_suite, core_passes_on_resized_left_rig)
{
    ArmRig model = arm_rig_default();
    ArmRig rig = arm_rig_resized(&model, (ArmMeasurements){24, 25, 15});
    rig.side = ARM_LEFT;
    expect_all_pass(&rig);
}

Test(arm_suite, ignoring_limits_fails_only_legality)
{
    ArmRig rig = arm_rig_default(), loose = rig;
    loose.limits = (ArmLimits){180, {0, 180}, {-180, 180}, {-180, 180}};
    Subject *subject = subject_open_builtin(&loose);
    subject->abilities &= ~(unsigned)SUBJECT_ANY_RIG;
    expect_only(sweep(subject, &rig, "arm.reach.*", 0), VERDICT_FAIL,
                "arm.reach.legal arm.reach.too_near ");
}

static Vec3 to_float(Vec3 v)
{
    return vec3((float)v.x, (float)v.y, (float)v.z);
}

/* The usual game solver: no limits, the elbow downward, and answers in single precision. */
static bool two_bone_reach(Subject *subject, const Operation *operation, const void *asked,
                           void *given, Error *error)
{
    (void)operation, (void)error;
    const ReachRequest *request = asked;
    ReachAnswer *answer = given;
    double upper = arm_upper_cm(&subject->rig), lower = arm_lower_cm(&subject->rig);
    Vec3 target = to_float(request->target_cm), line = vec3_unit_or(target, vec3(1, 0, 0));
    double span = clamp(vec3_length(target), fabs(upper - lower), upper + lower);
    double along = (span * span + upper * upper - lower * lower) / (2 * span);
    Vec3 side = vec3_unit_or(vec3_cross(line, vec3(0, 0, 1)), vec3(0, 1, 0));
    Vec3 elbow = vec3_add_scaled(vec3_scale(line, along), vec3_cross(line, side),
                                 sqrt(fmax(0, upper * upper - along * along)));
    answer->elbow_cm = to_float(elbow);
    answer->hand_cm = to_float(vec3_scale(line, span));
    answer->reachable = span == vec3_length(target);
    return true;
}

Test(arm_suite, two_bone_solver_takes_position_properties)
{
    static const SubjectDriver driver = {two_bone_reach};
    ArmRig rig = arm_rig_default();
    Subject *subject = subject_open_builtin(&rig);
    subject->driver = &driver;
    subject->abilities =
        SUBJECT_REACH | SUBJECT_PIVOT | SUBJECT_POINTS | SUBJECT_REACHABLE | SUBJECT_STRICT;
    ResultList results = sweep(subject, &rig, "arm.*", 1e-4);
    cr_expect_eq(result_list_verdict(&results), VERDICT_PASS);
    expect_only(
        results, VERDICT_PASS,
        "arm.reach.finite arm.reach.reachable_is_true arm.reach.hit_is_reachable "
        "arm.reach.repeatable arm.reach.elbow_flips arm.reach.position arm.reach.cone "
        "arm.reach.workspace arm.reach.nearest arm.reach.singular arm.reach.bone_lengths "
        "arm.reach.far_shortfall arm.reach.far_straight arm.reach.far_unreachable "
        "arm.reach.inside_edge arm.reach.outside_edge arm.reach.elbow_jumps arm.reach.elbow_up ");
}

/* A rig file with this fault is refused, so it can only be planted. */
Test(arm_suite, part_without_a_box_fails_layout)
{
    ArmRig rig = arm_rig_default();
    rig.parts[ARM_ROD].box.half_cm.z = 0;
    expect_only(sweep(subject_open_builtin(&rig), &rig, "arm.layout.*", 0), VERDICT_FAIL,
                "arm.layout.parts ");
}

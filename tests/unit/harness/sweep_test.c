#include <criterion/criterion.h>
#include <signal.h>
#include <string.h>
#include <unistd.h>

#include "base/memory.h"
#include "base/vec.h"
#include "harness/result_merge.h"
#include "harness/sweep.h"
#include "tests/unit/workers.h"

typedef void CheckFunction(const Check *check, Trial *trial);

static Check check_of(CheckFunction *run, double limit, int64_t cases)
{
    return (Check){{"test.claim", "A claim.", "cm", limit, cases}, .crash_fails = true, .run = run};
}

/* Of the parts of a long case, the worker that ran each. */
static SharedMemory part_workers;

static CheckList make_check(Unpacker *recipe)
{
    static Check check = {{"test.claim"}};
    uint64_t key;
    UNPACK_ADDRESS(recipe, check.run);
    UNPACK_ADDRESS(recipe, check.run_batch);
    UNPACK_ADDRESS(recipe, check.run_part);
    UNPACK(recipe, check.fixed_cases);
    UNPACK(recipe, check.property.is_rate);
    UNPACK(recipe, key);
    if (check.run_part)
        part_workers = shared_memory_open(key);
    return (CheckList){&check, 1};
}

static ResultList swept(Check check, SweepOptions options)
{
    Text recipe = {0};
    PACK_ADDRESS(&recipe, check.run);
    PACK_ADDRESS(&recipe, check.run_batch);
    PACK_ADDRESS(&recipe, check.run_part);
    PACK(&recipe, check.fixed_cases);
    PACK(&recipe, check.property.is_rate);
    PACK(&recipe, part_workers.key);
    checks_are_made_by(make_check, &recipe, &(CheckList){&check, 1});
    ResultList results;
    Error error;
    options.jobs = options.jobs ? options.jobs : 2;
    cr_assert(sweep_run(&(CheckList){&check, 1}, &options, &results, &error), "%s", error.message);
    return results;
}

static Verdict verdict_of(Check check)
{
    ResultList list = swept(check, (SweepOptions){0});
    Verdict verdict = result_list_verdict(&list);
    result_list_free(&list);
    return verdict;
}

static void sums(const Check *check, Trial *trial)
{
    (void)check;
    double a = trial_draw(trial, "a", -100, 100);
    double b = trial_draw(trial, "b", -100, 100);
    trial_draw(trial, "unused", -1, 1);
    trial_measure(trial, a + b / 1000);
}

static void sums_in_batches(const Check *check, Trial *const *trials, int count)
{
    for (int i = 0; i < count; i++)
        sums(check, trials[i]);
}

static void expect_same(const Result *a, const Result *b)
{
    cr_expect_arr_eq(&a->counts, &b->counts, sizeof a->counts);
    cr_expect_arr_eq(a->histogram, b->histogram, sizeof *a->histogram);
    cr_assert_eq(a->sample_count, b->sample_count);
    for (size_t i = 0; i < a->sample_count; i++)
        cr_expect_eq(a->samples[i].number, b->samples[i].number);
    cr_assert_eq(a->example_count, b->example_count);
    for (size_t i = 0; i < a->example_count; i++)
        cr_expect(cJSON_Compare(a->examples[i].input, b->examples[i].input, true));
}

Test(sweep, jobs_change_nothing_and_the_seed_does)
{
    Check check = check_of(sums, 42, 5000);
    check.run_batch = sums_in_batches;
    ResultList one = swept(check, (SweepOptions){.seed = 7, .jobs = 1});
    ResultList three = swept(check, (SweepOptions){.seed = 7, .jobs = 3});
    ResultList other = swept(check, (SweepOptions){.seed = 8});
    cr_expect_eq(one.results->counts.cases, 5000);
    expect_same(one.results, three.results);
    cr_expect_arr_neq(one.results->histogram, other.results->histogram, sizeof(Histogram));
    result_list_free(&one);
    result_list_free(&three);
    result_list_free(&other);
}

Test(sweep, keeps_the_simplest_failure_and_the_worst)
{
    ResultList list = swept(check_of(sums, 42, 2000), (SweepOptions){0});
    const cJSON *simplest = result_example(list.results, ROLE_SIMPLEST)->input;
    cr_expect_eq(json_number_or(simplest, "a", NAN), 50);
    cr_expect_eq(json_number_or(simplest, "b", NAN), 0);
    cr_expect_eq(json_number_or(simplest, "unused", NAN), 0);
    cr_expect_float_eq(list.results->worst, 100.1, 1e-9);
    result_list_free(&list);
}

/* The failing ball is a hundred-millionth of the space: only climbing finds it. */
static void has_a_peak(const Check *check, Trial *trial)
{
    (void)check;
    double x = trial_draw(trial, "x", 0, 100);
    double y = trial_draw(trial, "y", 0, 100);
    double z = trial_draw(trial, "z", 0, 100);
    trial_measure(trial, -vec3_distance(vec3(x, y, z), vec3(13.7, 61.3, 88.1)));
}

Test(sweep, aiming_finds_what_chance_does_not)
{
    Check check = check_of(has_a_peak, -0.13, 20000);
    cr_expect_eq(verdict_of(check), VERDICT_FAIL);
    check.never_aims = true;
    cr_expect_eq(verdict_of(check), VERDICT_PASS);
}

static void measures_nan_first(const Check *check, Trial *trial)
{
    (void)check;
    trial_measure(trial, NAN);
    trial_measure(trial, 0);
    trial_discard(trial);
}

static void measures_nothing(const Check *check, Trial *trial)
{
    (void)check;
    trial_draw(trial, "x", 0, 1);
}

static void discards_most(const Check *check, Trial *trial)
{
    (void)check;
    if (trial_draw_int(trial, "x", 0, 99) != 7)
        trial_discard(trial);
    trial_measure(trial, 0);
}

Test(sweep, only_a_measured_number_passes)
{
    cr_expect_eq(verdict_of(check_of(measures_nan_first, 1, 10)), VERDICT_FAIL);
    cr_expect_eq(verdict_of(check_of(measures_nothing, 1, 10)), VERDICT_FAIL);
    cr_expect_eq(verdict_of(check_of(discards_most, 1, 1000)), VERDICT_INCONCLUSIVE);
    cr_expect_eq(verdict_of(check_of(sums, 1000, 0)), VERDICT_INCONCLUSIVE);
    cr_expect_eq(verdict_of(check_of(sums, NAN, 10)), VERDICT_FAIL);
    Check skipped = check_of(sums, 1000, 10);
    cr_expect_eq(verdict_of(skipped), VERDICT_PASS);
    skipped.skip = "no reason";
    cr_expect_eq(verdict_of(skipped), VERDICT_INCONCLUSIVE);
}

static void one_in_four(const Check *check, Trial *trial)
{
    trial_measure(trial, 5 * (trial_fixed_case(trial, "n", NULL, check->fixed_cases) % 4 == 0));
}

Test(sweep, a_rate_is_judged_as_a_share)
{
    Check check = check_of(one_in_four, 0.25, 0);
    check.fixed_cases = 1200;
    check.property.is_rate = true;
    cr_expect_eq(verdict_of(check), VERDICT_PASS);
    check.property.limit = 0.249;
    cr_expect_eq(verdict_of(check), VERDICT_FAIL);
}

static void exits_once(const Check *check, Trial *trial)
{
    if (trial_fixed_case(trial, "n", NULL, check->fixed_cases) == 700)
        _exit(0);
    trial_measure(trial, 0);
}

static void exits_once_in_batches(const Check *check, Trial *const *trials, int count)
{
    for (int i = 0; i < count; i++)
        exits_once(check, trials[i]);
}

Test(sweep, a_crash_costs_its_own_case_only)
{
    Check check = check_of(exits_once, 0, 0);
    check.fixed_cases = 1500;
    for (int batched = 0; batched < 2; batched++) {
        check.run_batch = batched ? exits_once_in_batches : NULL;
        ResultList list = swept(check, (SweepOptions){0});
        const Example *worst = result_worst_example(list.results);
        cr_expect_eq(list.results->counts.cases, 1500);
        cr_expect_eq(list.results->counts.failures, 1);
        cr_expect_eq(json_number_or(worst->input, "n", NAN), 700);
        cr_expect(strstr(worst->message, "exited with status 0"), "%s", worst->message);
        result_list_free(&list);
    }
}

static void exits_after_drawing(const Check *check, Trial *trial)
{
    (void)check;
    static const char *const sides[] = {"left", "right"};
    trial_scope(trial, "arm");
    int side = trial_choose(trial, "side", sides, 2);
    double x = trial_draw(trial, side ? "out" : "in", 0, 1);
    if (side && x > 0.99)
        _exit(0);
    trial_measure(trial, x);
}

Test(sweep, the_names_of_draws_outlast_the_worker_that_drew_them)
{
    ResultList list = swept(check_of(exits_after_drawing, 1, 500), (SweepOptions){.jobs = 1});
    cr_assert_gt(list.results->counts.failures, 1);
    FOR_EACH (const Example, example, list.results->examples, list.results->example_count) {
        bool is_right = text_equal(json_string_or(example->input, "arm.side", ""), "right");
        cr_expect(is_right || !example->failed);
        cr_expect_gt(json_number_or(example->input, is_right ? "arm.out" : "arm.in", 0), 0.9);
    }
    result_list_free(&list);
}

static void dies_when_explained(const Check *check, Trial *trial)
{
    if (trial_explaining(trial))
        raise(SIGKILL);
    sums(check, trial);
}

static void runs_out_of_memory(const Check *check, Trial *trial)
{
    (void)check, (void)trial;
    memory_exhausted();
}

static void expect_trouble(Check check, const char *cause)
{
    ResultList list = swept(check, (SweepOptions){0});
    cr_expect_eq(list.results->verdict, VERDICT_INCONCLUSIVE);
    cr_expect_eq(list.results->counts.failures, 0);
    cr_expect(strstr(list.results->reason, cause), "%s", list.results->reason);
    result_list_free(&list);
}

Test(sweep, our_own_trouble_neither_fails_nor_passes)
{
    expect_trouble(check_of(runs_out_of_memory, 0, 10), "out of memory");
    expect_trouble(check_of(dies_when_explained, 1000, 10), "killed from outside");
    Check ours = check_of(exits_once, 0, 0);
    ours.fixed_cases = 1500;
    ours.crash_fails = false;
    expect_trouble(ours, "rigproof crashed");
}

Test(sweep, trouble_hides_no_failure)
{
    ResultList list = swept(check_of(dies_when_explained, 0, 100), (SweepOptions){0});
    cr_expect_eq(list.results->verdict, VERDICT_FAIL);
    cr_expect(!result_worst_example(list.results)->flaky);
    cr_expect(strstr(list.results->warning, "killed from outside"));
    result_list_free(&list);
}

Test(sweep, merging_keeps_a_shards_trouble)
{
    ResultList part =
        swept(check_of(dies_when_explained, 1000, 10), (SweepOptions){.shard = 1, .shards = 1});
    Result merged;
    result_merge(&part, &merged);
    cr_expect_eq(merged.verdict, VERDICT_INCONCLUSIVE);
    cr_expect_str_eq(merged.reason, part.results->reason);
    result_free(&merged);
    result_list_free(&part);
}

static void fails_in_one_spot(const Check *check, Trial *trial)
{
    (void)check;
    trial_measure(trial, trial_draw(trial, "x", 0, 1) == 0.123456789);
}

Test(sweep, a_remembered_input_is_tried_and_counted_apart)
{
    cJSON *inputs = cJSON_Parse("[{\"x\": 0.5}, {\"x\": 0.123456789}]");
    ResultList list =
        swept(check_of(fails_in_one_spot, 0, 100), (SweepOptions){.remembered = &inputs});
    const Counts *counts = &list.results->counts;
    cr_expect_eq(list.results->verdict, VERDICT_FAIL);
    cr_expect_eq(list.results->worst, 1);
    cr_expect(counts->cases == 100 && counts->failures == 0);
    cr_expect(counts->remembered == 2 && counts->remembered_failures == 1);
    result_list_free(&list);
    cJSON_Delete(inputs);
}

Test(sweep, a_remembered_input_that_no_longer_fits_is_not_taken_as_mended)
{
    const char *const texts[] = {"[{\"x\": 0.5}]", "[{\"x\": 2}]", "[{\"y\": 0.5}]"};
    for (int i = 0; i < 3; i++) {
        cJSON *inputs = cJSON_Parse(texts[i]);
        ResultList list =
            swept(check_of(fails_in_one_spot, 0, 10), (SweepOptions){.remembered = &inputs});
        cr_expect_eq(list.results->warning != NULL, i > 0, "%s", texts[i]);
        result_list_free(&list);
        cJSON_Delete(inputs);
    }
}

static void fails_when_warm(const Check *check, Trial *trial)
{
    (void)check;
    static int calls;
    trial_measure(trial, calls++ > 0);
}

Test(sweep, a_failure_that_needs_earlier_calls_is_marked)
{
    ResultList list = swept(check_of(fails_when_warm, 0, 10), (SweepOptions){0});
    cr_expect_eq(list.results->verdict, VERDICT_FAIL);
    cr_expect(result_worst_example(list.results)->flaky);
    result_list_free(&list);
}

static void fails_when_explained(const Check *check, Trial *trial)
{
    (void)check;
    trial_measure(trial, trial_explaining(trial) ? 7 : 0);
}

static void exits_when_explained(const Check *check, Trial *trial)
{
    (void)check;
    if (trial_explaining(trial))
        _exit(0);
    trial_measure(trial, 0);
}

Test(sweep, a_pass_that_fails_when_run_again_is_a_failure)
{
    ResultList list = swept(check_of(fails_when_explained, 0, 10), (SweepOptions){0});
    const Example *worst = result_worst_example(list.results);
    cr_expect_eq(list.results->verdict, VERDICT_FAIL);
    cr_expect(list.results->worst == 7 && list.results->counts.failures == 1);
    cr_expect(worst->failed && !worst->flaky);
    result_list_free(&list);
    cr_expect_eq(verdict_of(check_of(exits_when_explained, 0, 10)), VERDICT_FAIL);

    list = swept(check_of(fails_when_warm, 0, 1), (SweepOptions){.jobs = 1});
    cr_expect_eq(list.results->verdict, VERDICT_FAIL);
    cr_expect(result_worst_example(list.results)->flaky);
    result_list_free(&list);
}

Test(sweep, shards_share_out_every_case)
{
    Check check = check_of(sums, 42, 3000);
    ResultList whole = swept(check, (SweepOptions){0});
    int64_t cases = 0, failures = 0;
    for (int shard = 1; shard <= 4; shard++) {
        ResultList part = swept(check, (SweepOptions){.shard = shard, .shards = 4});
        cases += part.results->counts.cases;
        failures += part.results->counts.failures;
        result_list_free(&part);
    }
    cr_expect_eq(cases, 3000);
    cr_expect_eq(failures, whole.results->counts.failures);
    result_list_free(&whole);
}

static void gives_no_number(const Check *check, Trial *trial)
{
    (void)check;
    trial_measure(trial, trial_draw(trial, "a", 0, 1) > 0.9 ? NAN : 0.5);
}

Test(sweep, a_measure_fails_only_without_a_number)
{
    Check check = check_of(sums, 1, 600);
    check.property.is_measure = true;
    ResultList list = swept(check, (SweepOptions){0});
    cr_expect_eq(list.results->verdict, VERDICT_MEASURED);
    cr_expect(list.results->worst > 99 && isnan(list.results->limit));
    result_list_free(&list);
    check.run = gives_no_number;
    cr_expect_eq(verdict_of(check), VERDICT_FAIL);
}

enum { LONG_CASE = 1, PARTS = 6 };

static int count_parts(const Check *check, int fixed_case)
{
    (void)check;
    return fixed_case == LONG_CASE ? PARTS : 1;
}

static void note_worker(const Check *check, int fixed_case, int part)
{
    (void)check;
    ((int *)part_workers.data)[part] = fixed_case == LONG_CASE ? getpid() : 0;
}

static void counts_missing_parts(const Check *check, Trial *trial)
{
    trial_fixed_case(trial, "clip", NULL, check->fixed_cases);
    for (int part = 0; part < PARTS; part++)
        trial_measure(trial, ((const int *)part_workers.data)[part] == 0);
}

Test(sweep, workers_share_the_parts_of_a_long_case_before_any_case_runs)
{
    part_workers = shared_memory_new(PARTS * sizeof(int));
    const int *workers = part_workers.data;
    Check check = {{"test.claim", "A claim.", "parts"},
                   "body",
                   .fixed_cases = 3,
                   .run = counts_missing_parts,
                   .count_parts = count_parts,
                   note_worker};
    ResultList list = swept(check, (SweepOptions){0});
    cr_expect_eq(list.results->counts.cases, 3);
    cr_expect_eq(list.results->verdict, VERDICT_PASS);
    cr_expect_neq(workers[0], workers[1]);
    result_list_free(&list);
    shared_memory_free(&part_workers);
}

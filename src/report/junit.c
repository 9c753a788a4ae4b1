/* JUnit XML: a test for each property and benchmark, and for each other thing that stops a release.
 * What fails is a failure, and what could not be decided an error. */
#include <math.h>

#include "base/memory.h"
#include "report/page.h"
#include "report/wording.h"

typedef enum Outcome { PASSED, SKIPPED, UNDECIDED, FAILED, OUTCOME_COUNT } Outcome;

typedef struct Suite {
    const Report *report;
    Text tests;
    size_t counts[OUTCOME_COUNT];
    bool *told; /* for each of the comparison's changes */
} Suite;

typedef struct Test {
    const char *group, *name;
    Outcome outcome;
    char *message;
    Text detail;
} Test;

static void add_test(Suite *suite, Test *test)
{
    static const char *const elements[] = {NULL, "skipped", "error", "failure"};
    const char *element = elements[test->outcome];
    suite->counts[test->outcome]++;
    markup_add(&suite->tests, "<testcase classname=\"{}\" name=\"{}\">", test->group, test->name);
    /* Some readers show the attribute. GitLab shows only the text. */
    if (element)
        markup_add(&suite->tests, "<{} message=\"{}\">{}\n{}</{}>", element, test->message,
                   test->message, text_string(&test->detail), element);
    markup_add(&suite->tests, "</testcase>\n");
    free(test->message);
    text_free(&test->detail);
}

static void take_change(Test *test, const Change *change)
{
    Outcome outcome = change->effect == EFFECT_FAILS ? FAILED : UNDECIDED;
    char *earlier = test->message;
    bool is_graver = outcome > test->outcome;
    test->message = text_format("%s%s%s: %s", is_graver ? "" : earlier, is_graver ? "" : "; ",
                                change_kind_title(change->kind), change->reason);
    test->outcome = is_graver ? outcome : test->outcome;
    free(earlier);
}

/* With a baseline, the gate alone says what is wrong, so that the file agrees with its verdict. */
static void take_changes(Suite *suite, Test *test, const char *body)
{
    const Comparison *comparison = suite->report->comparison;
    if (comparison && test->outcome > SKIPPED)
        test->outcome = PASSED;
    for (size_t i = 0; comparison && i < comparison->change_count; i++) {
        const Change *change = &comparison->changes[i];
        if (change->effect == EFFECT_NONE || !text_equal(change->name, test->name) ||
            !text_equal(change->body, body))
            continue;
        suite->told[i] = true;
        take_change(test, change);
    }
}

static void add_findings(const Report *report, const Result *result, Text *detail)
{
    FOR_EACH (const StoredFinding, finding, report->findings.items, report->findings.count) {
        bool is_shown = false;
        const cJSON *name;
        cJSON_ArrayForEach (name, finding->properties)
            is_shown |= text_equal(cJSON_GetStringValue(name), result->name);
        if (!is_shown || !finding_heading(finding) || !text_equal(finding->body, result->body))
            continue;
        char *line = finding_line(finding);
        text_addf(detail, "Finding (%s, %s): %s\n", finding_heading(finding), finding->code, line);
        free(line);
    }
}

static void add_result(Suite *suite, const Result *result)
{
    static const Outcome outcomes[] = {
        [VERDICT_PASS] = PASSED,   [VERDICT_FAIL] = FAILED,    [VERDICT_INCONCLUSIVE] = UNDECIDED,
        [VERDICT_SKIP] = SKIPPED,  [VERDICT_WAIVED] = SKIPPED, [VERDICT_MEASURED] = SKIPPED,
        [VERDICT_STAGED] = SKIPPED};
    Test test = {result->body ? result->body : "properties", result->name,
                 outcomes[result->verdict], result_line(result)};
    add_findings(suite->report, result, &test.detail);
    text_addf(&test.detail, "Claim: %s\n", result->claim);
    ToldCases told = told_cases(result);
    bool fails = result->verdict == VERDICT_FAIL || result->verdict == VERDICT_STAGED;
    for (int i = 0; fails && i < told.count; i++) {
        char *input = input_phrase(told.examples[i]->input, INT32_MAX);
        char *replay = replay_line(told.examples[i], suite->report->database);
        text_addf(&test.detail, "%s input (%s): %s\nReplay: %s\n", told.headings[i],
                  case_phrase(told.examples[i], result->unit, result->is_rate).text, input, replay);
        free(input);
        free(replay);
    }
    take_changes(suite, &test, result->body);
    add_test(suite, &test);
}

static void add_benchmark(Suite *suite, const BenchResult *result)
{
    static const Outcome outcomes[BENCH_FAIL + 1] = {[BENCH_SLOWER] = FAILED,
                                                     [BENCH_UNSURE] = UNDECIDED,
                                                     [BENCH_SKIP] = SKIPPED,
                                                     [BENCH_FAIL] = FAILED};
    Test test = {"benchmarks", result->name, outcomes[result->paired.verdict],
                 benchmark_line(result)};
    text_addf(&test.detail, "%s\n", result->claim);
    take_changes(suite, &test, NULL);
    add_test(suite, &test);
}

static void add_other_changes(Suite *suite, const Comparison *comparison)
{
    for (size_t i = 0; i < comparison->change_count; i++) {
        const Change *change = &comparison->changes[i];
        if (change->effect == EFFECT_NONE || suite->told[i])
            continue;
        /* Readers keep only one of the tests that share a name. */
        char *name = text_format("%zu. %s%s%s", i + 1, change_kind_title(change->kind),
                                 *change->place ? ": " : "", change->place);
        Test test = {"gate", name};
        take_change(&test, change);
        add_test(suite, &test);
        free(name);
    }
}

/* A file of tests that all pass must never stand for a run that did not. */
static void add_run_itself(Suite *suite, const Report *report)
{
    const Run *run = &report->run;
    Test test = {"run", "finished, and measured something", UNDECIDED};
    if (report->why_no_run) {
        test.message = text_copy(report->why_no_run);
    } else if (run->shard_done) {
        test.outcome = SKIPPED;
        test.message = text_format("this is only shard %d of %d", run->shard, run->shards);
    } else if (run->verdict != VERDICT_PASS && !suite->counts[FAILED] &&
               !suite->counts[UNDECIDED]) {
        test.message = text_copy(run->finished ? "nothing was measured" : "the run is unfinished");
    } else {
        return;
    }
    add_test(suite, &test);
}

void report_junit(const Report *report, Text *xml)
{
    const Comparison *comparison = report->comparison;
    Suite suite = {report, .told = NEW(bool, comparison ? comparison->change_count : 0)};
    for (size_t i = 0; i < report->results.count; i++)
        add_result(&suite, &report->results.results[i]);
    for (size_t i = 0; i < report->benchmarks.count; i++)
        add_benchmark(&suite, &report->benchmarks.results[i]);
    if (comparison)
        add_other_changes(&suite, comparison);
    else
        add_run_itself(&suite, report);
    const size_t *counts = suite.counts;
    double duration_s = report->run.duration_s;
    char *totals =
        text_format("name=\"rigproof\" tests=\"%zu\" failures=\"%zu\" errors=\"%zu\" time=\"%.3f\"",
                    counts[PASSED] + counts[SKIPPED] + counts[UNDECIDED] + counts[FAILED],
                    counts[FAILED], counts[UNDECIDED], isnan(duration_s) ? 0 : duration_s);
    text_addf(xml,
              "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites %s>\n"
              "<testsuite %s skipped=\"%zu\">\n%s</testsuite>\n</testsuites>\n",
              totals, totals, counts[SKIPPED], text_string(&suite.tests));
    free(totals);
    free(suite.told);
    text_free(&suite.tests);
}

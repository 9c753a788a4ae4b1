#include "cli/run_print.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "cli/output.h"
#include "cli/run_summary.h"
#include "report/skips.h"
#include "report/solver_terms.h"
#include "report/wording.h"

enum { MOST_DRAWS_IN_FULL = 24, DRAWS_OF_A_LONG_INPUT = 8, MOST_BODIES_IN_FULL = 3 };
enum { MOST_ROWS_OF_ONE_REASON = 3, LINES_OF_A_REPEAT = 2, MOST_OF_A_KIND = 12 };

static void print_row(const Result *result, int width)
{
    say_verdict(verdict_word(result->verdict), 12);
    say(" %-*s ", width, result->name);
    if (!result->counts.cases && result->reason)
        say("%s\n", result->reason);
    else
        say("%10s %8s %10s %10s  %s\n", count_phrase(result->counts.cases).text,
            count_phrase(result->counts.failures).text, measure_phrase(result->worst, "").text,
            measure_phrase(result->limit, "").text, result->unit);
    if (result->warning)
        say("%-12s   warning: %s\n", "", result->warning);
}

static bool share_a_reason(const Result *a, const Result *b)
{
    return !a->counts.cases && !b->counts.cases && !a->warning && !b->warning && a->reason &&
           a->verdict == b->verdict && a->verdict != VERDICT_FAIL &&
           text_equal(a->reason, b->reason);
}

/* Many properties that did not run for one reason share a row. Gives false for any other. */
static bool print_shared_row(const ResultList *results, const Result *result, int width)
{
    size_t before = 0, count = 0;
    FOR_EACH (const Result, other, results->results, results->count)
        if (share_a_reason(result, other)) {
            count++;
            before += other < result;
        }
    if (count <= MOST_ROWS_OF_ONE_REASON)
        return false;
    if (!before) {
        say_verdict(verdict_word(result->verdict), 12);
        say(" %-*s and %zu more: %s\n", width, result->name, count - 1, result->reason);
    }
    return true;
}

static bool has_many_bodies(const ResultList *results)
{
    return bodies_count(results) > MOST_BODIES_IN_FULL;
}

/* Of a body, or of the solver: then why is all that there is to say of it. */
static bool nothing_applies(const ResultList *body)
{
    FOR_EACH (const Result, result, body->results, body->count)
        if (result->counts.cases || is_skip_of(result, SKIP_IN_OTHER_SHARDS))
            return false;
    return true;
}

static bool has_row(const Result *result, const ResultList *body, bool is_brief, bool lists_skips)
{
    if (result->warning)
        return true;
    if (result->verdict == VERDICT_SKIP)
        return lists_skips || (is_skip_of(result, SKIP_NOT_APPLYING) && nothing_applies(body));
    return !(is_brief && result->body &&
             (result->verdict == VERDICT_PASS || result->verdict == VERDICT_MEASURED));
}

static void print_table(const ResultList *results, bool lists_skips)
{
    int width = 8;
    for (size_t i = 0; i < results->count; i++)
        if ((int)strlen(results->results[i].name) > width)
            width = (int)strlen(results->results[i].name);
    bool is_brief = has_many_bodies(results);
    const Result *last = NULL;
    for (ResultList body = {0}; bodies_next(results, &body);) {
        FOR_EACH (const Result, result, body.results, body.count) {
            if (!has_row(result, &body, is_brief, lists_skips))
                continue;
            if (!last)
                say("%-12s %-*s %10s %8s %10s %10s  %s\n", "", width, "property", "cases", "failed",
                    "worst", "limit", "unit");
            if (result->body && (!last || !text_equal(result->body, last->body)))
                say("%s\n", result->body);
            if ((lists_skips && result->verdict == VERDICT_SKIP) ||
                !print_shared_row(&body, result, width))
                print_row(result, width);
            last = result;
        }
    }
}

static void print_skips(const Report *report)
{
    for (int kind = 0; kind < SKIP_KIND_COUNT; kind++) {
        char *line = skips_line(report, (SkipKind)kind, "; --why-skipped gives the reasons");
        if (!line)
            continue;
        say_verdict(verdict_word(VERDICT_SKIP), 12);
        say(" %s\n", line);
        free(line);
    }
}

/* The gravest last, where the terminal leaves them in view. */
static void print_bodies(const ResultList *results)
{
    static const Verdict order[] = {VERDICT_PASS, VERDICT_STAGED, VERDICT_WAIVED,
                                    VERDICT_INCONCLUSIVE, VERDICT_FAIL};
    say("\n");
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        for (ResultList body = {0}; bodies_next_with(results, order[i], &body);) {
            say_verdict(verdict_word(order[i]), 12);
            say(" %s (%s)\n", body.results->body, verdicts_phrase(&body).text);
        }
    }
}

/* Of the lines that quote a subject's stderr, from `first` on, all but the last if they have been
 * printed before. Gives the line to go on with. */
static const char *skip_repeated_quote(const char *first, int indent)
{
    static Text printed;
    const char *last = first;
    for (const char *next; (next = strchr(last, '\n')) && text_starts_with(next + 1, "| ");)
        last = next + 1;
    size_t length = (size_t)(last - first);
    if (length && text_holds(text_string(&printed), printed.length, first, length)) {
        say("%*s| (as above)\n", indent, "");
        return last;
    }
    text_add_bytes(&printed, first, length);
    return first;
}

static void print_lines(const Example *example, int indent, int most)
{
    bool quoting = false;
    for (const char *line = text_string(&example->explanation.lines); *line && most > 0; most--) {
        if (!quoting && text_starts_with(line, "| "))
            line = skip_repeated_quote(line, indent);
        quoting = text_starts_with(line, "| ");
        say("%*s%.*s\n", indent, "", (int)strcspn(line, "\n"), line);
        line = line_after(line);
    }
}

void print_example(const Example *example, const char *heading, const char *measured,
                   const char *database)
{
    int most = cJSON_GetArraySize(example->input) > MOST_DRAWS_IN_FULL ? DRAWS_OF_A_LONG_INPUT
                                                                       : MOST_DRAWS_IN_FULL;
    char *input = input_phrase(example->input, database ? most : INT32_MAX);
    if (cJSON_GetArraySize(example->input) == 0)
        say("  Found:\n");
    else if (isnan(example->value))
        say("  %s input: %s\n", heading, input);
    else
        say("  %s input (%s): %s\n", heading, measured, input);
    free(input);
    if (example->message)
        say("    %s\n", example->message);
    print_lines(example, 4, INT32_MAX);
    if (example->flaky)
        say("    %s\n", FLAKY_NOTE);
    if (database) {
        char *command = replay_line(example, database);
        say("    Replay: %s\n", command);
        free(command);
    }
}

void print_claim(Verdict verdict, const char *name, const char *body, const char *claim,
                 const char *note)
{
    say_verdict(verdict_word(verdict), 0);
    say(": %s%s%s\n  Claim: %s\n", name, body ? " on " : "", body ? body : "", claim);
    if (note)
        say("  Note: %s\n", note);
}

static void print_problem(const Result *result, const char *database)
{
    say("\n");
    print_claim(result->verdict, result->name, result->body, result->claim, result->reason);
    if (result->verdict != VERDICT_FAIL && !result->counts.failures)
        return;
    say("  Measured: %s", against_limit_phrase(result->worst, result->limit, result->unit).text);
    if (result->counts.failures || result_is_high_rate(result))
        say("; %s", failures_phrase(result).text);
    say("\n");
    ToldCases told = told_cases(result);
    for (int i = 0; i < told.count; i++)
        print_example(told.examples[i], told.headings[i],
                      case_phrase(told.examples[i], result->unit, result->is_rate).text, database);
}

static bool is_problem(const Result *result)
{
    return result->verdict == VERDICT_FAIL || verdict_is_excused(result->verdict) ||
           (result->verdict == VERDICT_INCONCLUSIVE && result->counts.cases);
}

/* What a case that has no number says instead, such as that the subject crashed; or NULL. */
static const char *message_of_no_number(const Result *result)
{
    const Example *worst = result_worst_example(result);
    return worst && !result->body && isnan(worst->value) ? worst->message : NULL;
}

static bool fail_alike(const Result *a, const Result *b)
{
    return a->verdict == VERDICT_FAIL && b->verdict == VERDICT_FAIL &&
           text_equal(a->reason, b->reason) &&
           (places_match(a, b) || (message_of_no_number(a) &&
                                   text_equal(message_of_no_number(a), message_of_no_number(b))));
}

static bool was_told(const ResultList *results, const Result *result)
{
    for (const Result *earlier = results->results; earlier < result; earlier++)
        if (fail_alike(earlier, result))
            return true;
    return false;
}

/* One fault fails many properties. The first tells it in full, and the others in brief. */
static void print_alike(const Report *report, const Result *first)
{
    const Result *end = report->results.results + report->results.count;
    bool any = false;
    for (const Result *result = first + 1; result < end; result++) {
        if (!fail_alike(first, result))
            continue;
        if (!any)
            say("  These fail in the same %s:\n", first->body ? "place" : "way");
        any = true;
        char *command = replay_line(result_worst_example(result), report->database);
        say("    %s: %s\n", result->name, command);
        free(command);
        print_lines(result_worst_example(result), 6, result->body ? LINES_OF_A_REPEAT : 0);
    }
}

/* Frees the line, which may be NULL. */
static void print_line(char *line)
{
    if (line)
        say("%s\n", line);
    free(line);
}

static void print_subject(const Run *run)
{
    say("\nSubject: %s\n", subject_phrase(run).text);
    print_line(declared_line(run));
}

void bench_print(const Run *run, const BenchList *list)
{
    const RunInput *against = bench_opponent(run);
    say("%-7s %-22s %10s", "", "benchmark", "time");
    say(against ? " %10s  %s\n" : "\n", "other", "ratio (interval)");
    for (size_t i = 0; i < list->count; i++) {
        const BenchResult *result = &list->results[i];
        say_verdict(bench_verdict_name(result->paired.verdict), 7);
        say(" %-22s ", result->name);
        if (bench_was_timed(result))
            say("%10s", time_phrase(result->ns_per_op).text);
        if (!isnan(result->paired.ratio))
            say(" %10s  %s", time_phrase(result->other_ns_per_op).text,
                ratio_phrase(&result->paired).text);
        if (result->reason)
            say("%s%s", bench_was_timed(result) ? "\n          " : "", result->reason);
        say("\n");
    }
    print_subject(run);
    if (against)
        say("Against: %s\n", against->path);
    say("Run %" PRId64 ": ", run->id);
    say_verdict(run_verdict_name(run), 0);
    say(" (%s) in %s\n", bench_verdicts_phrase(list).text,
        measure_phrase(run->duration_s, "s").text);
}

void print_findings(const StoredFindings *findings, bool is_brief)
{
    for (size_t i = 0; i < findings->count; i++) {
        const StoredFinding *finding = &findings->items[i];
        if (!finding_heading(finding) || (is_brief && text_equal(finding->severity, "warning")) ||
            finding_repeats(findings, finding))
            continue;
        char *facts = finding_facts(finding), *repeats = finding_repeats_line(findings, finding);
        say_verdict(finding_heading(finding), 0);
        say(": %s of %s (finding %zu, %s)\n  %s.\n  %s\n  Fix: %s\n", finding->where, finding->body,
            i + 1, finding->code, finding->message, facts, finding->fix);
        if (repeats)
            say("  %s.\n", repeats);
        say("\n");
        free(facts);
        free(repeats);
    }
}

static void print_cells(const CellTable *table)
{
    bool any = false;
    for (size_t i = COUNT_OF(told_cell_verdicts); i-- > 0;) {
        FOR_EACH (const BodyCells, body, table->bodies, table->count) {
            char *line = cells_line(body, told_cell_verdicts[i]);
            if (!line)
                continue;
            say("%s", any ? "" : "\nPoses and clips:\n");
            any = true;
            say_verdict(cell_verdict_names[told_cell_verdicts[i]], 12);
            say(" %s: %s\n", body->body, line);
            free(line);
        }
    }
}

static void print_in_full(const Report *report, bool lists_skips)
{
    print_findings(&report->findings, has_many_bodies(&report->results));
    print_table(&report->results, lists_skips);
    if (!lists_skips)
        print_skips(report);
    for (size_t i = 0; i < report->results.count; i++) {
        const Result *result = &report->results.results[i];
        if (!is_problem(result) || was_told(&report->results, result))
            continue;
        print_problem(result, report->database);
        print_alike(report, result);
    }
    print_cells(&report->table);
    if (has_many_bodies(&report->results))
        print_bodies(&report->results);
    print_subject(&report->run);
    print_line(miss_line(report));
}

static void print_sweep(const Report *report, const char *html_path, Listing listing)
{
    const Run *run = &report->run;
    if (listing == LISTING_SHORT)
        run_summary_print(report);
    else
        print_in_full(report, listing == LISTING_WITH_SKIPS);
    say("Run %" PRId64 ": ", run->id);
    say_verdict(run_verdict_name(run), 0);
    say(" (%s); %s cases in %s, seed %" PRId64 "\nReport: %s\n",
        verdicts_phrase(&report->results).text, count_phrase(run->cases).text,
        measure_phrase(run->duration_s, "s").text, run->seed, html_path);
    if (run->shards)
        say("This is only shard %d of %d; 'rigproof merge' gives the run's verdict.\n", run->shard,
            run->shards);
}

static void print_changes(const Change *changes, size_t count, bool whole)
{
    size_t shown = whole || count < MOST_OF_A_KIND ? count : MOST_OF_A_KIND;
    for (size_t i = 0; i < shown; i++) {
        say_verdict(changes->effect == EFFECT_NONE ? "note" : effect_name(changes->effect), 12);
        say(" %s\n", changes[i].line);
    }
    if (shown < count)
        say("%-12s and %zu more; 'rigproof compare' lists them\n", "", count - shown);
}

void comparison_print(const Comparison *comparison, bool whole)
{
    say("Candidate: %s\nBaseline:  %s\nCompared:  properties %zu, benchmarks %zu\n",
        comparison->candidate.phrase, comparison->baseline.phrase, comparison->properties,
        comparison->benchmarks);
    for (size_t i = 0; i < comparison->note_count; i++)
        say("Note: %s\n", comparison->notes[i]);
    say("\n");
    for (size_t i = 0; i < comparison->change_count; i += comparison_count_alike(comparison, i))
        print_changes(comparison->changes + i, comparison_count_alike(comparison, i), whole);
    say("%sGate: ", comparison->change_count ? "\n" : "");
    say_verdict(verdict_name(comparison->verdict), 0);
    say(" (%s)\n", comparison->summary);
}

void run_print(const Report *report, const char *html_path, Listing listing)
{
    if (report->run.kind == RUN_BENCH) {
        bench_print(&report->run, &report->benchmarks);
        say("Report: %s\n", html_path);
    } else {
        print_sweep(report, html_path, listing);
    }
    if (report->comparison) {
        say("\n");
        comparison_print(report->comparison, false);
    }
}

/* A body that passes takes at most 5 lines of 100 columns, and one with a fault 15. So what only
 * warns is cut to a line, and counted. A fault's advice and its commands are never cut. */
#include "cli/run_summary.h"

#include <string.h>

#include "base/memory.h"
#include "base/unicode.h"
#include "cli/output.h"
#include "report/skips.h"
#include "report/solver_terms.h"
#include "report/wording.h"
#include "skin/faults/symptom_result.h"

enum { COLUMNS = 100, MOST_BONES = 4, MOST_REMARKS_OF_MANY = 3 };
enum { MOST_IN_FULL = 3, MOST_FINDINGS = 20, MOST_PROPERTIES = 6, MOST_DOUBTS = 6 };

#define SEE_VERBOSE "--verbose lists them"

static const char *plural(size_t count)
{
    return count == 1 ? "" : "s";
}

/* The first line of the text, in that many characters, as a new string. */
static char *cut_to(const char *text, size_t columns)
{
    size_t length = strcspn(text, "\n"), end = 0, kept = 0;
    for (size_t count = 0; end < length && count < columns; count++) {
        uint32_t code;
        size_t size = utf8_decode(text + end, &code);
        kept = count + strlen("...") <= columns ? end : kept;
        end += size ? size : 1;
    }
    return end < length ? text_format("%.*s...", (int)kept, text)
                        : text_format("%.*s", (int)length, text);
}

/* "word: text" in one row. Frees the text. */
static void say_row(const char *word, char *text)
{
    char *row = cut_to(text, COLUMNS - strlen(word) - strlen(": "));
    say_verdict(word, 0);
    say(": %s\n", row);
    free(row);
    free(text);
}

static void say_more(size_t count, size_t most, const char *what)
{
    if (count > most)
        say("And %zu more %s; " SEE_VERBOSE "\n", count - most, what);
}

void run_summary_warn(const PathList *warnings, size_t body_count)
{
    size_t most = body_count > 1 ? MOST_REMARKS_OF_MANY : 1;
    for (size_t i = 0; i < warnings->count && i < most; i++) {
        const char *text = warnings->paths[i];
        Phrase more = i + 1 == most && warnings->count > most
                          ? phrase_format(" (%zu more with --verbose)", warnings->count - most)
                          : (Phrase){""};
        if (body_count > 1) {
            warn("%s%s", text, more.text);
            continue;
        }
        /* The folders of the path that it starts with would crowd out the rest. */
        for (const char *at = text; *at && !text_starts_with(at, ": "); at++)
            text = *at == '/' && strstr(at, ": ") ? at + 1 : text;
        char *row = cut_to(text, COLUMNS - strlen(WARNING_LEAD) - strlen(more.text));
        warn("%s%s", row, more.text);
        free(row);
    }
}

static bool blocks(const StoredFinding *finding)
{
    return text_equal(finding_heading(finding), "error");
}

static bool names_result(const StoredFinding *finding, const Result *result)
{
    const cJSON *name;
    cJSON_ArrayForEach (name, finding->properties)
        if (text_equal(cJSON_GetStringValue(name), result->name))
            return text_equal(finding->body, result->body);
    return false;
}

/* Whether a finding with that heading speaks for the result. */
static bool has_finding(const Report *report, const Result *result, const char *heading)
{
    FOR_EACH (const StoredFinding, finding, report->findings.items, report->findings.count)
        if (text_equal(finding_heading(finding), heading) && names_result(finding, result))
            return true;
    return false;
}

static void say_facts(const StoredFinding *finding)
{
    StoredFinding few = *finding;
    few.bones = cJSON_Duplicate(finding->bones, true);
    if (cJSON_GetArraySize(few.bones) > MOST_BONES + 1) {
        while (cJSON_GetArraySize(few.bones) > MOST_BONES)
            cJSON_DeleteItemFromArray(few.bones, MOST_BONES);
        cJSON_AddItemToArray(few.bones, cJSON_CreateString("and others"));
    }
    char *facts = finding_facts(&few);
    say("  %s\n", facts);
    free(facts);
    cJSON_Delete(few.bones);
}

/* Such as that its waiver has expired. */
static const char *reason_of(const Report *report, const StoredFinding *finding)
{
    FOR_EACH (const Result, result, report->results.results, report->results.count)
        if (result->verdict == VERDICT_FAIL && result->reason && names_result(finding, result))
            return result->reason;
    return NULL;
}

static void say_finding(const Report *report, const StoredFinding *finding)
{
    say(")\n  %s.\n", finding->message);
    say_facts(finding);
    char *repeats = finding_repeats_line(&report->findings, finding);
    if (repeats) {
        char *row = cut_to(repeats, COLUMNS - strlen("  "));
        say("  %s\n", row);
        free(row);
        free(repeats);
    }
    const char *reason = reason_of(report, finding), *repair = stored_finding_repair(finding);
    if (reason)
        say("  Note: %s\n", reason);
    char *advice = stored_finding_advice(finding);
    say("  Fix: %s\n", advice);
    free(advice);
    if (repair)
        say("  Or run: %s\n", repair);
    Example failure = {report_failure_of(report, finding)};
    if (failure.id) {
        char *command = replay_line(&failure, report->database);
        say("  Replay: %s\n", command);
        free(command);
    }
}

static void say_findings(const Report *report)
{
    size_t count = 0;
    for (size_t i = 0; i < report->findings.count; i++) {
        const StoredFinding *finding = &report->findings.items[i];
        if (!blocks(finding) || finding_repeats(&report->findings, finding) ||
            count++ >= MOST_FINDINGS)
            continue;
        say_verdict(finding->severity, 0);
        say(": %s of %s (finding %zu, %s", finding->where, finding->body, i + 1, finding->code);
        if (count <= MOST_IN_FULL)
            say_finding(report, finding);
        else
            say("; cause: %s)\n", finding->cause);
    }
    say_more(count, MOST_FINDINGS, "with an error");
}

/* What a subject wrote last on stderr is usually why it broke down. */
static void say_last_quote(const Example *example)
{
    const char *last = NULL;
    for (const char *line = text_string(&example->explanation.lines); *line;
         line = line_after(line))
        last = text_starts_with(line, "| ") ? line : last;
    if (last)
        say("  %.*s\n", (int)strcspn(last, "\n"), last);
}

static void say_failure(const Report *report, const Result *result, bool is_first)
{
    const Example *worst = result_worst_example(result);
    const char *why = result->reason ? result->reason : worst ? worst->message : NULL;
    Phrase measured = against_limit_phrase(result->worst, result->limit, result->unit);
    say_verdict(verdict_word(result->verdict), 0);
    say(": %s%s%s: %s", result->name, result->body ? " on " : "", result->body ? result->body : "",
        why ? why : measured.text);
    char *command = worst ? replay_line(worst, report->database) : NULL;
    if (command && !is_first)
        say(" (%s)", command);
    say("\n");
    if (is_first)
        say("  Claim: %s\n", result->claim);
    if (command && is_first) {
        say_last_quote(worst);
        say("  Replay: %s\n", command);
    }
    free(command);
}

/* Those that no finding tells of, as all of a solver's. */
static void say_failures(const Report *report)
{
    size_t count = 0;
    FOR_EACH (const Result, result, report->results.results, report->results.count)
        if (result->verdict == VERDICT_FAIL && !has_finding(report, result, "error") &&
            count++ < MOST_PROPERTIES)
            say_failure(report, result, count == 1);
    say_more(count, MOST_PROPERTIES, "failed");
}

/* Gives how many of the body's results are in the same doubt, or 0 if an earlier one is. */
static size_t count_alike(const ResultList *body, const Result *result)
{
    size_t count = 0;
    FOR_EACH (const Result, other, body->results, body->count) {
        if (other->verdict != result->verdict || !text_equal(other->reason, result->reason))
            continue;
        if (other < result)
            return 0;
        count++;
    }
    return count;
}

/* A reason says what to supply. Where nothing was checked, the skips have it. */
static void say_doubts(const Report *report)
{
    VerdictCounts counts = {0};
    verdict_counts_add(&counts, &report->results);
    Verdict doubt = report->run.verdict == VERDICT_INCONCLUSIVE && !counts.of[VERDICT_INCONCLUSIVE]
                        ? VERDICT_SKIP
                        : VERDICT_INCONCLUSIVE;
    size_t count = 0;
    for (ResultList body = {0}; bodies_next(&report->results, &body);) {
        FOR_EACH (const Result, result, body.results, body.count) {
            size_t alike = result->verdict == doubt ? count_alike(&body, result) : 0;
            if (!alike || count++ >= MOST_DOUBTS)
                continue;
            char *line = result_line(result);
            say_verdict(verdict_word(doubt), 0);
            say(": %s%s%s%s: %s\n", result->name,
                alike > 1 ? phrase_format(" and %zu more", alike - 1).text : "",
                result->body ? " on " : "", result->body ? result->body : "", line);
            free(line);
        }
    }
    say_more(count, MOST_DOUBTS, "undecided");
}

/* What blocks nothing: the first few in a row each. */
typedef struct Remarks {
    const Report *report;
    bool names_bodies;
    size_t room;
} Remarks;

static void remark(Remarks *remarks, const char *word, const char *body, const char *about,
                   const char *text)
{
    if (remarks->room == 0)
        return;
    remarks->room--;
    bool names_body = body && remarks->names_bodies;
    say_row(word, text_format("%s%s%s: %s", about, names_body ? " of " : "",
                              names_body ? path_name(body) : "", text));
}

/* Gives how many findings have that heading, with the results that no such finding tells of. */
static size_t remark_on(Remarks *remarks, const char *heading)
{
    const Report *report = remarks->report;
    bool of_warnings = text_equal(heading, "warning");
    size_t count = 0;
    FOR_EACH (const StoredFinding, finding, report->findings.items, report->findings.count) {
        if (!text_equal(finding_heading(finding), heading) || code_is_doubt(finding->code))
            continue;
        count++;
        remark(remarks, heading, finding->body, finding->where, finding->message);
    }
    FOR_EACH (const Result, result, report->results.results, report->results.count) {
        if (!(of_warnings ? !!result->warning
                          : text_equal(verdict_word(result->verdict), heading)) ||
            has_finding(report, result, heading))
            continue;
        char *line = of_warnings ? text_copy(result->warning) : result_line(result);
        count++;
        remark(remarks, heading, result->body, result->name, line);
        free(line);
    }
    return count;
}

static void add_count(Text *text, size_t count, const char *what, const char *ending)
{
    if (count)
        text_addf(text, "%s%zu %s%s", text->length ? ", " : "", count, what, ending);
}

/* Gives "1 waived, 3 warnings", as a new string. */
static char *say_remarks(const Report *report, size_t body_count)
{
    Remarks remarks = {report, body_count > 1, body_count > 1 ? MOST_REMARKS_OF_MANY : 1};
    Text tally = {0};
    add_count(&tally, remark_on(&remarks, "staged"), "staged", "");
    add_count(&tally, remark_on(&remarks, "waived"), "waived", "");
    size_t warnings = remark_on(&remarks, "warning"), left_out = 0;
    add_count(&tally, warnings, "warning", plural(warnings));
    FOR_EACH (const Result, result, report->results.results, report->results.count)
        left_out += is_skip_of(result, SKIP_LEFT_OUT);
    add_count(&tally, left_out, left_out == 1 ? "property" : "properties", " left out");
    if (left_out && remarks.room)
        say_row(verdict_word(VERDICT_SKIP), skips_line(report, SKIP_LEFT_OUT, ""));
    return text_take(&tally);
}

static void add_bodies(const ResultList *results, Text *text)
{
    static const struct {
        Verdict verdict;
        const char *word;
    } words[] = {{VERDICT_FAIL, "failed"},
                 {VERDICT_INCONCLUSIVE, "inconclusive"},
                 {VERDICT_PASS, "passed"},
                 {VERDICT_SKIP, "skipped"}};
    VerdictCounts bodies = {0};
    for (ResultList body = {0}; bodies_next(results, &body);) {
        VerdictCounts own = {0};
        verdict_counts_add(&own, &body);
        bodies.of[own.of[VERDICT_SKIP] == body.count ? VERDICT_SKIP : verdict_counts_judge(&own)] +=
            body.results->body != NULL;
    }
    for (size_t i = 0; i < COUNT_OF(words); i++)
        add_count(text, bodies.of[words[i].verdict], words[i].word, "");
}

static void add_cases(const CellTable *table, Text *text)
{
    for (CaseKind kind = KIND_POSE; kind < CASE_KIND_COUNT; kind++) {
        size_t count = 0;
        FOR_EACH (const BodyCells, body, table->bodies, table->count)
            FOR_EACH (const Cell, cell, body->cells, body->count)
                count += cell->kind == kind;
        add_count(text, count, case_kind_word(kind), plural(count));
    }
}

static void say_subject(const Report *report)
{
    if (text_equal(report->run.subject_kind, "none"))
        return;
    char *miss = report->run.verdict == VERDICT_PASS ? miss_line(report) : NULL;
    char *declared = declared_line(&report->run);
    say("Subject: %s%s%s\n", subject_phrase(&report->run).text, miss ? ". " : "", miss ? miss : "");
    if (declared)
        say("%s\n", declared);
    free(declared);
    free(miss);
}

/* "hero.glb: 4 poses, 1 clip; 2 warnings (--verbose lists them)" */
static void say_tally(const Report *report, size_t body_count, const char *remarks)
{
    Text counts = {0};
    if (body_count > 1)
        add_bodies(&report->results, &counts);
    else
        add_cases(&report->table, &counts);
    if (*remarks)
        text_addf(&counts, "%s%s (" SEE_VERBOSE ")", counts.length ? "; " : "", remarks);
    const char *body = NULL;
    FOR_EACH (const Result, result, report->results.results, report->results.count)
        body = result->body ? result->body : body;
    if (body_count > 1)
        say("%zu bodies: %s\n", body_count, counts.data);
    else if (counts.length)
        say("%s: %s\n", body ? path_name(body) : "In all", counts.data);
    text_free(&counts);
}

void run_summary_print(const Report *report)
{
    size_t body_count = bodies_count(&report->results);
    say_findings(report);
    say_failures(report);
    say_doubts(report);
    char *remarks = say_remarks(report, body_count);
    say_tally(report, body_count, remarks);
    say_subject(report);
    free(remarks);
}

#include "report/wording.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "harness/cause_labels.h"
#include "os/shell_word.h"

Phrase phrase_format(const char *format, ...)
{
    Phrase phrase;
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(phrase.text, sizeof phrase.text, format, arguments);
    va_end(arguments);
    return phrase;
}

Phrase count_phrase(int64_t count)
{
    if (count < 1000)
        return phrase_format("%" PRId64, count);
    return phrase_format("%s,%03" PRId64, count_phrase(count / 1000).text, count % 1000);
}

/* For a count of one. Any other unit stays as it is. */
static const char *singular_of(const char *unit)
{
    static const char *const counted[][2] = {
        {"edges and seams", "edge or seam"},
        {"errors", "error"},
        {"faults", "fault"},
        {"hands", "hand"},
        {"pairs", "pair"},
        {"parts", "part"},
        {"verdicts", "verdict"},
        {"vertices", "vertex"},
    };
    for (size_t i = 0; i < COUNT_OF(counted); i++)
        if (text_equal(unit, counted[i][0]))
            return counted[i][1];
    return unit;
}

static Phrase digits_phrase(double value, int digits, const char *unit)
{
    if (isnan(value))
        return (Phrase){"-"};
    if (text_equal(unit, "share of cases"))
        return phrase_format("%.*g%% of cases", digits, 100 * value);
    return phrase_format("%.*g%s%s", digits, value, *unit ? " " : "",
                         value == 1 ? singular_of(unit) : unit);
}

Phrase measure_phrase(double value, const char *unit)
{
    return digits_phrase(value, fabs(value) < 100 ? 3 : 5, unit);
}

Phrase limit_phrase(double limit, const char *unit)
{
    return isnan(limit) ? (Phrase){"a measure, with no limit"}
                        : phrase_format("at most %s", measure_phrase(limit, unit).text);
}

Phrase against_limit_phrase(double value, double limit, const char *unit)
{
    int digits = 4;
    while (digits < 17 && islessgreater(value, limit) &&
           text_equal(digits_phrase(value, digits, "").text, digits_phrase(limit, digits, "").text))
        digits++;
    Phrase measured = isnan(value) ? (Phrase){"no number"} : digits_phrase(value, digits, unit);
    if (isnan(limit))
        return measured;
    return phrase_format("%s against a limit of %s", measured.text,
                         digits_phrase(limit, digits, unit).text);
}

Phrase case_phrase(const Example *example, const char *unit, bool is_rate)
{
    if (!is_rate || example->failed)
        return measure_phrase(example->value, unit);
    return example->value > 0 ? (Phrase){"counts toward the rate"}
                              : (Phrase){"does not count toward the rate"};
}

Phrase failures_phrase(const Result *result)
{
    const Counts *counts = &result->counts;
    if (result->is_rate && !counts->failures)
        return phrase_format("%s of %s cases count toward the rate",
                             count_phrase(counts->events).text,
                             count_phrase(counts->cases - counts->discards).text);
    return phrase_format("%s of %s cases failed", count_phrase(counts->failures).text,
                         count_phrase(counts->cases).text);
}

Phrase subject_phrase(const Run *run)
{
    static const char *const kinds[][2] = {{"builtin", "the built-in core"},
                                           {"library", "a shared library"},
                                           {"process", "a process"},
                                           {"answers", "an answer file"}};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (text_equal(run->subject_kind, kinds[i][0]))
            return phrase_format("%s%s%s (%s)", run->subject_name, *run->subject_version ? " " : "",
                                 run->subject_version, kinds[i][1]);
    return (Phrase){"none (no solver was tested)"};
}

typedef struct CountedWord {
    int verdict;
    const char *word;
} CountedWord;

/* `counts` is by verdict, and `words` ends in {0}. */
static Phrase counts_phrase(const size_t *counts, const CountedWord *words, Phrase if_none)
{
    Phrase phrase = {""};
    for (; words->word; words++)
        if (counts[words->verdict])
            phrase = phrase_format("%s%s%zu %s", phrase.text, *phrase.text ? ", " : "",
                                   counts[words->verdict], words->word);
    return *phrase.text ? phrase : if_none;
}

Phrase verdicts_phrase(const ResultList *results)
{
    static const CountedWord words[] = {
        {VERDICT_FAIL, "failed"},   {VERDICT_INCONCLUSIVE, "inconclusive"},
        {VERDICT_WAIVED, "waived"}, {VERDICT_STAGED, "staged"},
        {VERDICT_PASS, "passed"},   {VERDICT_MEASURED, "measured"},
        {VERDICT_SKIP, "skipped"},  {0}};
    VerdictCounts counts = {0};
    verdict_counts_add(&counts, results);
    return counts_phrase(counts.of, words, (Phrase){"nothing was checked"});
}

Phrase bench_verdicts_phrase(const BenchList *list)
{
    static const CountedWord words[] = {{BENCH_FAIL, "failed"},   {BENCH_SLOWER, "slower"},
                                        {BENCH_UNSURE, "unsure"}, {BENCH_FASTER, "faster"},
                                        {BENCH_SAME, "same"},     {BENCH_TIMED, "timed"},
                                        {BENCH_SKIP, "skipped"},  {0}};
    return counts_phrase(bench_list_count(list).of, words, (Phrase){"none"});
}

Phrase time_phrase(double ns)
{
    static const char *const units[] = {"ns", "us", "ms", "s"};
    size_t unit = 0;
    for (; ns >= 999.5 && unit + 1 < COUNT_OF(units); unit++)
        ns /= 1000;
    return isnan(ns) ? (Phrase){"-"}
                     : phrase_format("%.*f %s", (ns < 99.95) + (ns < 9.995), ns, units[unit]);
}

Phrase ratio_phrase(const TimingComparison *comparison)
{
    if (isnan(comparison->low))
        return (Phrase){"-"};
    return phrase_format("%.3f (%.3f to %.3f)", comparison->ratio, comparison->low,
                         comparison->high);
}

const char *line_after(const char *line)
{
    line += strcspn(line, "\n");
    return line + (*line != '\0');
}

Phrase place_phrase(const Result *result)
{
    const Example *worst = result->body ? result_worst_example(result) : NULL;
    const char *line = worst ? explanation_after(&worst->explanation, PLACE_LABEL) : "";
    Phrase place = phrase_format("%.*s", (int)strcspn(line, "\n"), line);
    char *vertex = strstr(place.text, PLACE_VERTEX);
    if (vertex)
        *vertex = '\0';
    return place;
}

bool places_match(const Result *a, const Result *b)
{
    if (!text_equal(a->body, b->body))
        return false;
    Phrase place = place_phrase(a);
    return *place.text && text_equal(place.text, place_phrase(b).text) &&
           explanations_share_moment(&result_worst_example(a)->explanation,
                                     &result_worst_example(b)->explanation);
}

char *replay_line(const Example *example, const char *database)
{
    Text command = {0};
    text_addf(&command, "rigproof replay %" PRId64, example->id);
    if (!text_equal(database, DEFAULT_DATABASE)) {
        text_add(&command, " --db ");
        text_add_shell_word(&command, database);
    }
    return text_take(&command);
}

char *input_phrase(const cJSON *input, int most)
{
    bool is_long = cJSON_GetArraySize(input) > 8;
    Text text = {0};
    int zeros = 0, shown = 0;
    const cJSON *item;
    cJSON_ArrayForEach (item, input) {
        if (is_long && cJSON_IsNumber(item) && item->valuedouble == 0) {
            zeros++;
            continue;
        }
        if (shown++ >= most)
            continue;
        text_addf(&text, "%s%s = %s", text.length ? ", " : "", item->string,
                  cJSON_IsString(item) ? item->valuestring : number_exact(item->valuedouble).text);
    }
    if (shown > most)
        text_addf(&text, " and %d more", shown - most);
    else if (zeros)
        text_add(&text, text.length ? "; all else 0" : "all 0");
    if (!text.length)
        text_add(&text, "none");
    return text_take(&text);
}

char *result_line(const Result *result)
{
    Text text = {0};
    const Example *worst = result_worst_example(result);
    bool failed = result->verdict == VERDICT_FAIL || result->verdict == VERDICT_STAGED;
    const char *cause = result->reason ? result->reason : failed && worst ? worst->message : NULL;
    if (cause)
        text_add(&text, cause);
    if (!cause || result->verdict == VERDICT_MEASURED || (failed && result->worst > result->limit))
        text_addf(&text, "%smeasured %s", cause ? "; " : "",
                  against_limit_phrase(result->worst, result->limit, result->unit).text);
    if (result->counts.failures || result_is_high_rate(result))
        text_addf(&text, "; %s", failures_phrase(result).text);
    return text_take(&text);
}

char *benchmark_line(const BenchResult *result)
{
    Text text = {0};
    text_add(&text, bench_verdict_name(result->paired.verdict));
    if (bench_was_timed(result))
        text_addf(&text, ", %s", time_phrase(result->ns_per_op).text);
    if (!isnan(result->paired.low))
        text_addf(&text, ", a ratio of %s", ratio_phrase(&result->paired).text);
    if (result->reason)
        text_addf(&text, "; %s", result->reason);
    return text_take(&text);
}

ToldCases told_cases(const Result *result)
{
    const Example *worst = result_worst_example(result), *second = result_second_example(result);
    if (!worst)
        return (ToldCases){0};
    if (result->is_rate && !worst->failed)
        return (ToldCases){second ? 2 : 1, {worst, second}, {"Example", "Another example"}};
    if (second && !cJSON_Compare(second->input, worst->input, true))
        return (ToldCases){2, {second, worst}, {"Simplest", "Worst"}};
    return (ToldCases){1, {worst}, {second ? "Simplest and worst" : "Worst"}};
}

const char *finding_heading(const StoredFinding *finding)
{
    return finding->is_waived                      ? verdict_name(VERDICT_WAIVED)
           : text_equal(finding->severity, "note") ? NULL
           : finding->is_staged                    ? verdict_word(VERDICT_STAGED)
                                                   : finding->severity;
}

char *finding_facts(const StoredFinding *finding)
{
    Text text = {0};
    text_addf(&text, "Cause: %s.", finding->cause);
    const cJSON *bone;
    cJSON_ArrayForEach (bone, finding->bones)
        text_addf(&text, "%s %s%s", bone == finding->bones->child ? " Bones:" : "",
                  cJSON_IsString(bone) ? bone->valuestring : "", bone->next ? "," : ".");
    if (!isnan(finding->harm_cm))
        text_addf(&text, " Harm: %s.", measure_phrase(finding->harm_cm, "cm").text);
    if (finding->pose)
        text_addf(&text, " Pose: %s.", finding->pose);
    if (finding->clip)
        text_addf(&text, " Clip: %s, at %.4g s.", finding->clip, finding->time_s);
    return text_take(&text);
}

char *finding_line(const StoredFinding *finding)
{
    char *facts = finding_facts(finding);
    char *line =
        text_format("%s: %s. %s Fix: %s", finding->where, finding->message, facts, finding->fix);
    free(facts);
    return line;
}

#include "report/wording.h"

#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"

Phrase count_phrase(int64_t count)
{
    Phrase phrase;
    if (count < 1000)
        text_put(phrase.text, sizeof phrase.text, "%" PRId64, count);
    else
        text_put(phrase.text, sizeof phrase.text, "%s,%03" PRId64, count_phrase(count / 1000).text,
                 count % 1000);
    return phrase;
}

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
    Phrase phrase = {"-"};
    if (!isnan(value) && text_equal(unit, "share of cases"))
        text_put(phrase.text, sizeof phrase.text, "%.*g%% of cases", digits, 100 * value);
    else if (!isnan(value))
        text_put(phrase.text, sizeof phrase.text, "%.*g%s%s", digits, value, *unit ? " " : "",
                 value == 1 ? singular_of(unit) : unit);
    return phrase;
}

Phrase measure_phrase(double value, const char *unit)
{
    return digits_phrase(value, fabs(value) < 100 ? 3 : 5, unit);
}

Phrase limit_phrase(double limit, const char *unit)
{
    Phrase phrase = {"a measure, with no limit"};
    if (!isnan(limit))
        text_put(phrase.text, sizeof phrase.text, "at most %s", measure_phrase(limit, unit).text);
    return phrase;
}

Phrase against_limit_phrase(double value, double limit, const char *unit)
{
    int digits = 4;
    if (isnan(limit))
        return isnan(value) ? (Phrase){"no number"} : digits_phrase(value, digits, unit);
    while (digits < 17 && value != limit &&
           text_equal(digits_phrase(value, digits, "").text, digits_phrase(limit, digits, "").text))
        digits++;
    Phrase phrase;
    text_put(phrase.text, sizeof phrase.text, "%s against a limit of %s",
             isnan(value) ? "no number" : digits_phrase(value, digits, unit).text,
             digits_phrase(limit, digits, unit).text);
    return phrase;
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
    bool as_rate = result->is_rate && !counts->failures;
    Phrase phrase;
    text_put(phrase.text, sizeof phrase.text, "%s of %s cases %s",
             count_phrase(as_rate ? counts->events : counts->failures).text,
             count_phrase(counts->cases - (as_rate ? counts->discards : 0)).text,
             as_rate ? "count toward the rate" : "failed");
    return phrase;
}

Phrase subject_phrase(const Run *run)
{
    static const char *const kinds[][2] = {{"builtin", "the built-in core"},
                                           {"library", "a shared library"},
                                           {"process", "a process"},
                                           {"answers", "an answer file"}};
    Phrase phrase = {"none (no solver was tested)"};
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (text_equal(run->subject_kind, kinds[i][0]))
            text_put(phrase.text, sizeof phrase.text, "%s%s%s (%s)", run->subject_name,
                     *run->subject_version ? " " : "", run->subject_version, kinds[i][1]);
    return phrase;
}

Phrase verdicts_phrase(const ResultList *results)
{
    static const struct {
        Verdict verdict;
        const char *word;
    } order[] = {{VERDICT_FAIL, "failed"},       {VERDICT_INCONCLUSIVE, "inconclusive"},
                 {VERDICT_WAIVED, "waived"},     {VERDICT_PASS, "passed"},
                 {VERDICT_MEASURED, "measured"}, {VERDICT_SKIP, "skipped"}};
    Phrase phrase = {"nothing was checked"};
    size_t length = 0;
    for (size_t i = 0; i < COUNT_OF(order); i++) {
        size_t count = 0;
        for (size_t j = 0; j < results->count; j++)
            count += results->results[j].verdict == order[i].verdict;
        if (!count)
            continue;
        text_put(phrase.text + length, sizeof phrase.text - length, "%s%zu %s", length ? ", " : "",
                 count, order[i].word);
        length = strlen(phrase.text);
    }
    return phrase;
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

int failure_examples(const Result *result, const Example *examples[2], const char *headings[2])
{
    const Example *worst = result_worst_example(result);
    const Example *simplest = result_second_example(result);
    if (!worst)
        return 0;
    if (result->is_rate && !worst->failed) {
        examples[0] = worst;
        examples[1] = simplest;
        headings[0] = "Example";
        headings[1] = "Another example";
        return simplest ? 2 : 1;
    }
    bool same = simplest && cJSON_Compare(simplest->input, worst->input, true);
    int count = 0;
    if (simplest && !same) {
        examples[count] = simplest;
        headings[count++] = "Simplest";
    }
    examples[count] = worst;
    headings[count++] = same ? "Simplest and worst" : "Worst";
    return count;
}

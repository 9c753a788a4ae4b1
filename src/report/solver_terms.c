#include "report/solver_terms.h"

#include "base/memory.h"
#include "report/wording.h"
#include "suites/arm/suite.h"

const char *const miss_units[MISS_UNIT_COUNT] = {"cm", "deg"};

const Result *worst_miss(const ResultList *results, const char *unit)
{
    const Result *worst = NULL;
    FOR_EACH (const Result, result, results->results, results->count) {
        if (result->body || result->verdict == VERDICT_SKIP || !arm_property_is_miss(result->name))
            continue;
        if (result->verdict != VERDICT_PASS)
            return NULL;
        if (text_equal(result->unit, unit) && (!worst || result->worst > worst->worst))
            worst = result;
    }
    return worst;
}

/* Begins a clause. */
static Text *clause(Text *line)
{
    text_add(line, line->length ? "; " : "Declares: ");
    return line;
}

static void add_accuracy(Text *line, const cJSON *accuracy)
{
    const cJSON *item;
    cJSON_ArrayForEach (item, accuracy) {
        bool is_first = item == accuracy->child;
        text_addf(is_first ? clause(line) : line, "%s %g %s", is_first ? "accuracy" : " and",
                  item->valuedouble, item->string);
    }
}

static void add_takes(Text *line, const cJSON *takes)
{
    const cJSON *item;
    cJSON_ArrayForEach (item, takes) {
        bool is_first = item == takes->child;
        text_addf(is_first ? clause(line) : line, "%s %s", is_first ? "takes" : ",",
                  cJSON_IsString(item) ? item->valuestring : "");
    }
}

char *declared_line(const Run *run)
{
    static const char *const words[] = {"curve", "axes"};
    const cJSON *declared = run_declared(run), *parameters = json_get(declared, "parameters");
    if (text_equal(run->subject_kind, "builtin"))
        return NULL;
    Text line = {0};
    if (cJSON_IsTrue(json_get(declared, "strict")))
        text_add(clause(&line), "strict");
    add_accuracy(&line, json_get(declared, "accuracy"));
    if (json_get(declared, "soft_from"))
        text_addf(clause(&line), "soft from %g of full reach",
                  json_number_or(declared, "soft_from", 1));
    for (size_t i = 0; i < COUNT_OF(words); i++)
        if (json_get(declared, words[i]))
            text_addf(clause(&line), "%s %s", words[i], json_string_or(declared, words[i], ""));
    add_takes(&line, json_get(declared, "takes"));
    if (parameters) {
        text_add(clause(&line), "parameters ");
        json_add_text(&line, parameters, JSON_COMPACT);
    }
    return line.length ? text_take(&line) : NULL;
}

char *miss_line(const Report *report)
{
    if (text_equal(report->run.subject_kind, "builtin"))
        return NULL;
    Text line = {0};
    for (int i = 0; i < MISS_UNIT_COUNT; i++) {
        const Result *worst = worst_miss(&report->results, miss_units[i]);
        if (worst)
            text_addf(&line, "%s%s of %s allowed", line.length ? ", and " : "Worst miss: ",
                      measure_phrase(worst->worst, worst->unit).text,
                      measure_phrase(worst->limit, worst->unit).text);
    }
    return line.length ? text_take(&line) : NULL;
}

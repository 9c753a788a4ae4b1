#include <inttypes.h>
#include <math.h>

#include "base/memory.h"
#include "harness/case.h"
#include "skin/checks/shared_properties.h"
#include "store/named_cases.h"
#include "store/peaks.h"
#include "store/results.h"
#include "store/sql.h"

Verdict stored_verdict(const char *property, const char *name, double limit, int64_t cases)
{
    Verdict verdict = verdict_from_name(name);
    if (verdict == VERDICT_WAIVED && text_equal(property, STAGED_PROPERTY))
        return VERDICT_STAGED;
    return verdict == VERDICT_SKIP && isnan(limit) && cases ? VERDICT_MEASURED : verdict;
}

static void load_attachments(Store *store, Example *example, bool with_bytes)
{
    Query query = sql_query(
        store,
        "SELECT is_plot, name, caption, (SELECT content FROM blobs WHERE id = blob_id AND ?) "
        "FROM attachments WHERE example_id = ? ORDER BY rowid",
        "ni", with_bytes, example->id);
    Explanation *explanation = &example->explanation;
    while (sql_next(&query)) {
        Attachment *attachment = APPEND(explanation->attachments, explanation->attachment_count);
        attachment->kind = sql_integer(&query) ? ATTACHMENT_PLOT : ATTACHMENT_FILE;
        sql_read(&query, "ssb", &attachment->name, &attachment->caption, &attachment->bytes);
    }
}

static void load_examples(Store *store, Result *result, ResultDetail detail)
{
    /* Only named cases have more than the worst, a remembered one and the simplest, which may also
     * be among the worst. */
    enum { MOST_OUTLINED = WORST_KEPT + 3 };
    Query query = sql_query(store,
                            "SELECT id, role, number, value, failed, flaky, message, input, "
                            "explanation FROM examples WHERE result_id = ? ORDER BY id LIMIT ?",
                            "in", result->id, detail == DETAIL_OUTLINE ? MOST_OUTLINED : -1);
    while (sql_next(&query)) {
        Example *example = APPEND(result->examples, result->example_count);
        const char *role;
        sql_read(&query, "itidffsjb", &example->id, &role, &example->number, &example->value,
                 &example->failed, &example->flaky, &example->message, &example->input,
                 &example->explanation.lines);
        for (ExampleRole known = ROLE_WORST; known <= ROLE_REMEMBERED; known++)
            if (text_equal(role, example_role_name(known)))
                example->role = known;
        if (detail == DETAIL_OUTLINE || detail == DETAIL_ALL)
            load_attachments(store, example, detail == DETAIL_ALL);
    }
}

static void drop_untold_inputs(Result *result)
{
    const Example *worst = result_worst_example(result), *second = result_second_example(result);
    bool is_sound = result->verdict == VERDICT_PASS || result->verdict == VERDICT_MEASURED;
    FOR_EACH (Example, one, result->examples, result->example_count) {
        if (is_sound || (one != worst && one != second)) {
            cJSON_Delete(one->input);
            one->input = NULL;
        }
    }
}

/* NaN for a null or an absent item. */
static double row_number(const cJSON *row, int index)
{
    return cJSON_GetNumberValue(cJSON_GetArrayItem(row, index));
}

static int64_t row_count(const cJSON *row, int index)
{
    double number = row_number(row, index);
    return number >= 0 && number < 0x1p53 ? (int64_t)number : 0;
}

static Histogram *read_histogram(Query *query)
{
    Histogram *histogram = NEW(Histogram, 1);
    cJSON *bins = cJSON_Parse(sql_text(query));
    const cJSON *row;
    cJSON_ArrayForEach (row, bins)
        if (!isnan(row_number(row, 0)))
            histogram->counts[histogram_bin(row_number(row, 0))] = row_count(row, 1);
    cJSON_Delete(bins);
    return histogram;
}

static void load_share(Store *store, Result *result)
{
    Query query =
        sql_query(store, "SELECT budget, warning_at, given_up FROM shares WHERE result_id = ?", "i",
                  result->id);
    if (!sql_next(&query))
        return;
    Share *share = result->share = NEW(Share, 1);
    sql_read(&query, "iif", &share->budget, &share->warning_at, &share->given_up);
    sql_end(&query);
    query = sql_query(store,
                      "SELECT end_case, cases, failures, discards, warnings, events, breaks, "
                      "hung, content FROM waves JOIN blobs ON blobs.id = histogram "
                      "WHERE result_id = ? ORDER BY end_case",
                      "i", result->id);
    while (sql_next(&query)) {
        Wave *wave = APPEND(share->waves, share->wave_count);
        Counts *counts = &wave->counts;
        sql_read(&query, "iiiiiiif", &wave->end, &counts->cases, &counts->failures,
                 &counts->discards, &counts->warnings, &counts->events, &wave->breaks, &wave->hung);
        wave->histogram = read_histogram(&query);
    }
}

static void read_samples(Query *query, Result *result)
{
    cJSON *samples = cJSON_Parse(sql_text(query));
    const cJSON *row;
    cJSON_ArrayForEach (row, samples)
        *APPEND(result->samples, result->sample_count) =
            (SampledCase){row_count(row, 0),
                          row_number(row, 1),
                          {row_number(row, 2), row_number(row, 3), row_number(row, 4)}};
    cJSON_Delete(samples);
}

static void load_distribution(Store *store, Result *result, bool with_samples)
{
    Query query = sql_query(store,
                            "SELECT (SELECT content FROM blobs WHERE id = histogram), (SELECT "
                            "content FROM blobs WHERE id = sample AND ?) FROM distributions "
                            "WHERE result_id = ?",
                            "ni", with_samples, result->id);
    while (sql_next(&query)) {
        result->histogram = read_histogram(&query);
        read_samples(&query, result);
    }
    if (!result->histogram)
        result->histogram = NEW(Histogram, 1);
}

void store_load_symptoms(Store *store, Result *result)
{
    Query query = sql_query(
        store, "SELECT content FROM symptoms JOIN blobs ON blobs.id = lines WHERE result_id = ?",
        "i", result->id);
    while (sql_next(&query))
        sql_read(&query, "b", &result->symptoms);
}

static void load_detail(Store *store, Result *result, ResultDetail detail)
{
    load_examples(store, result, detail);
    if (detail == DETAIL_OUTLINE)
        drop_untold_inputs(result);
    else
        load_distribution(store, result, detail >= DETAIL_CASES);
    if (detail == DETAIL_ALL) {
        store_load_symptoms(store, result);
        load_share(store, result);
    }
    if (detail >= DETAIL_CASES) {
        store_load_named_cases(store, result);
        store_load_peaks(store, result);
    }
}

bool store_load_detail(Store *store, Result *result, ResultDetail detail, Error *error)
{
    if (!result->histogram)
        load_detail(store, result, detail);
    return sql_check(store, error);
}

#define SELECT_RESULTS                                                                             \
    "SELECT id, name, body, claim, unit, plot, limit_value, is_rate, verdict, reason, warning, "   \
    "worst, cases, failures, discards, warnings, events, remembered, remembered_failures "         \
    "FROM results "

static bool load(Query query, ResultDetail detail, ResultList *results, Error *error)
{
    while (sql_next(&query)) {
        Result *result = APPEND(results->results, results->count);
        Counts *counts = &result->counts;
        const char *verdict;
        sql_read(&query, "isssssdftssd", &result->id, &result->name, &result->body, &result->claim,
                 &result->unit, &result->plot, &result->limit, &result->is_rate, &verdict,
                 &result->reason, &result->warning, &result->worst);
        sql_read(&query, "iiiiiii", &counts->cases, &counts->failures, &counts->discards,
                 &counts->warnings, &counts->events, &counts->remembered,
                 &counts->remembered_failures);
        result->verdict = stored_verdict(result->name, verdict, result->limit, counts->cases);
        if (detail != DETAIL_SUMMARY)
            load_detail(query.store, result, detail);
    }
    return sql_check(query.store, error);
}

bool store_load_results(Store *store, int64_t run_id, ResultDetail detail, ResultList *results,
                        Error *error)
{
    return load(sql_query(store, SELECT_RESULTS "WHERE run_id = ? ORDER BY id", "i", run_id),
                detail, results, error);
}

bool store_load_result(Store *store, int64_t id, ResultList *results, Error *error)
{
    return load(sql_query(store, SELECT_RESULTS "WHERE id = ?", "i", id), DETAIL_ALL, results,
                error);
}

bool store_load_example(Store *store, int64_t id, int64_t *run_id, ResultList *results,
                        Error *error)
{
    int64_t result_id = sql_value(store, "SELECT result_id FROM examples WHERE id = ?", "i", id);
    *run_id = sql_value(store, "SELECT run_id FROM results WHERE id = ?", "i", result_id);
    if (!load(sql_query(store, SELECT_RESULTS "WHERE id = ?", "i", result_id), DETAIL_MEASURES,
              results, error))
        return false;
    return results->count > 0 ||
           error_set(error,
                     "%s: has no failure %" PRId64 "; give --db if it is in another database",
                     store->path, id);
}

cJSON *store_remembered(Store *store, const char *name, const char *body, Error *error)
{
    cJSON *inputs = cJSON_CreateArray();
    Query query = sql_query(store,
                            "SELECT input FROM remembered WHERE name = ? AND body = ? "
                            "ORDER BY last_run DESC, rowid DESC",
                            "ss", name, body ? body : "");
    while (sql_next(&query))
        cJSON_AddItemToArray(inputs, cJSON_Parse(sql_text(&query)));
    if (sql_check(store, error))
        return inputs;
    cJSON_Delete(inputs);
    return NULL;
}

bool store_load_blob(Store *store, int64_t id, Text *bytes, Error *error)
{
    Query query = sql_query(store, "SELECT content FROM blobs WHERE id = ?", "i", id);
    while (sql_next(&query))
        sql_read(&query, "b", bytes);
    return sql_check(store, error);
}

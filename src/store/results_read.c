#include <inttypes.h>
#include <math.h>

#include "base/memory.h"
#include "store/results.h"
#include "store/sql.h"

#define SELECT_RESULTS                                                                             \
    "SELECT id, name, body, claim, unit, plot, limit_value, is_rate, verdict, reason, warning, "   \
    "cases, failures, discards, warnings, events, remembered, remembered_failures, worst "         \
    "FROM results "

Verdict stored_verdict(Verdict verdict, double limit, int64_t cases)
{
    return verdict == VERDICT_SKIP && isnan(limit) && cases ? VERDICT_MEASURED : verdict;
}

static void read_summary(Query *query, Result *result)
{
    result->id = sql_integer(query);
    result->name = sql_text_copy(query);
    result->body = sql_text_copy(query);
    result->claim = sql_text_copy(query);
    result->unit = sql_text_copy(query);
    result->plot = sql_text_copy(query);
    result->limit = sql_number(query);
    result->is_rate = sql_integer(query);
    result->verdict = verdict_from_name(sql_text(query));
    result->reason = sql_text_copy(query);
    result->warning = sql_text_copy(query);
    Counts *counts = &result->counts;
    int64_t *fields[] = {
        &counts->cases,  &counts->failures,   &counts->discards,           &counts->warnings,
        &counts->events, &counts->remembered, &counts->remembered_failures};
    for (size_t i = 0; i < COUNT_OF(fields); i++)
        *fields[i] = sql_integer(query);
    result->worst = sql_number(query);
    result->verdict = stored_verdict(result->verdict, result->limit, counts->cases);
}

static void load_attachments(Store *store, Example *example)
{
    Query query = sql_query(store,
                            "SELECT is_plot, name, caption, content FROM attachments JOIN blobs ON "
                            "blobs.id = blob_id WHERE example_id = ? ORDER BY attachments.rowid",
                            "i", example->id);
    Explanation *explanation = &example->explanation;
    while (sql_next(&query)) {
        Attachment *attachment = APPEND(explanation->attachments, explanation->attachment_count);
        attachment->kind = sql_integer(&query) ? ATTACHMENT_PLOT : ATTACHMENT_FILE;
        attachment->name = sql_text_copy(&query);
        attachment->caption = sql_text_copy(&query);
        sql_bytes(&query, &attachment->bytes);
    }
}

static void load_examples(Store *store, Result *result, ResultDetail detail)
{
    Query query = sql_query(store,
                            "SELECT id, role, number, value, failed, flaky, message, input, "
                            "explanation FROM examples WHERE result_id = ? ORDER BY id",
                            "i", result->id);
    while (sql_next(&query)) {
        Example *example = APPEND(result->examples, result->example_count);
        example->id = sql_integer(&query);
        const char *role = sql_text(&query);
        for (ExampleRole known = ROLE_WORST; known <= ROLE_REMEMBERED; known++)
            if (text_equal(role, example_role_name(known)))
                example->role = known;
        example->number = sql_integer(&query);
        example->value = sql_number(&query);
        example->failed = sql_integer(&query);
        example->flaky = sql_integer(&query);
        example->message = sql_text_copy(&query);
        example->input = sql_json(&query);
        sql_bytes(&query, &example->explanation.lines);
        if (detail == DETAIL_ALL)
            load_attachments(store, example);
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

static void read_histogram(Query *query, Histogram *histogram)
{
    cJSON *bins = sql_json(query);
    const cJSON *row;
    cJSON_ArrayForEach (row, bins)
        if (!isnan(row_number(row, 0)))
            histogram->counts[histogram_bin(row_number(row, 0))] = row_count(row, 1);
    cJSON_Delete(bins);
}

static void load_waves(Store *store, int64_t result_id, Share *share)
{
    Query query = sql_query(store,
                            "SELECT end_case, cases, failures, discards, warnings, events, breaks, "
                            "hung, content FROM waves JOIN blobs ON blobs.id = histogram "
                            "WHERE result_id = ? ORDER BY end_case",
                            "i", result_id);
    while (sql_next(&query)) {
        Wave *wave = APPEND(share->waves, share->wave_count);
        Counts *counts = &wave->counts;
        int64_t *fields[] = {&wave->end,        &counts->cases,    &counts->failures,
                             &counts->discards, &counts->warnings, &counts->events,
                             &wave->breaks};
        for (size_t i = 0; i < COUNT_OF(fields); i++)
            *fields[i] = sql_integer(&query);
        wave->hung = sql_integer(&query);
        wave->histogram = NEW(Histogram, 1);
        read_histogram(&query, wave->histogram);
    }
}

static void load_share(Store *store, Result *result)
{
    Query query =
        sql_query(store, "SELECT budget, warning_at, given_up FROM shares WHERE result_id = ?", "i",
                  result->id);
    if (!sql_next(&query))
        return;
    Share *share = result->share = NEW(Share, 1);
    share->budget = sql_integer(&query);
    share->warning_at = sql_integer(&query);
    share->given_up = sql_integer(&query);
    sql_end(&query);
    load_waves(store, result->id, share);
}

static void load_distribution(Store *store, Result *result)
{
    result->histogram = NEW(Histogram, 1);
    Query query = sql_query(store,
                            "SELECT (SELECT content FROM blobs WHERE id = histogram), (SELECT "
                            "content FROM blobs WHERE id = sample) FROM distributions "
                            "WHERE result_id = ?",
                            "i", result->id);
    while (sql_next(&query)) {
        read_histogram(&query, result->histogram);
        cJSON *samples = sql_json(&query);
        const cJSON *row;
        cJSON_ArrayForEach (row, samples)
            *APPEND(result->samples, result->sample_count) =
                (SampledCase){row_count(row, 0),
                              row_number(row, 1),
                              {row_number(row, 2), row_number(row, 3), row_number(row, 4)}};
        cJSON_Delete(samples);
    }
}

static bool load(Query query, ResultDetail detail, ResultList *results, Error *error)
{
    while (sql_next(&query)) {
        Result *result = APPEND(results->results, results->count);
        read_summary(&query, result);
        if (detail >= DETAIL_EXAMPLES)
            load_examples(query.store, result, detail);
        if (detail == DETAIL_ALL) {
            load_distribution(query.store, result);
            load_share(query.store, result);
        }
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
    if (!load(sql_query(store, SELECT_RESULTS "WHERE id = ?", "i", result_id), DETAIL_EXAMPLES,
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
        cJSON_AddItemToArray(inputs, sql_json(&query));
    if (sql_check(store, error))
        return inputs;
    cJSON_Delete(inputs);
    return NULL;
}

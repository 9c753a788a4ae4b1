#include <assert.h>
#include <math.h>
#include <stdlib.h>

#include "os/file.h"
#include "store/named_cases.h"
#include "store/peaks.h"
#include "store/results.h"
#include "store/sql.h"

/* Each is tried in every later run, so only the latest are kept. */
enum { REMEMBERED_FOR_A_PROPERTY = 16 };

int64_t store_insert_blob(Store *store, const Text *bytes)
{
    int64_t hash = (int64_t)content_hash(bytes->data, bytes->length);
    int64_t id =
        sql_value(store, "SELECT id FROM blobs WHERE hash = ? AND content = ?", "ib", hash, bytes);
    return id ? id
              : sql_run(store, "INSERT INTO blobs (hash, content) VALUES (?, ?)", "ib", hash,
                        bytes);
}

static int64_t insert_histogram(Store *store, const Histogram *histogram)
{
    cJSON *rows = cJSON_CreateArray();
    for (int bin = 0; bin < HISTOGRAM_BINS; bin++) {
        if (!histogram->counts[bin])
            continue;
        double row[] = {histogram_bin_value(bin), (double)histogram->counts[bin]};
        cJSON_AddItemToArray(rows, cJSON_CreateDoubleArray(row, 2));
    }
    Text text = {0};
    json_add_text(&text, rows, JSON_COMPACT);
    cJSON_Delete(rows);
    int64_t id = store_insert_blob(store, &text);
    text_free(&text);
    return id;
}

static int64_t insert_samples(Store *store, const Result *result)
{
    Text rows = {0};
    text_add(&rows, "[");
    for (size_t i = 0; i < result->sample_count; i++) {
        const SampledCase *sample = &result->samples[i];
        const double numbers[] = {sample->value, sample->at[0], sample->at[1], sample->at[2]};
        text_addf(&rows, "%s[%lld", i ? "," : "", (long long)sample->number);
        /* Six digits are plenty for a plot, and a third of the size. */
        for (int j = 0; j < (isnan(sample->at[0]) ? 1 : 4); j++)
            text_addf(&rows, isfinite(numbers[j]) ? ",%.6g" : ",null", numbers[j]);
        text_add(&rows, "]");
    }
    text_add(&rows, "]");
    int64_t id = store_insert_blob(store, &rows);
    text_free(&rows);
    return id;
}

void store_remember(Store *store, int64_t run_id, const char *name, const char *body,
                    const char *input)
{
    body = body ? body : "";
    sql_run(store, "INSERT OR REPLACE INTO remembered VALUES (?, ?, ?, ?)", "sssi", name, body,
            input, run_id);
    sql_run(store,
            "DELETE FROM remembered WHERE rowid IN (SELECT rowid FROM remembered WHERE name = ? "
            "AND body = ? ORDER BY last_run DESC, rowid DESC LIMIT -1 OFFSET ?)",
            "ssn", name, body, REMEMBERED_FOR_A_PROPERTY);
}

static void insert_example(Store *store, int64_t run_id, const Result *result, Example *example)
{
    char *input = json_print(example->input, JSON_COMPACT);
    const Explanation *explanation = &example->explanation;
    example->id = sql_run(store, "INSERT INTO examples VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                          "isidnnsss", result->id, example_role_name(example->role),
                          example->number, example->value, example->failed, example->flaky,
                          example->message, input, text_string(&explanation->lines));
    for (size_t i = 0; i < explanation->attachment_count; i++) {
        const Attachment *attachment = &explanation->attachments[i];
        sql_run(store, "INSERT INTO attachments VALUES (?, ?, ?, ?, ?)", "inssi", example->id,
                attachment->kind == ATTACHMENT_PLOT, attachment->name, attachment->caption,
                store_insert_blob(store, &attachment->bytes));
    }
    if (example->failed && example == result_example(result, example->role))
        store_remember(store, run_id, result->name, result->body, input);
    free(input);
}

static void insert_share(Store *store, int64_t result_id, const Share *share)
{
    sql_run(store, "INSERT INTO shares VALUES (?, ?, ?, ?)", "iiin", result_id, share->budget,
            share->warning_at, share->given_up);
    for (size_t i = 0; i < share->wave_count; i++) {
        const Wave *wave = &share->waves[i];
        const Counts *counts = &wave->counts;
        sql_run(store, "INSERT INTO waves VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)", "iiiiiiiini",
                result_id, wave->end, counts->cases, counts->failures, counts->discards,
                counts->warnings, counts->events, wave->breaks, wave->hung,
                insert_histogram(store, wave->histogram));
    }
}

void store_insert_result(Store *store, int64_t run_id, Result *result)
{
    const Counts *counts = &result->counts;
    const Histogram *histogram = result->histogram;
    assert(histogram);
    result->id = sql_run(
        store,
        "INSERT INTO results VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, "
        "?, ?, ?, ?)",
        "isssssdnsssiiiiiiidddd", run_id, result->name, result->body, result->claim, result->unit,
        result->plot, result->limit, result->is_rate, verdict_name(result->verdict), result->reason,
        result->warning, counts->cases, counts->failures, counts->discards, counts->warnings,
        counts->events, counts->remembered, counts->remembered_failures, result->worst,
        histogram_quantile(histogram, 0.5), histogram_quantile(histogram, 0.9),
        histogram_quantile(histogram, 0.99));
    int64_t histogram_id = insert_histogram(store, histogram);
    int64_t sample_id = insert_samples(store, result);
    sql_run(store, "INSERT INTO distributions VALUES (?, ?, ?)", "iii", result->id, histogram_id,
            sample_id);
    for (size_t i = 0; i < result->example_count; i++)
        insert_example(store, run_id, result, &result->examples[i]);
    if (result->symptoms.length)
        sql_run(store, "INSERT INTO symptoms VALUES (?, ?)", "ii", result->id,
                store_insert_blob(store, &result->symptoms));
    store_insert_named_cases(store, result);
    store_insert_peaks(store, result);
    if (result->share)
        insert_share(store, result->id, result->share);
}

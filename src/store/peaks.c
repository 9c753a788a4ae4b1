#include "store/peaks.h"

#include <inttypes.h>
#include <math.h>

#include "base/memory.h"
#include "store/results.h"
#include "store/sql.h"

static int64_t insert_rows(Store *store, const Peaks *peaks)
{
    Text rows = {0};
    text_add(&rows, "[");
    FOR_EACH (const Peak, peak, peaks->items, peaks->count)
        text_addf(&rows, "%s[%" PRId64 ",%s]", peak == peaks->items ? "" : ",", peak->number,
                  isfinite(peak->value) ? number_exact(peak->value).text : "null");
    text_add(&rows, "]");
    int64_t id = store_insert_blob(store, &rows);
    text_free(&rows);
    return id;
}

void store_insert_peaks(Store *store, const Result *result)
{
    const CasePeaks *peaks = &result->peaks;
    int64_t own = insert_rows(store, &peaks->own),
            reference = insert_rows(store, &peaks->reference);
    sql_run(store, "INSERT INTO peaks VALUES (?, ?, ?, ?, ?, ?, ?)", "iniiiid", result->id,
            peaks->is_fixed, own, reference, peaks->reference_cases, (int64_t)peaks->revisited,
            peaks->revisited_value);
}

static void read_rows(Query *query, Peaks *peaks)
{
    cJSON *rows;
    sql_read(query, "j", &rows);
    const cJSON *row;
    cJSON_ArrayForEach (row, rows) {
        double number = cJSON_GetNumberValue(cJSON_GetArrayItem(row, 0));
        if (number >= 0 && number < 0x1p53)
            peaks_offer(peaks, (int64_t)number, cJSON_GetNumberValue(cJSON_GetArrayItem(row, 1)));
    }
    cJSON_Delete(rows);
}

void store_load_peaks(Store *store, Result *result)
{
    Query query = sql_query(store,
                            "SELECT is_fixed, reference_cases, revisited, revisited_value, (SELECT "
                            "content FROM blobs WHERE id = own), (SELECT content FROM blobs WHERE "
                            "id = reference) FROM peaks WHERE result_id = ?",
                            "i", result->id);
    CasePeaks *peaks = &result->peaks;
    while (sql_next(&query)) {
        int64_t revisited;
        sql_read(&query, "fiid", &peaks->is_fixed, &peaks->reference_cases, &revisited,
                 &peaks->revisited_value);
        peaks->revisited = (uint64_t)revisited;
        read_rows(&query, &peaks->own);
        read_rows(&query, &peaks->reference);
    }
}

cJSON *store_worst_input(Store *store, int64_t run_id, const char *name, const char *body)
{
    cJSON *input = NULL;
    Query query = sql_query(store,
                            "SELECT input FROM examples JOIN results ON results.id = result_id "
                            "WHERE name = ? AND body IS ? AND run_id = ? AND NOT failed "
                            "ORDER BY examples.id LIMIT 1",
                            "ssi", name, body, run_id);
    while (sql_next(&query))
        sql_read(&query, "j", &input);
    return input;
}

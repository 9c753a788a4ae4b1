#include "store/records.h"

#include "base/memory.h"
#include "store/results.h"
#include "store/sql.h"

bool store_add_records(Store *store, int64_t run_id, const RecordList *list, Error *error)
{
    if (!list->count)
        return true;
    sql_begin(store);
    FOR_EACH (const StoredRecord, record, list->items, list->count)
        sql_run(store, "INSERT INTO records VALUES (?, ?, ?, ?)", "isdi", run_id, record->body,
                record->body ? record->size : NAN, store_insert_blob(store, &record->bytes));
    return sql_commit(store, error);
}

bool store_list_records(Store *store, int64_t run_id, RecordList *list, Error *error)
{
    Query query =
        sql_query(store, "SELECT body, size, content FROM records WHERE run_id = ? ORDER BY rowid",
                  "i", run_id);
    while (sql_next(&query)) {
        StoredRecord *record = APPEND(list->items, list->count);
        sql_read(&query, "sdi", &record->body, &record->size, &record->blob_id);
    }
    return sql_check(store, error);
}

bool store_load_record(Store *store, StoredRecord *record, Error *error)
{
    return store_load_blob(store, record->blob_id, &record->bytes, error);
}

double store_body_size(Store *store, int64_t run_id, const char *body)
{
    double size = NAN;
    Query query = sql_query(store, "SELECT size FROM records WHERE run_id = ? AND body = ?", "is",
                            run_id, body);
    while (sql_next(&query))
        sql_read(&query, "d", &size);
    return size;
}

void record_list_free(RecordList *list)
{
    FOR_EACH (StoredRecord, record, list->items, list->count) {
        free(record->body);
        text_free(&record->bytes);
    }
    free(list->items);
    *list = (RecordList){0};
}

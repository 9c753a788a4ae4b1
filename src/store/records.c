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
        sql_run(store, "INSERT INTO records VALUES (?, ?, ?)", "isi", run_id, record->body,
                store_insert_blob(store, &record->bytes));
    return sql_commit(store, error);
}

bool store_list_records(Store *store, int64_t run_id, RecordList *list, Error *error)
{
    Query query = sql_query(
        store, "SELECT body, content FROM records WHERE run_id = ? ORDER BY rowid", "i", run_id);
    while (sql_next(&query)) {
        StoredRecord *record = APPEND(list->items, list->count);
        sql_read(&query, "si", &record->body, &record->blob_id);
    }
    return sql_check(store, error);
}

bool store_load_record(Store *store, StoredRecord *record, Error *error)
{
    Query query = sql_query(store, "SELECT content FROM blobs WHERE id = ?", "i", record->blob_id);
    while (sql_next(&query))
        sql_read(&query, "b", &record->bytes);
    return sql_check(store, error);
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

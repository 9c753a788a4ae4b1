#include "store/spool.h"

#include "base/memory.h"
#include "store/findings.h"
#include "store/results.h"
#include "store/sql.h"

/* SQLite removes a database without a name however the process ends. */
static Store *open_waiting(Store *like)
{
    Store *waiting = NEW(Store, 1);
    *waiting = (Store){.path = text_copy("the temporary file of results")};
    if (sqlite3_open("", &waiting->db) != SQLITE_OK)
        sql_fail(waiting);
    sql_script(waiting, "PRAGMA foreign_keys = OFF");
    Query query = sql_query(like,
                            "SELECT sql FROM sqlite_master WHERE type IN ('table', 'index') AND "
                            "name NOT GLOB 'sqlite_*' ORDER BY type DESC",
                            "");
    while (sql_next(&query))
        sql_script(waiting, sql_text(&query));
    return waiting;
}

bool spool_add(Spool *spool, ResultList *results, Error *error)
{
    if (!spool->waiting)
        spool->waiting = open_waiting(spool->store);
    sql_begin(spool->waiting);
    for (size_t i = 0; i < results->count; i++)
        store_insert_result(spool->waiting, 0, &results->results[i]);
    spool->count += (int64_t)results->count;
    return sql_commit(spool->waiting, error) && sql_check(spool->store, error);
}

static void insert_results(Store *store, const Run *run, ResultList *results)
{
    for (size_t i = 0; i < results->count; i++)
        store_insert_result(store, run->id, &results->results[i]);
}

bool spool_finish_run(Spool *spool, Run *run, ResultList *last, Error *error)
{
    Store *store = spool->store;
    sql_begin(store);
    for (int64_t id = 1; id <= spool->count && !store->failed; id++) {
        ResultList one = {0};
        store->failed = !store_load_result(spool->waiting, id, &one, &store->error);
        insert_results(store, run, &one);
        result_list_free(&one);
    }
    insert_results(store, run, last);
    store_insert_findings(store, run->id);
    const char *verdict = verdict_name(run->verdict);
    sql_run(store, "UPDATE runs SET verdict = ?, shard_verdict = ?, duration_s = ? WHERE id = ?",
            "ssdi", run->shards ? NULL : verdict, run->shards ? verdict : NULL, run->duration_s,
            run->id);
    bool stored = sql_commit(store, error);
    run->finished = stored && !run->shards;
    run->shard_done = stored && run->shards;
    return stored;
}

void spool_free(Spool *spool)
{
    store_close(spool->waiting);
}

#include "store/prune.h"

#include "base/memory.h"
#include "store/lock.h"
#include "store/sql.h"

void store_drop_unused_blobs(Store *store)
{
    Text sql = {0};
    text_add(&sql, "DELETE FROM blobs WHERE 1");
    Query query =
        sql_query(store,
                  "SELECT name, \"from\" FROM sqlite_master, pragma_foreign_key_list(name) "
                  "WHERE type = 'table' AND \"table\" = 'blobs'",
                  "");
    while (sql_next(&query)) {
        const char *table = sql_text(&query);
        text_addf(&sql, " AND NOT EXISTS (SELECT 1 FROM \"%s\" WHERE \"%s\" = blobs.id)", table,
                  sql_text(&query));
    }
    sql_script(store, sql.data);
    text_free(&sql);
}

static void choose_runs(Store *store, const PruneOptions *options, Pruned *pruned)
{
    Query query = sql_query(
        store,
        "SELECT id, CASE WHEN verdict NOT NULL THEN "
        "row_number() OVER (PARTITION BY verdict IS NULL, kind ORDER BY recency DESC, id DESC) <= "
        "?1 "
        "OR (label NOT NULL AND row_number() OVER "
        "(PARTITION BY verdict IS NULL, kind, label ORDER BY recency DESC, id DESC) <= ?2) "
        "ELSE shard_verdict NOT NULL AND NOT ?3 AND uid NOT IN (SELECT uid FROM merged_shards) END "
        "FROM runs ORDER BY id",
        "iin", options->newest, options->each_label, options->drop_shards);
    while (sql_next(&query)) {
        int64_t id = sql_integer(&query);
        bool wanted = sql_integer(&query);
        for (size_t i = 0; i < options->baseline_count; i++)
            wanted |= options->baselines[i] == id;
        bool claimed = !wanted && store_run_is_claimed(store, id);
        pruned->being_written += claimed;
        if (wanted || claimed)
            pruned->kept++;
        else
            *APPEND(pruned->removed, pruned->removed_count) = id;
    }
}

static int64_t size_in_bytes(Store *store)
{
    return sql_value(store,
                     "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size", "");
}

bool store_prune(Store *store, const PruneOptions *options, Pruned *pruned, Error *error)
{
    *pruned = (Pruned){0};
    /* A writer claims its run before it commits it, so under this lock every live run is claimed.
     */
    sql_begin(store);
    pruned->bytes_before = pruned->bytes_after = size_in_bytes(store);
    choose_runs(store, options, pruned);
    if (options->dry_run)
        return sql_commit(store, error);
    for (size_t i = 0; i < pruned->removed_count; i++)
        sql_run(store, "DELETE FROM runs WHERE id = ?", "i", pruned->removed[i]);
    store_drop_unused_blobs(store);
    if (!sql_commit(store, error))
        return false;
    if (pruned->removed_count || sql_value(store, "PRAGMA freelist_count", ""))
        sql_script(store, "VACUUM");
    sql_check(store, &pruned->shrink_problem);
    pruned->bytes_after = size_in_bytes(store);
    return sql_check(store, error);
}

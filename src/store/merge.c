#include "store/merge.h"

#include "base/memory.h"
#include "os/file.h"
#include "store/copy.h"
#include "store/lock.h"
#include "store/prune.h"
#include "store/sql.h"

/* Held in a read transaction, so that a run that is being written there is seen whole or not. */
static Store *open_input(const char *path, Error *error)
{
    Store *input = store_open(path, STORE_MUST_EXIST, error);
    if (input)
        sql_script(input, "BEGIN");
    return input;
}

bool merge_list_shards(const char *const *inputs, int count, ShardList *list, Error *error)
{
    bool ok = true;
    for (int i = 0; ok && i < count; i++) {
        Store *input = open_input(inputs[i], error);
        ok = input && store_list_shards(input, NULL, list, error);
        store_close(input);
    }
    return ok;
}

/* So that a passing run never speaks for another input's failure. */
static void weigh_newest_runs(Store *store, Store *input, Merge *merge)
{
    Query query = sql_query(
        input, "SELECT uid, verdict IS NULL, max(recency) FROM runs WHERE shards = 0 GROUP BY kind",
        "");
    while (sql_next(&query)) {
        int64_t id = store_run_with_uid(store, sql_text(&query));
        if (sql_integer(&query))
            merge->newest_is_unfinished = true;
        else
            merge->gravest_id =
                sql_value(store,
                          "SELECT id FROM runs WHERE id IN (?, ?) ORDER BY verdict = 'fail' DESC, "
                          "verdict = 'inconclusive' DESC, kind = 'sweep' DESC, recency DESC",
                          "ii", merge->gravest_id, id);
    }
}

static void copy_whole_runs(Store *store, Store *input, Merge *merge)
{
    int64_t last = 0;
    Query query = sql_query(
        input, "SELECT id, uid, verdict IS NULL FROM runs WHERE shards = 0 ORDER BY recency, id",
        "");
    while (sql_next(&query)) {
        int64_t id = sql_integer(&query);
        bool present = store_run_with_uid(store, sql_text(&query)) != 0;
        if (sql_integer(&query)) {
            merge->unfinished++;
        } else if (present) {
            merge->present++;
        } else {
            last = store_copy_run(store, input, id);
            merge->copied++;
        }
    }
    if (last)
        store_copy_remembered(store, input, last);
    weigh_newest_runs(store, input, merge);
}

/* Gives the shard the id that it has in `store`. */
static bool fetch_shard(Store *store, Shard *shard, Error *error)
{
    int64_t id = store_run_with_uid(store, shard->run.uid);
    if (!id) {
        Store *input = open_input(shard->path, error);
        if (!input)
            return false;
        id = store_copy_run(store, input, store_run_with_uid(input, shard->run.uid));
        bool read = sql_check(input, error);
        store_close(input);
        if (!read)
            return false;
    }
    shard->run.id = id;
    return sql_check(store, error) &&
           (id || error_set(error, "%s: changed during the merge; merge again", shard->path));
}

/* The run that has all these shards in it already, or 0. */
static int64_t run_merged_from(Store *store, const ShardList *list)
{
    int64_t newest = 0;
    for (size_t i = 0; i < list->count; i++) {
        int64_t id = store_run_with_shard(store, list->shards[i].run.uid);
        if (!id)
            return 0;
        newest = id > newest ? id : newest;
    }
    return newest;
}

static bool merge_shards(Store *store, ShardList *list, Merge *merge, Error *error)
{
    if (!shards_check_alike(list, error))
        return false;
    Shard **chosen = shards_choose(list);
    merge->shards = list->shards->run.shards;
    bool ok = true;
    for (int i = 0; ok && i < merge->shards; i++) {
        if (chosen[i])
            ok = fetch_shard(store, chosen[i], error);
        else
            *APPEND(merge->missing, merge->missing_count) = i + 1;
    }
    if (ok && !merge->missing_count) {
        ok = store_join_shards(store, chosen, merge->shards, &merge->run_id, error);
        /* Earlier tries count as merged too, or they would start another run. */
        for (size_t i = 0; ok && i < list->count; i++)
            sql_run(store, "INSERT OR IGNORE INTO merged_shards VALUES (?, ?)", "is", merge->run_id,
                    list->shards[i].run.uid);
    }
    free(chosen);
    return ok;
}

/* A shard whose process is still writing its report stays for a later merge or prune. */
static void drop_merged_shards(Store *store)
{
    int64_t *ids = NULL;
    size_t count = 0;
    Query query =
        sql_query(store, "SELECT id FROM runs WHERE uid IN (SELECT uid FROM merged_shards)", "");
    while (sql_next(&query))
        *APPEND(ids, count) = sql_integer(&query);
    for (size_t i = 0; i < count; i++)
        if (!store_run_is_claimed(store, ids[i]))
            sql_run(store, "DELETE FROM runs WHERE id = ?", "i", ids[i]);
    if (count)
        store_drop_unused_blobs(store);
    free(ids);
}

static bool gather(Store *store, const char *const *inputs, int count, Merge *merge, Error *error)
{
    ShardList list = {0};
    bool ok = true, own_is_input = false;
    for (int i = 0; ok && i < count; i++) {
        if (file_same(inputs[i], store->path)) {
            own_is_input = true;
            continue;
        }
        Store *input = open_input(inputs[i], error);
        if (input)
            copy_whole_runs(store, input, merge);
        ok = input && store_list_shards(input, store, &list, error);
        store_close(input);
    }
    merge->run_id = ok ? run_merged_from(store, &list) : 0;
    /* Shards that wait here have no bearing on inputs that only bring whole runs. */
    if (ok && (own_is_input || (list.count && !merge->run_id))) {
        size_t given = list.count;
        ok = store_list_shards(store, NULL, &list, error);
        merge->run_id = list.count > given ? 0 : merge->run_id;
    }
    if (ok && list.count && !merge->run_id)
        ok = merge_shards(store, &list, merge, error);
    else if (ok && list.count)
        merge->shards = list.shards->run.shards;
    else if (ok && own_is_input && !merge->copied && !merge->present)
        merge->run_id = sql_value(store,
                                  "SELECT id FROM runs WHERE id IN (SELECT run_id FROM "
                                  "merged_shards) ORDER BY recency DESC LIMIT 1",
                                  "");
    shard_list_free(&list);
    return ok;
}

bool store_merge(Store *store, const char *const *inputs, int count, Merge *merge, Error *error)
{
    *merge = (Merge){0};
    sql_begin(store);
    if (sql_check(store, error) && gather(store, inputs, count, merge, error)) {
        drop_merged_shards(store);
        return sql_commit(store, error);
    }
    sql_rollback(store);
    return false;
}

#include "store/shards.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "harness/result_merge.h"
#include "os/file.h"
#include "store/illustrations.h"
#include "store/results.h"
#include "store/sql.h"

int64_t store_run_with_uid(Store *store, const char *uid)
{
    return sql_value(store, "SELECT id FROM runs WHERE uid = ?", "s", uid);
}

int64_t store_run_with_shard(Store *store, const char *uid)
{
    return sql_value(store, "SELECT max(run_id) FROM merged_shards WHERE uid = ?", "s", uid);
}

bool store_list_shards(Store *store, Store *target, ShardList *list, Error *error)
{
    Query query =
        sql_query(store,
                  "SELECT recency < max(recency) OVER (PARTITION BY shards, shard), uid, id "
                  "FROM runs "
                  "WHERE shard BETWEEN 1 AND shards AND uid NOT IN (SELECT uid FROM merged_shards)",
                  "");
    bool ok = true;
    while (ok && sql_next(&query)) {
        bool superseded = sql_integer(&query);
        const char *uid = sql_text(&query);
        if (superseded && target && store_run_with_shard(target, uid))
            continue;
        Shard *shard = APPEND(list->shards, list->count);
        shard->superseded = superseded;
        shard->path = text_copy(store->path);
        ok = store_load_run(store, sql_integer(&query), &shard->run, error);
    }
    sql_end(&query);
    return ok && sql_check(store, error);
}

void shard_list_free(ShardList *list)
{
    for (size_t i = 0; i < list->count; i++) {
        run_free(&list->shards[i].run);
        free(list->shards[i].path);
    }
    free(list->shards);
    *list = (ShardList){0};
}

/* A new string with the run's folder taken off the paths in it. */
static char *without_folder(const char *string, const Run *run)
{
    char *prefix = text_format("%s/", run->folder);
    Text text = {0};
    for (const char *found; string && (found = strstr(string, prefix));
         string = found + strlen(prefix))
        text_add_bytes(&text, string, (size_t)(found - string));
    text_add(&text, string ? string : "");
    free(prefix);
    return text_take(&text);
}

static void add_trait(cJSON *traits, const Run *run, const char *name, char *value)
{
    char *key = without_folder(name, run), *text = without_folder(value, run);
    json_add_string(traits, key, text);
    free(key);
    free(text);
    free(value);
}

/* Everything that shards of one run share, as text by name. */
static cJSON *traits_of(const Run *run)
{
    cJSON *traits = cJSON_CreateObject();
    add_trait(traits, run, "number of shards", text_format("%d", run->shards));
    add_trait(traits, run, "seed", text_format("%" PRId64, run->seed));
    add_trait(traits, run, "rigproof version", text_copy(run->tool_version));
    add_trait(traits, run, "edition of the skin checks", text_format("%d", run->skin_edition));
    add_trait(traits, run, "commit",
              text_format("%s%s", run->git_commit ? run->git_commit : "none",
                          run->git_dirty ? " with changes" : ""));
    add_trait(traits, run, "subject",
              text_format("%s %s %s", run->subject_kind, run->subject_name, run->subject_version));
    char name[1024];
    const cJSON *item;
    cJSON_ArrayForEach (item, run->config) {
        text_put(name, sizeof name, item == run_declared(run) ? "solver's '%s'" : "setting '%s'",
                 item->string);
        if (!text_equal(item->string, "seed") && !text_equal(item->string, RUN_ORIGIN_KEY))
            add_trait(traits, run, name, json_print(item, JSON_COMPACT));
    }
    for (size_t i = 0; i < run->input_count; i++) {
        char *input = text_format("hash of the %s %s", run->inputs[i].kind, run->inputs[i].path);
        add_trait(traits, run, input, text_copy(run->inputs[i].hash));
        free(input);
    }
    return traits;
}

static const char *first_difference(const cJSON *traits, const cJSON *others)
{
    const cJSON *trait;
    cJSON_ArrayForEach (trait, traits)
        if (!text_equal(trait->valuestring, json_string_or(others, trait->string, NULL)))
            return trait->string;
    return NULL;
}

static bool refuse(const Shard *a, const Shard *b, const char *what, const char *in_a,
                   const char *in_b, Error *error)
{
    return error_set(error,
                     "%s: shard %d/%d is of another run than shard %d/%d in %s: its %s is %.200s, "
                     "not %.200s; run all shards alike, or drop old ones with 'rigproof prune "
                     "--shards'",
                     b->path, b->run.shard, b->run.shards, a->run.shard, a->run.shards, a->path,
                     what, in_b, in_a);
}

bool shards_check_alike(const ShardList *list, Error *error)
{
    cJSON *first = list->count ? traits_of(&list->shards->run) : NULL;
    bool alike = true;
    for (size_t i = 1; alike && i < list->count; i++) {
        cJSON *other = traits_of(&list->shards[i].run);
        const char *name = first_difference(first, other);
        name = name ? name : first_difference(other, first);
        alike = !name ||
                refuse(list->shards, &list->shards[i], name, json_string_or(first, name, "absent"),
                       json_string_or(other, name, "absent"), error);
        cJSON_Delete(other);
    }
    cJSON_Delete(first);
    return alike;
}

Shard **shards_choose(const ShardList *list)
{
    assert(list->count > 0);
    Shard **chosen = NEW(Shard *, (size_t)list->shards->run.shards);
    FOR_EACH (Shard, shard, list->shards, list->count) {
        Shard **place = &chosen[shard->run.shard - 1];
        if (shard->run.shard_done && !shard->superseded &&
            (!*place || shard->run.recency > (*place)->run.recency))
            *place = shard;
    }
    return chosen;
}

/* The first shard's record stands for all, but for what may differ between them. */
static int64_t insert_whole_run(Store *store, Shard *const *shards, int count, const char *uid)
{
    Run run = shards[0]->run;
    Text machines = {0};
    run.shard = run.shards = 0;
    run.duration_s = 0;
    for (int i = 0; i < count; i++) {
        const Run *part = &shards[i]->run;
        run.duration_s += part->duration_s;
        run.label = run.label ? run.label : part->label;
        if (strcmp(part->started_at, run.started_at) < 0)
            run.started_at = part->started_at;
        int same = 0;
        while (!text_equal(shards[same]->run.machine, part->machine))
            same++;
        if (same == i)
            text_addf(&machines, "%s%s", i ? " + " : "", part->machine);
    }
    run.machine = machines.data;
    store_insert_run(store, &run);
    sql_run(store, "UPDATE runs SET uid = ?, duration_s = ? WHERE id = ?", "sdi", uid,
            run.duration_s, run.id);
    text_free(&machines);
    return run.id;
}

static char *describe_check(const Result *result, const Run *run)
{
    char *body = without_folder(result->body, run);
    char *text =
        text_format("%s%s%s (limit %s, %" PRId64 " cases)", result->name, *body ? " on " : "", body,
                    number_exact(result->limit).text, result->share ? result->share->budget : 0);
    free(body);
    return text;
}

/* Two builds of one version may still have other properties. */
static bool load_parts(Store *store, Shard *const *shards, int count, int64_t position,
                       ResultList *parts, Error *error)
{
    char *first = NULL;
    bool ok = true;
    for (int i = 0; ok && i < count; i++) {
        const Run *run = &shards[i]->run;
        int64_t id =
            sql_value(store, "SELECT id FROM results WHERE run_id = ? ORDER BY id LIMIT 1 OFFSET ?",
                      "ii", run->id, position);
        if (!store_load_result(store, id, parts, error)) {
            ok = false;
            break;
        }
        bool found = parts->count > (size_t)i && parts->results[i].share;
        char *check = found ? describe_check(&parts->results[i], run) : NULL;
        first = i ? first : text_copy(check);
        ok = (found && text_equal(check, first)) ||
             refuse(shards[0], shards[i], "next property", first ? first : "absent",
                    check ? check : "absent", error);
        free(check);
    }
    free(first);
    return ok;
}

static void move_cases(Store *store, int64_t shard_id, int64_t run_id, int64_t position,
                       const Result *result, int64_t end)
{
    sql_run(store,
            "DELETE FROM cases WHERE number >= ? AND set_id IN "
            "(SELECT id FROM case_sets WHERE run_id = ? AND position = ?)",
            "iii", end, shard_id, position);
    sql_run(store, "UPDATE case_sets SET run_id = ?, body = ? WHERE run_id = ? AND position = ?",
            "isii", run_id, result->body, shard_id, position);
}

bool store_join_shards(Store *store, Shard *const *shards, int count, int64_t *id, Error *error)
{
    /* The same shards make the same run, wherever they are merged. */
    Text uids = {0};
    for (int i = 0; i < count; i++)
        text_add(&uids, shards[i]->run.uid);
    char uid[32];
    text_put(uid, sizeof uid, "merged-%016" PRIx64, content_hash(uids.data, uids.length));
    text_free(&uids);
    *id = store_run_with_uid(store, uid);
    if (*id)
        return true;
    *id = insert_whole_run(store, shards, count, uid);
    int64_t checks = 0;
    for (int i = 0; i < count; i++) {
        int64_t own = sql_value(store, "SELECT count(*) FROM results WHERE run_id = ?", "i",
                                shards[i]->run.id);
        checks = own > checks ? own : checks;
    }
    ResultList merged = {0};
    bool ok = true;
    for (int64_t position = 0; ok && position < checks; position++) {
        ResultList parts = {0};
        ok = load_parts(store, shards, count, position, &parts, error);
        if (ok) {
            Result *result = APPEND(merged.results, merged.count);
            int64_t end = result_merge(&parts, result);
            store_insert_result(store, *id, result);
            for (int i = 0; i < count; i++)
                move_cases(store, shards[i]->run.id, *id, position, result, end);
        }
        result_list_free(&parts);
    }
    if (ok) {
        store_insert_findings(store, *id);
        sql_run(store,
                "INSERT INTO records SELECT ?, body, size, content FROM records WHERE run_id = ?",
                "ii", *id, shards[0]->run.id);
        for (int i = 0; i < count; i++)
            store_share_illustrations(store, *id, shards[i]->run.id);
        sql_run(store, "UPDATE runs SET verdict = ? WHERE id = ?", "si",
                verdict_name(result_list_verdict(&merged)), *id);
    }
    result_list_free(&merged);
    return ok && sql_check(store, error);
}

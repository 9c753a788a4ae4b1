#include "store/runs.h"

#include <assert.h>
#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "os/clock.h"
#include "store/lock.h"
#include "store/sql.h"

const RunInput *run_find_input(const Run *run, const char *kind, const char *path)
{
    FOR_EACH (const RunInput, input, run->inputs, run->input_count)
        if (text_equal(input->kind, kind) && (!path || text_equal(input->path, path)))
            return input;
    return NULL;
}

void run_add_input(Run *run, const char *kind, const char *path, uint64_t hash)
{
    if (run_find_input(run, kind, path))
        return;
    RunInput *input = APPEND(run->inputs, run->input_count);
    *input = (RunInput){text_copy(kind), text_copy(path)};
    text_put(input->hash, sizeof input->hash, "%016" PRIx64, hash);
}

const char *run_relative_path(const Run *run, const char *path)
{
    if (run->folder && text_starts_with(path, run->folder) && path[strlen(run->folder)] == '/')
        path += strlen(run->folder) + 1;
    while (text_starts_with(path, "./"))
        path += 2;
    return path;
}

bool run_same_path(const Run *a, const char *of_a, const Run *b, const char *of_b)
{
    return of_a && of_b ? text_equal(run_relative_path(a, of_a), run_relative_path(b, of_b))
                        : of_a == of_b;
}

const char *run_kind_name(RunKind kind)
{
    return kind == RUN_BENCH ? "bench" : "sweep";
}

const cJSON *run_declared(const Run *run)
{
    return json_get(run->config, RUN_DECLARED_KEY);
}

void run_set_declared(Run *run, cJSON *declared)
{
    assert(!run->config);
    run->config = cJSON_CreateObject();
    cJSON_AddItemToObject(run->config, RUN_DECLARED_KEY, declared);
}

bool run_solver_is_built_in(const Run *run)
{
    return text_equal(run->subject_kind, "builtin") || text_equal(run->subject_name, "rigproof");
}

const char *run_verdict_name(const Run *run)
{
    return run->finished || run->shard_done ? verdict_name(run->verdict) : "unfinished";
}

void run_free(Run *run)
{
    char *strings[] = {run->started_at,      run->label,        run->folder,       run->git_commit,
                       run->tool_version,    run->subject_kind, run->subject_name, run->machine,
                       run->subject_version, run->uid};
    for (size_t i = 0; i < COUNT_OF(strings); i++)
        free(strings[i]);
    for (size_t i = 0; i < run->input_count; i++) {
        free(run->inputs[i].kind);
        free(run->inputs[i].path);
    }
    free(run->inputs);
    FOR_EACH (StagedPose, pose, run->staged, run->staged_count) {
        free(pose->path);
        free(pose->difference);
    }
    free(run->staged);
    cJSON_Delete(run->config);
    *run = (Run){0};
}

void run_list_free(RunList *list)
{
    for (size_t i = 0; i < list->count; i++)
        run_free(&list->runs[i]);
    free(list->runs);
    *list = (RunList){0};
}

static bool is_id(const char *name)
{
    return *name && name[strspn(name, "0123456789")] == '\0';
}

bool run_label_check(const char *label, Error *error)
{
    if (label && (is_id(label) || text_equal(label, "latest")))
        return error_set(error, "the label '%s' would be taken for another run; try 'run-%s'",
                         label, label);
    return true;
}

void store_insert_run(Store *store, Run *run)
{
    char *config = json_print(run->config, JSON_COMPACT);
    run->id =
        sql_run(store,
                "INSERT INTO runs (kind, started_at, label, seed, config, folder, git_commit, "
                "git_dirty, tool_version, subject_kind, subject_name, subject_version, "
                "machine, shard, shards, skin_edition) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, "
                "?, ?, ?, ?)",
                "sssisssnsssssnnn", run_kind_name(run->kind), run->started_at, run->label,
                run->seed, config, run->folder, run->git_commit, run->git_dirty, run->tool_version,
                run->subject_kind, run->subject_name, run->subject_version, run->machine,
                run->shard, run->shards, run->skin_edition);
    free(config);
    for (size_t i = 0; i < run->input_count; i++)
        sql_run(store, "INSERT INTO inputs VALUES (?, ?, ?, ?)", "isss", run->id,
                run->inputs[i].kind, run->inputs[i].path, run->inputs[i].hash);
    FOR_EACH (const StagedPose, pose, run->staged, run->staged_count)
        sql_run(store, "INSERT INTO staged_poses VALUES (?, ?, ?, ?)", "issd", run->id, pose->path,
                pose->difference, pose->turn_deg);
    /* Microseconds, but always after the runs that are here, even if the clock has stepped back. */
    sql_run(store,
            "UPDATE runs SET recency = max(?, (SELECT max(recency) + 1 FROM runs)) WHERE id = ?",
            "ii", clock_timestamp().unix_us, run->id);
}

bool store_begin_run(Store *store, Run *run, Error *error)
{
    sql_begin(store);
    store_insert_run(store, run);
    store_claim_run(store, run->id);
    return sql_commit(store, error);
}

#define SELECT_NAMES "SELECT id, uid, recency, kind, verdict, label, git_commit, git_dirty"
#define SELECT_RUNS                                                                                \
    SELECT_NAMES ", started_at, duration_s, seed, config, folder, tool_version, subject_kind, "    \
                 "subject_name, subject_version, machine, shard, shards, skin_edition, "           \
                 "(SELECT sum(cases) FROM results WHERE run_id = runs.id)"
#define OLDEST_FIRST " FROM runs ORDER BY recency, id"

static void read_names(Query *query, Run *run)
{
    const char *kind, *verdict;
    sql_read(query, "isittssf", &run->id, &run->uid, &run->recency, &kind, &verdict, &run->label,
             &run->git_commit, &run->git_dirty);
    run->kind = text_equal(kind, run_kind_name(RUN_BENCH)) ? RUN_BENCH : RUN_SWEEP;
    run->finished = verdict != NULL;
    run->verdict = verdict_from_name(verdict);
}

static void read_run(Query *query, Run *run)
{
    read_names(query, run);
    sql_read(query, "sdijssssssnnni", &run->started_at, &run->duration_s, &run->seed, &run->config,
             &run->folder, &run->tool_version, &run->subject_kind, &run->subject_name,
             &run->subject_version, &run->machine, &run->shard, &run->shards, &run->skin_edition,
             &run->cases);
}

void store_load_inputs(Store *store, Run *run)
{
    if (run->input_count)
        return;
    Query query = sql_query(
        store, "SELECT kind, path, hash FROM inputs WHERE run_id = ? ORDER BY rowid", "i", run->id);
    while (sql_next(&query)) {
        RunInput *input = APPEND(run->inputs, run->input_count);
        sql_read(&query, "ss", &input->kind, &input->path);
        text_put(input->hash, sizeof input->hash, "%s", sql_text(&query));
    }
}

static void load_staged(Store *store, Run *run)
{
    Query query = sql_query(
        store,
        "SELECT path, difference, turn_deg FROM staged_poses WHERE run_id = ? ORDER BY rowid", "i",
        run->id);
    while (sql_next(&query)) {
        StagedPose *pose = APPEND(run->staged, run->staged_count);
        sql_read(&query, "ssd", &pose->path, &pose->difference, &pose->turn_deg);
    }
}

bool store_load_run(Store *store, int64_t id, Run *run, Error *error)
{
    *run = (Run){0};
    Query query = sql_query(store, SELECT_RUNS ", shard_verdict FROM runs WHERE id = ?", "i", id);
    while (sql_next(&query)) {
        read_run(&query, run);
        const char *of_shard = sql_text(&query);
        run->shard_done = of_shard != NULL;
        run->verdict = of_shard ? verdict_from_name(of_shard) : run->verdict;
    }
    store_load_inputs(store, run);
    load_staged(store, run);
    return sql_check(store, error) &&
           (run->id || error_set(error, "%s: has no run %" PRId64 "; 'rigproof history' lists them",
                                 store->path, id));
}

bool store_find_run(Store *store, const char *name, Run *run, Error *error)
{
    *run = (Run){0};
    if (is_id(name))
        return store_load_run(store, strtoll(name, NULL, 10), run, error);
    int64_t id = sql_value(store,
                           "SELECT id FROM runs WHERE verdict IS NOT NULL AND "
                           "(?1 = 'latest' OR label = ?1) ORDER BY recency DESC, id DESC LIMIT 1",
                           "s", name);
    if (!sql_check(store, error))
        return false;
    if (id)
        return store_load_run(store, id, run, error);
    error_write(error, "%s: has no finished run '%s'", store->path, name);
    const char *others =
        "SELECT 'latest' UNION ALL SELECT DISTINCT label FROM runs WHERE label != ?";
    return !text_equal(name, "latest") &&
           sql_suggest(sql_query(store, others, "s", name), name, error);
}

bool store_list_all_runs(Store *store, bool only_names, RunList *list, Error *error)
{
    Query query =
        sql_query(store, only_names ? SELECT_NAMES OLDEST_FIRST : SELECT_RUNS OLDEST_FIRST, "");
    while (sql_next(&query))
        (only_names ? read_names : read_run)(&query, APPEND(list->runs, list->count));
    return sql_check(store, error);
}

bool store_list_runs(Store *store, const char *label, int64_t limit, RunList *list, Error *error)
{
    Query query = sql_query(
        store,
        SELECT_RUNS
        ", (SELECT sum(verdict = 'fail') FROM results WHERE run_id = runs.id) "
        "FROM runs WHERE ?1 IS NULL OR label = ?1 ORDER BY recency DESC, id DESC LIMIT ?2",
        "si", label, limit);
    while (sql_next(&query)) {
        Run *run = APPEND(list->runs, list->count);
        read_run(&query, run);
        run->failing = sql_integer(&query);
    }
    return sql_check(store, error);
}

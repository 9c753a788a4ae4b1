#include "store/benchmarks.h"

#include "base/memory.h"
#include "store/sql.h"

static const char *const VERDICT_NAMES[] = {
    [BENCH_TIMED] = "timed", [BENCH_SLOWER] = "slower", [BENCH_FASTER] = "faster",
    [BENCH_SAME] = "same",   [BENCH_UNSURE] = "unsure", [BENCH_SKIP] = "skip",
    [BENCH_FAIL] = "fail",
};

const char *bench_verdict_name(BenchVerdict verdict)
{
    return VERDICT_NAMES[verdict];
}

static BenchVerdict verdict_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(VERDICT_NAMES); i++)
        if (text_equal(name, VERDICT_NAMES[i]))
            return (BenchVerdict)i;
    return BENCH_UNSURE;
}

BenchCounts bench_list_count(const BenchList *list)
{
    BenchCounts counts = {0};
    for (size_t i = 0; i < list->count; i++)
        counts.of[list->results[i].paired.verdict]++;
    return counts;
}

bool bench_was_timed(const BenchResult *result)
{
    return result->paired.verdict != BENCH_SKIP && result->paired.verdict != BENCH_FAIL &&
           result->ns_per_op > 0;
}

const BenchResult *bench_list_find(const BenchList *list, const char *name)
{
    for (size_t i = 0; i < list->count; i++)
        if (text_equal(list->results[i].name, name))
            return &list->results[i];
    return NULL;
}

void bench_list_free(BenchList *list)
{
    for (size_t i = 0; i < list->count; i++) {
        BenchResult *result = &list->results[i];
        free(result->name);
        free(result->claim);
        free(result->workload);
        free(result->reason);
        free(result->samples);
    }
    free(list->results);
    *list = (BenchList){0};
}

const RunInput *bench_opponent(const Run *run)
{
    for (size_t i = 0; i < run->input_count; i++)
        if (text_starts_with(run->inputs[i].kind, "against"))
            return &run->inputs[i];
    return NULL;
}

static void insert_benchmark(Store *store, int64_t run_id, const BenchResult *result)
{
    const TimingComparison *paired = &result->paired;
    int64_t id = sql_run(
        store, "INSERT INTO benchmarks VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        "isssssdddndddd", run_id, result->name, result->claim, result->workload,
        bench_verdict_name(paired->verdict), result->reason, result->ns_per_op,
        result->level.relative, result->level.spread, result->level.processes,
        result->other_ns_per_op, paired->ratio, paired->low, paired->high);
    for (size_t i = 0; i < result->sample_count; i++) {
        const BenchSample *sample = &result->samples[i];
        sql_run(store, "INSERT INTO benchmark_samples VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                "iinnnidddd", id, (int64_t)i, sample->process, sample->round,
                sample->side == SIDE_OTHER, sample->iterations, sample->wall_ns, sample->cpu_ns,
                sample->counted_ns, sample->calibration_ns);
    }
}

bool store_finish_bench_run(Store *store, Run *run, const BenchList *list, Error *error)
{
    sql_begin(store);
    for (size_t i = 0; i < list->count; i++)
        insert_benchmark(store, run->id, &list->results[i]);
    sql_run(store, "UPDATE runs SET verdict = ?, duration_s = ? WHERE id = ?", "sdi",
            verdict_name(run->verdict), run->duration_s, run->id);
    run->finished = sql_commit(store, error);
    return run->finished;
}

int64_t store_first_bench_fault(Store *store)
{
    return sql_value(store,
                     "SELECT coalesce(min(recency), ?) FROM runs WHERE id IN "
                     "(SELECT run_id FROM benchmarks WHERE verdict IN ('slower', 'fail'))",
                     "i", INT64_MAX);
}

static void read_samples(Store *store, int64_t id, BenchResult *result)
{
    Query query = sql_query(store,
                            "SELECT is_other, process, round, iterations, wall_ns, cpu_ns, "
                            "counted_ns, calibration_ns FROM benchmark_samples "
                            "WHERE benchmark_id = ? ORDER BY number",
                            "i", id);
    while (sql_next(&query)) {
        BenchSample *sample = APPEND(result->samples, result->sample_count);
        sample->side = sql_integer(&query) ? SIDE_OTHER : SIDE_THIS;
        sql_read(&query, "nnidddd", &sample->process, &sample->round, &sample->iterations,
                 &sample->wall_ns, &sample->cpu_ns, &sample->counted_ns, &sample->calibration_ns);
    }
}

bool store_load_benchmarks(Store *store, int64_t run_id, bool with_samples, BenchList *list,
                           Error *error)
{
    Query query = sql_query(store,
                            "SELECT verdict, name, claim, workload, reason, ns_per_op, relative, "
                            "spread, processes, other_ns_per_op, ratio, ratio_low, ratio_high, id "
                            "FROM benchmarks WHERE run_id = ? ORDER BY id",
                            "i", run_id);
    while (sql_next(&query)) {
        BenchResult *result = APPEND(list->results, list->count);
        TimingLevel *level = &result->level;
        TimingComparison *paired = &result->paired;
        paired->verdict = verdict_named(sql_text(&query));
        sql_read(&query, "ssssdddndddd", &result->name, &result->claim, &result->workload,
                 &result->reason, &result->ns_per_op, &level->relative, &level->spread,
                 &level->processes, &result->other_ns_per_op, &paired->ratio, &paired->low,
                 &paired->high);
        if (with_samples && result->other_ns_per_op > 0)
            read_samples(store, sql_integer(&query), result);
    }
    return sql_check(store, error);
}

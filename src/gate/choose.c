/* Which runs stand for the candidate and for its baseline. */
#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "gate/compare.h"
#include "store/benchmarks.h"

enum { SHORTEST_COMMIT = 7 };

typedef enum Naming { BY_ID, BY_LABEL, BY_COMMIT } Naming;

typedef struct Pair {
    const Run *sweep, *bench;
} Pair;

static bool is_named(const Run *run, const char *name, Naming naming)
{
    if (naming == BY_ID)
        return text_equal(name, number_exact((double)run->id).text);
    if (naming == BY_LABEL)
        return text_equal(name, "latest") || text_equal(name, run->label);
    /* A tree with changes is not the commit that it started from. */
    return strlen(name) >= SHORTEST_COMMIT && run->git_commit && !run->git_dirty &&
           text_starts_with(run->git_commit, name);
}

/* A candidate is the newest run of that name, finished or not, so that an older one never passes in
 * its place. A baseline is the newest finished sweep, or failing that the newest finished bench. */
static bool list_and_find(Store *store, const char *name, bool as_baseline, RunList *runs,
                          const Run **found, Error *error)
{
    *found = NULL;
    if (store && !store_list_all_runs(store, true, runs, error))
        return false;
    for (Naming naming = BY_ID; naming <= BY_COMMIT && !*found; naming++) {
        for (size_t i = 0; i < runs->count; i++) {
            const Run *run = &runs->runs[i], *older = *found;
            if (!is_named(run, name, naming) || (as_baseline && !run->finished))
                continue;
            if (naming == BY_COMMIT && older && !text_equal(run->git_commit, older->git_commit))
                return error_set(error, "'%s' starts more than one commit; give more of it", name);
            if (!as_baseline || !older || run->kind == RUN_SWEEP || older->kind == RUN_BENCH)
                *found = run;
        }
    }
    return true;
}

/* The next run with the same label and state of the tree, forward (1) or back (-1). */
static const Run *next_alike(const RunList *runs, const Run *from, int step)
{
    for (ptrdiff_t i = from - runs->runs + step; i >= 0 && i < (ptrdiff_t)runs->count; i += step) {
        const Run *run = &runs->runs[i];
        if (text_equal(run->label, from->label) && run->git_dirty == from->git_dirty &&
            text_equal(run->git_commit, from->git_commit))
            return run;
    }
    return NULL;
}

/* A bench goes with the sweep that it follows. Only a clean commit shows that a second bench is
 * still of the same build, and then the last one counts. */
static Pair pair_up(const RunList *runs, const Run *anchor, bool finished_only)
{
    bool is_clean = anchor->git_commit && !anchor->git_dirty;
    if (anchor->kind == RUN_BENCH) {
        const Run *earlier = next_alike(runs, anchor, -1);
        while (is_clean && earlier && earlier->kind == RUN_BENCH)
            earlier = next_alike(runs, earlier, -1);
        bool fits = earlier && earlier->kind == RUN_SWEEP && (earlier->finished || !finished_only);
        return (Pair){fits ? earlier : NULL, anchor};
    }
    Pair pair = {anchor};
    for (const Run *later = next_alike(runs, anchor, 1); later && later->kind == RUN_BENCH;
         later = is_clean ? next_alike(runs, later, 1) : NULL)
        if (later->finished || !finished_only)
            pair.bench = later;
    return pair;
}

/* The path of a file that both runs read, and that changed between them; or NULL. */
static const char *changed_between(const Run *a, const Run *b)
{
    FOR_EACH (const RunInput, input, a->inputs, a->input_count) {
        const RunInput *other = run_find_input(b, input->kind, input->path);
        if (other && !text_equal(input->hash, other->hash))
            return input->path;
    }
    bool same_subject = text_equal(a->subject_name, b->subject_name);
    return same_subject && !text_equal(a->subject_version, b->subject_version) ? a->subject_name
                                                                               : NULL;
}

static bool load_side(Store *store, Pair pair, Side *side, Error *error)
{
    side->store = store;
    return (!pair.sweep || store_load_run(store, pair.sweep->id, &side->sweep, error)) &&
           (!pair.bench || store_load_run(store, pair.bench->id, &side->bench, error));
}

#define UNDECIDED(comparison, ...)                                                                 \
    comparison_add(comparison, CHANGE_INCONCLUSIVE, EFFECT_UNDECIDED, NULL, NULL, __VA_ARGS__)

static void check_finished(Comparison *comparison, const Run *run)
{
    if (run->shards)
        UNDECIDED(comparison,
                  "run %" PRId64 " is only shard %d of %d; 'rigproof merge' joins the shards",
                  run->id, run->shard, run->shards);
    else if (run->id && !run->finished)
        UNDECIDED(comparison, "run %" PRId64 " is unfinished: it was stopped, or is still going",
                  run->id);
}

/* A bench that was run first, or under another label, must not take its verdict away unseen. */
static void check_stray_bench(Comparison *comparison, const RunList *runs, Pair pair)
{
    const Run *stray = pair.bench || pair.sweep == runs->runs ? NULL : pair.sweep - 1;
    if (!stray || stray->kind != RUN_BENCH || pair_up(runs, stray, false).sweep)
        return;
    if (stray->verdict == VERDICT_FAIL)
        UNDECIDED(comparison,
                  "bench %" PRId64 " failed, but came before the sweep, so may be of another "
                  "build; run 'bench' after 'run', with the same label",
                  stray->id);
    else
        comparison_note(comparison,
                        "Bench %" PRId64 " is not the candidate's: it came before the sweep.",
                        stray->id);
}

static bool is_same_build(const Run *a, const Run *b)
{
    static const char *const kinds[] = {"subject", "program"};
    if (changed_between(a, b))
        return false;
    for (size_t i = 0; i < COUNT_OF(kinds); i++) {
        const RunInput *of_a = run_find_input(a, kinds[i], NULL);
        const RunInput *of_b = run_find_input(b, kinds[i], NULL);
        if (of_a && of_b)
            return text_equal(of_a->hash, of_b->hash);
    }
    return a->git_commit && !a->git_dirty;
}

/* `later` has a key for each benchmark that a later bench ran, true once its speed is settled or
 * its fault told. The candidate's own bench `is_judged` elsewhere. */
static void check_faults_answered(Comparison *comparison, int64_t id, const BenchList *list,
                                  bool is_judged, cJSON *later)
{
    FOR_EACH (const BenchResult, result, list->results, list->count) {
        BenchVerdict verdict = result->paired.verdict;
        const cJSON *decided = json_get(later, result->name);
        bool is_open =
            verdict == BENCH_FAIL ? !decided : verdict == BENCH_SLOWER && !cJSON_IsTrue(decided);
        if (is_open && !is_judged)
            comparison_add(comparison, CHANGE_INCONCLUSIVE, EFFECT_UNDECIDED, result->name, NULL,
                           "it %s in bench %" PRId64 " of this build, and no later one shows "
                           "otherwise; run that bench again",
                           verdict == BENCH_FAIL ? "failed" : "was slower", id);
        if (verdict == BENCH_SKIP || cJSON_IsTrue(decided))
            continue;
        cJSON_DeleteItemFromObjectCaseSensitive(later, result->name);
        cJSON_AddBoolToObject(later, result->name,
                              verdict != BENCH_TIMED && verdict != BENCH_UNSURE &&
                                  (verdict != BENCH_FAIL || is_open));
    }
}

/* A new sweep, or a bench that is filtered or unpaired, must not bury what an earlier bench of the
 * same build found. */
static bool check_earlier_benches(Comparison *comparison, const RunList *runs, Pair pair,
                                  Error *error)
{
    const Side *side = &comparison->candidate;
    const Run *candidate = pair.bench ? &side->bench : &side->sweep;
    int64_t first_fault = store_first_bench_fault(side->store);
    cJSON *later = cJSON_CreateObject();
    bool ok = true, is_same = true;
    for (const Run *run = pair.bench ? pair.bench : pair.sweep;
         run && run->recency >= first_fault && ok && is_same; run = next_alike(runs, run, -1)) {
        if (run->kind != RUN_BENCH || !run->finished)
            continue;
        Run whole = {0};
        BenchList list = {0};
        ok = store_load_run(side->store, run->id, &whole, error) &&
             store_load_benchmarks(side->store, run->id, false, &list, error);
        is_same = ok && (run == pair.bench || is_same_build(&whole, candidate));
        if (is_same)
            check_faults_answered(comparison, run->id, &list, run == pair.bench, later);
        bench_list_free(&list);
        run_free(&whole);
    }
    cJSON_Delete(later);
    return ok;
}

static bool take_candidate(Comparison *comparison, Store *store, const RunList *runs,
                           const Run *anchor, Error *error)
{
    Side *side = &comparison->candidate;
    Pair pair = pair_up(runs, anchor, false);
    check_stray_bench(comparison, runs, pair);
    if (!load_side(store, pair, side, error) ||
        !check_earlier_benches(comparison, runs, pair, error))
        return false;
    check_finished(comparison, &side->sweep);
    check_finished(comparison, &side->bench);
    const char *changed = changed_between(&side->sweep, &side->bench);
    if (changed)
        UNDECIDED(comparison,
                  "%s changed between run %" PRId64 " and bench %" PRId64
                  ", so they are of different builds; run both again",
                  changed, side->sweep.id, side->bench.id);
    return true;
}

bool compare_choose_candidate(Comparison *comparison, Store *store, const char *name, Error *error)
{
    RunList runs = {0};
    const Run *anchor;
    bool ok = list_and_find(store, name, false, &runs, &anchor, error);
    if (ok && anchor)
        ok = take_candidate(comparison, store, &runs, anchor, error);
    else if (ok)
        UNDECIDED(comparison,
                  "nothing was measured: there is no run '%s'; 'rigproof run' makes one", name);
    run_list_free(&runs);
    return ok;
}

/* Ids differ between databases, so a copy is known by its uid. */
static bool is_in_side(const Side *side, const Run *run)
{
    return run && (text_equal(run->uid, side->sweep.uid) || text_equal(run->uid, side->bench.uid));
}

static bool take_baseline(Comparison *comparison, Store *store, const RunList *runs,
                          const Run *anchor, const char *name, Error *error)
{
    Side *side = &comparison->baseline;
    Pair pair = pair_up(runs, anchor, true);
    if (is_in_side(&comparison->candidate, pair.sweep) ||
        is_in_side(&comparison->candidate, pair.bench)) {
        UNDECIDED(comparison,
                  "the baseline '%s' is the candidate itself; run the new build under another "
                  "label, or name another baseline",
                  name);
        return true;
    }
    for (const Run *run = anchor; anchor->label && run < runs->runs + runs->count; run++)
        if (!run->finished && text_equal(run->label, anchor->label))
            comparison_note(comparison,
                            "Run %" PRId64 " is newer than the baseline and has its label, but is "
                            "unfinished.",
                            run->id);
    if (!load_side(store, pair, side, error))
        return false;
    const char *changed = changed_between(&side->sweep, &side->bench);
    if (changed) {
        Run *stale = anchor->kind == RUN_SWEEP ? &side->bench : &side->sweep;
        comparison_note(comparison, "Run %" PRId64 " is left out of the baseline: %s had changed.",
                        stale->id, changed);
        run_free(stale);
    }
    return true;
}

bool compare_find_baseline(Store *store, const char *name, int64_t ids[2], Error *error)
{
    RunList runs = {0};
    const Run *anchor;
    bool ok = list_and_find(store, name, true, &runs, &anchor, error);
    Pair pair = ok && anchor ? pair_up(&runs, anchor, true) : (Pair){0};
    ids[0] = pair.sweep ? pair.sweep->id : 0;
    ids[1] = pair.bench ? pair.bench->id : 0;
    run_list_free(&runs);
    return ok;
}

bool compare_choose_baseline(Comparison *comparison, Store *store, const char *name, Error *error)
{
    RunList runs = {0};
    const Run *anchor;
    bool ok = list_and_find(store, name, true, &runs, &anchor, error);
    if (ok && anchor)
        ok = take_baseline(comparison, store, &runs, anchor, name, error);
    else if (ok && !store)
        UNDECIDED(comparison, "there is no baseline: its database does not exist");
    else if (ok)
        UNDECIDED(comparison,
                  "there is no baseline: %s has no finished run '%s'; 'rigproof history' lists "
                  "the runs, and --baseline names one",
                  store_path(store), name);
    run_list_free(&runs);
    return ok;
}

bool compare_runs(Comparison *comparison, Store *store, const RunList *runs, const Run *baseline,
                  const Run *candidate, Error *error)
{
    return take_candidate(comparison, store, runs, candidate, error) &&
           take_baseline(comparison, store, runs, baseline, number_exact((double)baseline->id).text,
                         error) &&
           compare_sides(comparison, error);
}

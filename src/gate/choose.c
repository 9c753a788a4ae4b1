/* Which runs stand for the candidate and for its baseline. */
#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "gate/compare.h"
#include "store/benchmarks.h"
#include "store/roster.h"

enum { SHORTEST_COMMIT = 7 };

typedef enum Naming { BY_ID, BY_LABEL, BY_COMMIT } Naming;

typedef struct Pair {
    const RosterEntry *sweep, *bench;
} Pair;

static bool is_named(const RosterEntry *entry, const char *name, Naming naming)
{
    if (naming == BY_ID)
        return text_equal(name, number_exact((double)entry->id).text);
    if (naming == BY_LABEL)
        return text_equal(name, "latest") || text_equal(name, entry->label);
    /* A tree with changes is not the commit that it started from. */
    return strlen(name) >= SHORTEST_COMMIT && entry->git_commit && !entry->git_dirty &&
           text_starts_with(entry->git_commit, name);
}

/* A candidate is the newest run of that name, finished or not, so that an older one never passes in
 * its place. A baseline is the newest finished sweep, or failing that the newest finished bench. */
static bool find(const Roster *roster, const char *name, bool as_baseline,
                 const RosterEntry **found, Error *error)
{
    *found = NULL;
    for (Naming naming = BY_ID; naming <= BY_COMMIT && !*found; naming++) {
        for (size_t i = 0; i < roster->count; i++) {
            const RosterEntry *entry = &roster->entries[i], *older = *found;
            if (!is_named(entry, name, naming) || (as_baseline && !entry->finished))
                continue;
            if (naming == BY_COMMIT && older && !text_equal(entry->git_commit, older->git_commit))
                return error_set(error, "'%s' starts more than one commit; give more of it", name);
            if (!as_baseline || !older || entry->kind == RUN_SWEEP || older->kind == RUN_BENCH)
                *found = entry;
        }
    }
    return true;
}

/* The next run with the same label and state of the tree, forward (1) or back (-1). */
static const RosterEntry *next_alike(const Roster *roster, const RosterEntry *from, int step)
{
    for (ptrdiff_t i = from - roster->entries + step; i >= 0 && i < (ptrdiff_t)roster->count;
         i += step) {
        const RosterEntry *entry = &roster->entries[i];
        if (text_equal(entry->label, from->label) && entry->git_dirty == from->git_dirty &&
            text_equal(entry->git_commit, from->git_commit))
            return entry;
    }
    return NULL;
}

/* A bench goes with the sweep that it follows. Only a clean commit shows that a second bench is
 * still of the same build, and then the last one counts. */
static Pair pair_up(const Roster *roster, const RosterEntry *anchor, bool finished_only)
{
    bool is_clean = anchor->git_commit && !anchor->git_dirty;
    if (anchor->kind == RUN_BENCH) {
        const RosterEntry *earlier = next_alike(roster, anchor, -1);
        while (is_clean && earlier && earlier->kind == RUN_BENCH)
            earlier = next_alike(roster, earlier, -1);
        bool fits = earlier && earlier->kind == RUN_SWEEP && (earlier->finished || !finished_only);
        return (Pair){fits ? earlier : NULL, anchor};
    }
    Pair pair = {anchor};
    for (const RosterEntry *later = next_alike(roster, anchor, 1);
         later && later->kind == RUN_BENCH; later = is_clean ? next_alike(roster, later, 1) : NULL)
        if (later->finished || !finished_only)
            pair.bench = later;
    return pair;
}

/* The path of a file that both runs read, and that changed between them; or NULL. */
static const char *changed_between(const Run *a, const Run *b)
{
    for (size_t i = 0; i < a->input_count; i++)
        for (size_t j = 0; j < b->input_count; j++)
            if (text_equal(a->inputs[i].path, b->inputs[j].path) &&
                text_equal(a->inputs[i].kind, b->inputs[j].kind) &&
                !text_equal(a->inputs[i].hash, b->inputs[j].hash))
                return a->inputs[i].path;
    bool same_subject = text_equal(a->subject_name, b->subject_name);
    return same_subject && !text_equal(a->subject_version, b->subject_version) ? a->subject_name
                                                                               : NULL;
}

static bool load_side(Store *store, Pair pair, Side *side, Error *error)
{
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
static bool check_stray_bench(Comparison *comparison, Store *store, const Roster *roster, Pair pair,
                              Error *error)
{
    if (pair.bench || pair.sweep == roster->entries)
        return true;
    const RosterEntry *stray = pair.sweep - 1;
    if (stray->kind != RUN_BENCH || pair_up(roster, stray, false).sweep)
        return true;
    Run run;
    bool ok = store_load_run(store, stray->id, &run, error);
    if (ok && run.verdict == VERDICT_FAIL)
        UNDECIDED(comparison,
                  "bench %" PRId64 " failed, but came before the sweep, so may be of another "
                  "build; run 'bench' after 'run', with the same label",
                  run.id);
    else if (ok)
        comparison_note(comparison,
                        "Bench %" PRId64 " is not the candidate's: it came before the sweep.",
                        run.id);
    run_free(&run);
    return ok;
}

static const char *hash_of_kind(const Run *run, const char *kind)
{
    for (size_t i = 0; i < run->input_count; i++)
        if (text_equal(run->inputs[i].kind, kind))
            return run->inputs[i].hash;
    return NULL;
}

static bool is_same_build(const Run *a, const Run *b)
{
    static const char *const kinds[] = {"subject", "program"};
    if (changed_between(a, b))
        return false;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (hash_of_kind(a, kinds[i]) && hash_of_kind(b, kinds[i]))
            return text_equal(hash_of_kind(a, kinds[i]), hash_of_kind(b, kinds[i]));
    return a->git_commit && !a->git_dirty;
}

/* `later` has a key for each benchmark that a later bench ran, true once its speed is settled or
 * its fault told. The candidate's own bench `is_judged` elsewhere. */
static void check_faults_answered(Comparison *comparison, const BenchList *list, bool is_judged,
                                  cJSON *later)
{
    for (const BenchResult *result = list->results; result < list->results + list->count;
         result++) {
        BenchVerdict verdict = result->paired.verdict;
        const cJSON *decided = json_get(later, result->name);
        bool is_open =
            verdict == BENCH_FAIL ? !decided : verdict == BENCH_SLOWER && !cJSON_IsTrue(decided);
        if (is_open && !is_judged)
            comparison_add(comparison, CHANGE_INCONCLUSIVE, EFFECT_UNDECIDED, result->name, NULL,
                           "it %s in bench %" PRId64 " of this build, and no later one shows "
                           "otherwise; run that bench again",
                           verdict == BENCH_FAIL ? "failed" : "was slower", result->run_id);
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
static bool check_earlier_benches(Comparison *comparison, Store *store, const Roster *roster,
                                  Pair pair, Error *error)
{
    const Side *side = &comparison->candidate;
    const Run *candidate = pair.bench ? &side->bench : &side->sweep;
    cJSON *later = cJSON_CreateObject();
    bool ok = true, is_same = true;
    for (const RosterEntry *entry = pair.bench ? pair.bench : pair.sweep; entry && ok && is_same;
         entry = next_alike(roster, entry, -1)) {
        if (entry->kind != RUN_BENCH || !entry->finished)
            continue;
        Run run = {0};
        BenchList list = {0};
        ok = store_load_run(store, entry->id, &run, error) &&
             store_load_benchmarks(store, entry->id, false, &list, error);
        is_same = ok && (entry == pair.bench || is_same_build(&run, candidate));
        if (is_same)
            check_faults_answered(comparison, &list, entry == pair.bench, later);
        bench_list_free(&list);
        run_free(&run);
    }
    cJSON_Delete(later);
    return ok;
}

bool compare_choose_candidate(Comparison *comparison, Store *store, const char *name, Error *error)
{
    Roster roster = {0};
    const RosterEntry *anchor = NULL;
    Side *side = &comparison->candidate;
    bool ok = !store || (store_load_roster(store, &roster, error) &&
                         find(&roster, name, false, &anchor, error));
    if (ok && !anchor)
        UNDECIDED(comparison,
                  "nothing was measured: there is no run '%s'; 'rigproof run' makes one", name);
    if (ok && anchor) {
        Pair pair = pair_up(&roster, anchor, false);
        ok = load_side(store, pair, side, error) &&
             check_stray_bench(comparison, store, &roster, pair, error) &&
             check_earlier_benches(comparison, store, &roster, pair, error);
        check_finished(comparison, &side->sweep);
        check_finished(comparison, &side->bench);
        const char *changed = changed_between(&side->sweep, &side->bench);
        if (changed)
            UNDECIDED(comparison,
                      "%s changed between run %" PRId64 " and bench %" PRId64
                      ", so they are of different builds; run both again",
                      changed, side->sweep.id, side->bench.id);
    }
    roster_free(&roster);
    return ok;
}

/* Ids differ between databases, so a copy is known by its uid. */
static bool is_candidate(const Comparison *comparison, const Roster *ours, const RosterEntry *run)
{
    const Side *side = &comparison->candidate;
    for (size_t i = 0; run && i < ours->count; i++)
        if (text_equal(ours->entries[i].uid, run->uid))
            return ours->entries[i].id == side->sweep.id || ours->entries[i].id == side->bench.id;
    return false;
}

static void note_unfinished(Comparison *comparison, const Roster *roster, const RosterEntry *anchor)
{
    for (size_t i = (size_t)(anchor - roster->entries); i < roster->count; i++) {
        const RosterEntry *entry = &roster->entries[i];
        if (!entry->finished && anchor->label && text_equal(entry->label, anchor->label))
            comparison_note(comparison,
                            "Run %" PRId64 " is newer than the baseline and has its label, but is "
                            "unfinished.",
                            entry->id);
    }
}

static bool take_baseline(Comparison *comparison, Store *store, const Roster *roster,
                          const RosterEntry *anchor, Error *error)
{
    Side *side = &comparison->baseline;
    note_unfinished(comparison, roster, anchor);
    if (!load_side(store, pair_up(roster, anchor, true), side, error))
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
    Roster roster = {0};
    const RosterEntry *anchor = NULL;
    bool ok = store_load_roster(store, &roster, error) && find(&roster, name, true, &anchor, error);
    Pair pair = ok && anchor ? pair_up(&roster, anchor, true) : (Pair){0};
    ids[0] = pair.sweep ? pair.sweep->id : 0;
    ids[1] = pair.bench ? pair.bench->id : 0;
    roster_free(&roster);
    return ok;
}

bool compare_choose_baseline(Comparison *comparison, Store *store, Store *baseline_store,
                             const char *name, Error *error)
{
    Roster ours = {0}, theirs = {0};
    const RosterEntry *anchor = NULL;
    bool ok = (!store || store_load_roster(store, &ours, error)) &&
              (!baseline_store || (store_load_roster(baseline_store, &theirs, error) &&
                                   find(&theirs, name, true, &anchor, error)));
    Pair pair = ok && anchor ? pair_up(&theirs, anchor, true) : (Pair){0};
    if (ok && !baseline_store)
        UNDECIDED(comparison, "there is no baseline: its database does not exist");
    else if (ok && !anchor)
        UNDECIDED(comparison,
                  "there is no baseline: %s has no finished run '%s'; 'rigproof history' lists "
                  "the runs, and --baseline names one",
                  store_path(baseline_store), name);
    else if (is_candidate(comparison, &ours, pair.sweep) ||
             is_candidate(comparison, &ours, pair.bench))
        UNDECIDED(comparison,
                  "the baseline '%s' is the candidate itself; run the new build under another "
                  "label, or name another baseline",
                  name);
    else if (ok)
        ok = take_baseline(comparison, baseline_store, &theirs, anchor, error);
    roster_free(&ours);
    roster_free(&theirs);
    return ok;
}

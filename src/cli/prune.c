#include "store/prune.h"

#include <inttypes.h>
#include <stdlib.h>

#include "base/memory.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "cli/publish.h"
#include "cli/setup.h"
#include "gate/compare.h"
#include "os/file.h"
#include "run/origin.h"

static const Option options[] = {
    {"--keep", "N", "Keep the newest N sweeps and the newest N benchmark runs (default 50)"},
    {"--keep-labelled", "N",
     "Of older runs, keep only the newest N with each label (default: all)"},
    {"--shards", NULL, "Also remove shards that wait to be merged"},
    {"--dry-run", NULL, "Say what would go, and change nothing"},
    {"--config", "FILE",
     "Whose policy names the baseline (default " DEFAULT_CONFIG ", and the newest run's)"},
    {0},
};

static void print_json(const Pruned *pruned, bool dry_run)
{
    cJSON *json = cJSON_CreateObject(), *removed = cJSON_AddArrayToObject(json, "removed");
    for (size_t i = 0; i < pruned->removed_count; i++)
        cJSON_AddItemToArray(removed, cJSON_CreateNumber((double)pruned->removed[i]));
    cJSON_AddNumberToObject(json, "kept", (double)pruned->kept);
    cJSON_AddNumberToObject(json, "being_written", (double)pruned->being_written);
    cJSON_AddNumberToObject(json, "bytes_before", (double)pruned->bytes_before);
    cJSON_AddNumberToObject(json, "bytes_after", (double)pruned->bytes_after);
    cJSON_AddBoolToObject(json, "dry_run", dry_run);
    say_json(json);
}

static void print_text(const Pruned *pruned, bool dry_run)
{
    const int64_t *ids = pruned->removed;
    size_t count = pruned->removed_count;
    say("%s %zu run%s", dry_run ? "Would remove" : "Removed", count, count == 1 ? "" : "s");
    for (size_t first = 0, last = 0; first < count; first = ++last) {
        while (last + 1 < count && ids[last + 1] == ids[last] + 1)
            last++;
        say("%s%" PRId64, first ? ", " : ": ", ids[first]);
        if (last > first)
            say("-%" PRId64, ids[last]);
    }
    say("\n%s %" PRId64, dry_run ? "Would keep" : "Kept", pruned->kept);
    if (pruned->being_written)
        say(", %" PRId64 " of them still being written", pruned->being_written);
    if (!dry_run)
        say("; the file went from %.1f to %.1f MB", (double)pruned->bytes_before / 1e6,
            (double)pruned->bytes_after / 1e6);
    say("\n");
}

static bool find_baseline(Store *store, const cJSON *config, int64_t ids[2], Error *error)
{
    Policy policy;
    return policy_read(config, &policy, error) &&
           compare_find_baseline(store, policy.baseline ? policy.baseline : DEFAULT_BASELINE, ids,
                                 error);
}

/* The config that the run read, as it stands now, or else as it was stored. */
static cJSON *config_of(const Run *run, Error *error)
{
    char *path = origin_path(run) ? path_join(run->folder, origin_path(run)) : NULL;
    cJSON *config = path && file_exists(path) ? config_json_read(path, error)
                                              : cJSON_Duplicate(run->config, true);
    free(path);
    return config;
}

/* The database may be pruned from outside its project, so its newest run is asked as well. */
static bool find_baselines(Store *store, const Args *args, int64_t ids[4], Error *error)
{
    RunList newest = {0};
    cJSON *at_hand = setup_read_config(args, error), *of_run = NULL;
    bool ok = at_hand && find_baseline(store, at_hand, ids, error) &&
              store_list_runs(store, NULL, 1, &newest, error) &&
              (!newest.count || ((of_run = config_of(newest.runs, error)) &&
                                 find_baseline(store, of_run, ids + 2, error)));
    cJSON_Delete(of_run);
    cJSON_Delete(at_hand);
    run_list_free(&newest);
    return ok;
}

static Exit prune(const Args *args, Error *error)
{
    int64_t baselines[4] = {0};
    PruneOptions wanted = {
        50,        INT32_MAX,          args_has(args, "--shards"), args_has(args, "--dry-run"),
        baselines, COUNT_OF(baselines)};
    if (!args_integer(args, "--keep", 0, INT32_MAX, &wanted.newest, error) ||
        !args_integer(args, "--keep-labelled", 1, INT32_MAX, &wanted.each_label, error))
        return EXIT_BAD_INPUT;
    Store *store = database_open(args, STORE_MUST_EXIST, error);
    Pruned pruned = {0};
    bool ok = store && find_baselines(store, args, baselines, error) &&
              store_prune(store, &wanted, &pruned, error);
    if (ok && pruned.shrink_problem.message[0])
        warn("new runs will reuse the space, but the file could not be made smaller: %s",
             pruned.shrink_problem.message);
    if (ok)
        (args_has(args, "--json") ? print_json : print_text)(&pruned, wanted.dry_run);
    free(pruned.removed);
    store_close(store);
    return ok ? EXIT_PASSED : EXIT_BAD_INPUT;
}

const Command prune_command = {
    .name = "prune",
    .summary = "Remove old runs, and give their space back",
    .details =
        "The newest runs stay, as do the policy's baseline, labelled runs, shards that wait\n"
        "to be merged, and runs that are being written. Runs that were killed go. Remembered\n"
        "failures stay.",
    .example = "rigproof prune --keep 20 --dry-run",
    .options = {options, database_options, json_options},
    .run = prune,
};

#include "store/merge.h"

#include <inttypes.h>
#include <stdlib.h>

#include "cli/commands.h"
#include "cli/output.h"
#include "cli/publish.h"
#include "os/file.h"

static bool is_unfinished(const Merge *merge)
{
    return merge->shards || (!merge->copied && !merge->present);
}

static void add_why_unfinished(const Merge *merge, Text *why)
{
    if (!merge->shards) {
        text_add(why, "there is no shard, and no other file has a finished run");
        return;
    }
    text_addf(why, "%zu of %d shards %s missing:", merge->missing_count, merge->shards,
              merge->missing_count == 1 ? "is" : "are");
    for (size_t i = 0; i < merge->missing_count; i++)
        text_addf(why, "%s %d", i ? "," : "", merge->missing[i]);
}

static Report report_of_no_run(const Args *args, const char *why)
{
    return (Report){.database = args->operands[0], .why_no_run = why};
}

static bool write_files(const Report *report, const Args *args, bool with_page, Error *error)
{
    char *path = with_page ? report_write(report, args, error) : NULL;
    bool ok = (path || !with_page) && summaries_write(args, report, error);
    free(path);
    return ok;
}

/* Copying runs is housekeeping, so it writes only the files that are asked for. */
static bool report_whole_runs(Store *store, const Args *args, const Merge *merge, Error *error)
{
    Report killed = report_of_no_run(args, "the newest run of an input is unfinished");
    bool with_page = args_has(args, "--out");
    if (!with_page && !args_has(args, "--junit") && !args_has(args, "--markdown"))
        return true;
    Report report = {0};
    bool ok = !merge->gravest_id ||
              report_load(store, number_exact((double)merge->gravest_id).text, &report, error);
    bool failed = report.run.finished && report.run.verdict == VERDICT_FAIL;
    ok = ok && write_files(merge->newest_is_unfinished && !failed ? &killed : &report, args,
                           with_page, error);
    report_free(&report);
    return ok;
}

static void print_json(const Merge *merge)
{
    cJSON *json = cJSON_CreateObject();
    cJSON_AddNullToObject(json, "run");
    json_add_string(json, "verdict", is_unfinished(merge) ? "unfinished" : NULL);
    cJSON_AddNumberToObject(json, "shards", merge->shards);
    cJSON *missing = cJSON_AddArrayToObject(json, "missing");
    for (size_t i = 0; i < merge->missing_count; i++)
        cJSON_AddItemToArray(missing, cJSON_CreateNumber(merge->missing[i]));
    cJSON_AddNumberToObject(json, "copied", (double)merge->copied);
    say_json(json);
}

/* For a merge that ends with no run of its own to tell of. */
static Exit tell_progress(Store *store, const Args *args, const Merge *merge, Error *error)
{
    bool unfinished = is_unfinished(merge);
    Text why = {0};
    if (unfinished)
        add_why_unfinished(merge, &why);
    Report none = report_of_no_run(args, why.data);
    bool ok = unfinished ? write_files(&none, args, true, error)
                         : report_whole_runs(store, args, merge, error);
    if (ok && args_has(args, "--json")) {
        print_json(merge);
    } else if (ok && merge->shards) {
        say_verdict("unfinished", 0);
        say(": %s\nThe others are kept; merge the rest into the same file.\n", why.data);
    } else if (ok && unfinished) {
        say("Nothing to merge: %s.\n", why.data);
    }
    text_free(&why);
    return !ok ? EXIT_BAD_INPUT : unfinished ? EXIT_INCONCLUSIVE : EXIT_PASSED;
}

static Exit tell(Store *store, const Args *args, const Merge *merge, Error *error)
{
    if (merge->unfinished)
        warn("unfinished runs that were not copied: %" PRId64, merge->unfinished);
    if (!args_has(args, "--json") && (merge->copied || merge->present))
        say("Whole runs: %" PRId64 " copied, %" PRId64 " there already\n", merge->copied,
            merge->present);
    if (!merge->run_id)
        return tell_progress(store, args, merge, error);
    return publish_run(store, number_exact((double)merge->run_id).text, args, error);
}

static Exit merge(const Args *args, Error *error)
{
    const char *path = args->operands[0], *const *inputs = args->operands + 1;
    int count = args->operand_count - 1;
    ShardList shards = {0};
    Error unread;
    /* A merge that is refused must not make a new database. In one that is there, it sees more. */
    bool ok = (merge_list_shards(inputs, count, &shards, &unread) &&
               shards_check_alike(&shards, &unread)) ||
              file_exists(path);
    bool has_page = shards.count || args_has(args, "--out");
    shard_list_free(&shards);
    if (has_page ? !report_check(path, &(Run){0}, args, error)
                 : !summaries_check(args, &(Run){0}, error))
        return EXIT_BAD_INPUT;
    if (!ok)
        *error = unread;
    Store *store = ok ? store_open(path, STORE_CREATE, error) : NULL;
    Merge merged = {0};
    ok = store && store_merge(store, inputs, count, &merged, error);
    Exit status = ok ? tell(store, args, &merged, error) : EXIT_BAD_INPUT;
    free(merged.missing);
    store_close(store);
    /* CI would show an earlier merge's summary as this one's. The first error is the one told. */
    Report none = report_of_no_run(args, error->message);
    if (status == EXIT_BAD_INPUT)
        summaries_write(args, &none, &(Error){0});
    return status;
}

const Command merge_command = {
    .name = "merge",
    .operands = "OUT.db IN.db...",
    .summary = "Join shards into one run, and copy whole runs between databases",
    .details =
        "Once every shard is in OUT.db, the run is reported and the exit code is its verdict's;\n"
        "while one is missing it is 3. Inputs with only whole runs give 0. Merging twice adds\n"
        "nothing. For shards that share a database, give it as both OUT.db and IN.db.\n"
        "Of whole runs, --junit, --markdown and --out tell the worst of the inputs' newest.",
    .example = "rigproof merge reports/rigproof.db shards/*/rigproof.db",
    .options = {report_options, listing_options, summary_options, json_options},
    .run = merge,
};

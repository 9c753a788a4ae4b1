#include "base/memory.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "formats/pose_sync.h"
#include "os/file.h"

static const Option options[] = {
    {"--allow-unshipped", NULL, "let a staged pose have no shipped copy"},
    {0},
};

static void print_json(const PoseSync *sync, const char *verdict, const char *reason)
{
    static const char *const keys[] = {"identical", "different", "staged_only", "shipped_only"};
    cJSON *json = cJSON_CreateObject();
    json_add_string(json, "verdict", verdict);
    json_add_string(json, "reason", reason);
    for (int state = 0; state < SYNC_STATE_COUNT; state++) {
        PathList names = {0};
        FOR_EACH (const SyncedPose, pose, sync->poses, sync->count)
            if ((int)pose->state == state)
                path_list_add(&names, path_name(pose->path));
        json_add_paths(json, keys[state], &names);
        path_list_free(&names);
    }
    say_json(json);
}

static void print_text(const PoseSync *sync, const char *verdict, const char *reason)
{
    say_verdict(verdict, 0);
    if (reason)
        say(": %s\n", reason);
    else
        say(": %zu identical, %zu different\n", pose_sync_count(sync, SYNC_IDENTICAL),
            pose_sync_count(sync, SYNC_DIFFERENT));
    for (SyncState state = SYNC_DIFFERENT; state < SYNC_STATE_COUNT; state++)
        FOR_EACH (const SyncedPose, pose, sync->poses, sync->count)
            if (pose->state == state)
                say("  %s %s\n", path_name(pose->path), pose->phrase);
}

static Exit judge(const Args *args, const PoseSync *sync)
{
    bool fails = pose_sync_count(sync, SYNC_DIFFERENT) ||
                 pose_sync_count(sync, SYNC_SHIPPED_ONLY) ||
                 (pose_sync_count(sync, SYNC_STAGED_ONLY) && !args_has(args, "--allow-unshipped"));
    const char *reason = NULL;
    if (file_same(args->operands[0], args->operands[1]))
        reason = "the two folders are one and the same";
    else if (!fails && !pose_sync_count(sync, SYNC_IDENTICAL))
        reason = "there are no .json files to compare";
    const char *verdict = reason ? "inconclusive" : fails ? "fail" : "pass";
    (args_has(args, "--json") ? print_json : print_text)(sync, verdict, reason);
    return reason ? EXIT_INCONCLUSIVE : fails ? EXIT_FAULT : EXIT_PASSED;
}

static Exit run(const Args *args, Error *error)
{
    PoseSync sync = {0};
    bool ok = pose_sync_compare(args->operands[0], args->operands[1], &sync, error);
    Exit exit = ok ? judge(args, &sync) : EXIT_BAD_INPUT;
    pose_sync_free(&sync);
    return exit;
}

const Command skin_sync_command = {
    .name = "skin sync",
    .operands = "STAGED_DIR SHIPPED_DIR",
    .summary = "Check that the shipped poses are the staged ones, byte for byte",
    .details = "It compares the .json files of the two folders, and copies nothing.",
    .example = "rigproof skin sync art/poses game/poses",
    .options = {options, json_options},
    .run = run,
};

#include <string.h>

#include "base/memory.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "os/file.h"

enum { MAX_POSE_BYTES = 64 << 20 };

static const Option options[] = {
    {"--allow-unshipped", NULL, "let a staged pose have no shipped copy"},
    {0},
};

typedef enum SyncState { IDENTICAL, DIFFERENT, STAGED_ONLY, SHIPPED_ONLY, STATE_COUNT } SyncState;

static const char *const state_keys[] = {"identical", "different", "staged_only", "shipped_only"};
static const char *const state_words[] = {"is identical", "differs", "is staged but not shipped",
                                          "is shipped but not staged"};

static bool compare_files(const char *a, const char *b, SyncState *state, Error *error)
{
    Text first = {0}, second = {0};
    bool ok =
        file_read(a, MAX_POSE_BYTES, &first, error) && file_read(b, MAX_POSE_BYTES, &second, error);
    bool same = first.length == second.length &&
                memcmp(text_string(&first), text_string(&second), first.length) == 0;
    *state = same ? IDENTICAL : DIFFERENT;
    text_free(&first);
    text_free(&second);
    return ok;
}

/* Walks the two sorted lists together, and files each name under its state. */
static bool sort_out(const PathList *staged, const PathList *shipped, PathList *names, Error *error)
{
    for (size_t i = 0, j = 0; i < staged->count || j < shipped->count;) {
        int order = i == staged->count ? 1 : -1;
        if (i < staged->count && j < shipped->count)
            order = strcmp(path_name(staged->paths[i]), path_name(shipped->paths[j]));
        SyncState state = order < 0 ? STAGED_ONLY : SHIPPED_ONLY;
        if (order == 0 && !compare_files(staged->paths[i], shipped->paths[j], &state, error))
            return false;
        path_list_add(&names[state], path_name(order > 0 ? shipped->paths[j] : staged->paths[i]));
        i += order <= 0;
        j += order >= 0;
    }
    return true;
}

static void print_json(const PathList *names, const char *verdict, const char *reason)
{
    cJSON *json = cJSON_CreateObject();
    json_add_string(json, "verdict", verdict);
    json_add_string(json, "reason", reason);
    for (int state = 0; state < STATE_COUNT; state++)
        json_add_paths(json, state_keys[state], &names[state]);
    say_json(json);
}

static void print_text(const PathList *names, const char *verdict, const char *reason)
{
    say_verdict(verdict, 0);
    if (reason)
        say(": %s\n", reason);
    else
        say(": %zu identical, %zu different\n", names[IDENTICAL].count, names[DIFFERENT].count);
    for (int state = DIFFERENT; state < STATE_COUNT; state++)
        for (size_t i = 0; i < names[state].count; i++)
            say("  %s %s\n", names[state].paths[i], state_words[state]);
}

static Exit judge(const Args *args, const PathList *names)
{
    bool fails = names[DIFFERENT].count || names[SHIPPED_ONLY].count ||
                 (names[STAGED_ONLY].count && !args_has(args, "--allow-unshipped"));
    const char *reason = NULL;
    if (file_same(args->operands[0], args->operands[1]))
        reason = "the two folders are one and the same";
    else if (!fails && names[IDENTICAL].count == 0)
        reason = "there are no .json files to compare";
    const char *verdict = reason ? "inconclusive" : fails ? "fail" : "pass";
    (args_has(args, "--json") ? print_json : print_text)(names, verdict, reason);
    return reason ? EXIT_INCONCLUSIVE : fails ? EXIT_FAULT : EXIT_PASSED;
}

static Exit run(const Args *args, Error *error)
{
    static const char *const suffixes[] = {".json", NULL};
    PathList staged = {0}, shipped = {0}, names[STATE_COUNT] = {0};
    bool ok = folder_list(args->operands[0], suffixes, &staged, error) &&
              folder_list(args->operands[1], suffixes, &shipped, error) &&
              sort_out(&staged, &shipped, names, error);
    Exit exit = ok ? judge(args, names) : EXIT_BAD_INPUT;
    path_list_free(&staged);
    path_list_free(&shipped);
    for (int state = 0; state < STATE_COUNT; state++)
        path_list_free(&names[state]);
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

#include <errno.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "base/trouble.h"
#include "cli/body.h"
#include "cli/commands.h"
#include "cli/output.h"
#include "os/console.h"
#include "os/environment.h"
#include "os/self.h"
#include "run/workers.h"

static const char JSON_OF_TROUBLE[] = "{\"verdict\": \"inconclusive\", \"reason\": ";

static bool asks_for_help(int count, char **words)
{
    for (int i = 0; i < count && !text_equal(words[i], "--"); i++)
        if (text_equal(words[i], "--help") || text_equal(words[i], "-h"))
            return true;
    return false;
}

_Static_assert((int)TROUBLE_EXIT_CODE == (int)EXIT_INCONCLUSIVE, "trouble decides nothing");

static void tell_trouble_in_json(const char *cause)
{
    trouble_tell_on_stderr(cause);
    console_write_trouble(stdout, JSON_OF_TROUBLE, cause);
}

static Exit run_command_line(const Command *command, const Args *args, Error *error)
{
    bool wants_json = args_has(args, "--json");
    if (wants_json)
        trouble_tell_by(tell_trouble_in_json);
    Exit status = command->run(args, error);
    if (status != EXIT_BAD_INPUT)
        return status;
    if (error->kind != ERROR_TROUBLE) {
        hand_map_error_locate(command, args, error);
        return status;
    }
    complain("%s", error->message);
    if (wants_json)
        console_write_trouble(stdout, JSON_OF_TROUBLE, error->message);
    return EXIT_INCONCLUSIVE;
}

static Exit dispatch(int count, char **words, Error *error)
{
    if (count == 1 && text_equal(words[0], "--version")) {
        say("rigproof %s\n", RIGPROOF_VERSION);
        return EXIT_PASSED;
    }
    int in_group = count > 0 && command_is_group(words[0]);
    if (count == in_group || asks_for_help(1, words + in_group)) {
        help_print_list(in_group ? words[0] : NULL);
        error_write(error, "name a command");
        return count == in_group ? EXIT_BAD_INPUT : EXIT_PASSED;
    }
    int used;
    const Command *command = command_find(count, (const char *const *)words, &used, error);
    if (!command)
        return EXIT_BAD_INPUT;
    if (asks_for_help(count, words)) {
        help_print_command(command);
        return EXIT_PASSED;
    }
    Args args;
    bool parsed = args_parse(command, count - used, words + used, &args, error);
    Exit status = parsed ? run_command_line(command, &args, error) : EXIT_BAD_INPUT;
    args_free(&args);
    return status;
}

/* cJSON would drop an item that it could not allocate, and the rest would read as valid. */
static void *allocate_for_json(size_t size)
{
    return memory_resize(NULL, size, 1);
}

int main(int argc, char **argv)
{
    console_prepare();
    environment_take_arguments(&argc, &argv);
    cJSON_InitHooks(&(cJSON_Hooks){allocate_for_json, free});
    self_survive_size_limit();
    workers_serve_if_asked(argc, argv);
    self_catch_crashes(true);
    Error error = {0};
    Exit status = dispatch(argc - 1, argv + 1, &error);
    if (status == EXIT_BAD_INPUT)
        complain("%s", error.message);
    if (fflush(stdout) != 0 || ferror(stdout)) {
        complain("cannot write the output: %s", strerror(errno));
        return EXIT_BAD_INPUT;
    }
    return (int)status;
}

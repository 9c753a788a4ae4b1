#include <string.h>

#include "cli/commands.h"

static bool same_option(const Option *a, const Option *b)
{
    return text_equal(a->name, b->name) && text_equal(a->value, b->value) &&
           text_equal(a->help, b->help) && a->repeats == b->repeats;
}

static int count_uses(const Option *wanted)
{
    int uses = 0;
    const Option *option;
    for (const Command *const *command = commands; *command; command++)
        for (int i = 0; (option = command_option(*command, i)); i++)
            uses += same_option(option, wanted);
    return uses;
}

/* The meaning that most commands give a flag, if several do. Only one meaning is shared, so that
 * the flag's name is enough to look it up. */
static bool is_shared(const Option *wanted)
{
    int uses = count_uses(wanted);
    const Option *option;
    for (const Command *const *command = commands; *command; command++)
        for (int i = 0; (option = command_option(*command, i)); i++)
            if (text_equal(option->name, wanted->name) && !same_option(option, wanted) &&
                count_uses(option) >= uses)
                return false;
    return uses > 1;
}

static void add_option(Text *out, const Option *option)
{
    text_addf(out, "- `%s%s%s`: ", option->name, option->value ? " " : "",
              option->value ? option->value : "");
    for (const char *at = option->help; *at; at++)
        text_addf(out, "%s%c", strchr("*<\\", *at) ? "\\" : "", *at);
    text_add(out, option->repeats ? " (repeatable)\n" : "\n");
}

/* Adds to `shared` the meaning of each shared option that it lacks. */
static void add_command(Text *out, const Command *command, Text *shared)
{
    text_addf(out, "\n## %s\n\n%s.\n\n```text\n", command->name, command->summary);
    help_add_usage(out, command);
    if (command->details)
        text_addf(out, "\n\n%s", command->details);
    text_add(out, command->options[0] ? "\n```\n\n" : "\n```\n");
    Text names = {0};
    const Option *option;
    for (int i = 0; (option = command_option(command, i)); i++) {
        Text line = {0};
        add_option(&line, option);
        if (!is_shared(option)) {
            text_add(out, line.data);
        } else {
            text_addf(&names, "%s`%s`", names.length ? ", " : "", option->name);
            if (!strstr(text_string(shared), line.data))
                text_add(shared, line.data);
        }
        text_free(&line);
    }
    if (names.length)
        text_addf(out, "- [Shared](#shared-options): %s\n", names.data);
    text_free(&names);
}

void help_add_markdown(Text *out)
{
    text_add(out, "# Commands\n\n<!-- Written by scripts/reference.py. -->\n\n"
                  "Exit codes: 0 passed, 1 found a fault, 2 bad usage or input, 3 inconclusive.\n"
                  "`rigproof COMMAND --help` adds an example.\n");
    Text shared = {0};
    for (const Command *const *command = commands; *command; command++)
        add_command(out, *command, &shared);
    text_addf(out, "\n## Shared options\n\n%s", text_string(&shared));
    text_free(&shared);
}

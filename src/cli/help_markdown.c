/* The manual's page of commands. It explains an option that several commands take only once. */
#include <string.h>

#include "cli/arm_state.h"
#include "cli/commands.h"
#include "cli/posing.h"
#include "cli/publish.h"
#include "cli/setup.h"

/* Options that go together, each set held as a command so that command_option can walk it. */
static const Command groups[] = {
    {.name = "Body", .options = {body_options}},
    {.name = "Posing", .options = {posing_options}},
    {.name = "Movement", .options = {arm_state_options}},
    {.name = "Rig", .options = {arm_rig_options}},
    {.name = "Baseline", .options = {baseline_options}},
    {.name = "Summary", .options = {summary_options}},
    {0},
};

static bool same_option(const Option *a, const Option *b)
{
    return text_equal(a->name, b->name) && text_equal(a->value, b->value) &&
           text_equal(a->help, b->help) && a->repeats == b->repeats;
}

static bool takes_option(const Command *command, const Option *wanted)
{
    const Option *option;
    for (int i = 0; (option = command_option(command, i)); i++)
        if (same_option(option, wanted))
            return true;
    return false;
}

static bool takes_group(const Command *command, const Command *group)
{
    const Option *option;
    for (int i = 0; (option = command_option(group, i)); i++)
        if (!takes_option(command, option))
            return false;
    return true;
}

/* Whether the command takes the option, and neither a group nor the page's head says so. */
static bool takes_singly(const Command *command, const Option *option)
{
    for (const Command *group = groups; group->name; group++)
        if (takes_option(group, option) && takes_group(command, group))
            return false;
    return !same_option(option, json_options) && takes_option(command, option);
}

static int count_uses(const Option *option)
{
    int uses = 0;
    for (const Command *const *command = commands; *command; command++)
        uses += takes_singly(*command, option);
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

static void add_escaped(Text *out, const char *words)
{
    for (const char *at = words; *at; at++)
        text_addf(out, "%s%c", strchr("*<\\", *at) ? "\\" : "", *at);
}

static void add_option(Text *out, const Option *option)
{
    text_addf(out, "- `%s%s%s`: ", option->name, option->value ? " " : "",
              option->value ? option->value : "");
    add_escaped(out, option->help);
    text_add(out, option->repeats ? " (repeatable)\n" : "\n");
}

static void add_description(Text *out, const Command *command)
{
    text_addf(out, "\n## `%s%s%s`\n\n%s.\n", command->name, command->operands ? " " : "",
              command->operands ? command->operands : "", command->summary);
    if (!command->details)
        return;
    bool has_columns = strstr(command->details, "  ") != NULL;
    if (has_columns) {
        text_addf(out, "\n```text\n%s\n```\n", command->details);
    } else {
        add_escaped(out, command->details);
        text_add(out, "\n");
    }
}

/* Adds to `shared` the meaning of each shared option that it lacks. */
static void add_options(Text *out, const Command *command, Text *shared)
{
    Text own = {0}, names = {0};
    for (const Command *group = groups; group->name; group++)
        if (takes_group(command, group))
            text_addf(&names, "%s%s", names.length ? ", " : "", group->name);
    const Option *option;
    for (int i = 0; (option = command_option(command, i)); i++) {
        if (!takes_singly(command, option))
            continue;
        Text line = {0};
        add_option(&line, option);
        if (!is_shared(option)) {
            text_add(&own, line.data);
        } else {
            text_addf(&names, "%s`%s`", names.length ? ", " : "", option->name);
            if (!strstr(text_string(shared), line.data))
                text_add(shared, line.data);
        }
        text_free(&line);
    }
    if (names.length)
        text_addf(&own, "- [Shared](#shared-options): %s\n", names.data);
    if (own.length)
        text_addf(out, "\n%s", own.data);
    text_free(&own);
    text_free(&names);
}

static void add_head(Text *out)
{
    text_add(out, "# Commands\n\n<!-- Written by scripts/reference.py. -->\n\n"
                  "Each heading is what follows `rigproof`, and `--help` adds an example.\n"
                  "Exit codes: 0 passed, 1 found a fault, 2 bad usage or input, 3 inconclusive.\n"
                  "`--json` prints one JSON document instead of text, in every command but");
    const char *separator = " ";
    for (const Command *const *command = commands; *command; command++)
        if (!takes_option(*command, json_options)) {
            text_addf(out, "%s`%s`", separator, (*command)->name);
            separator = ", ";
        }
    text_add(out, ".\n");
}

void help_add_markdown(Text *out)
{
    add_head(out);
    Text shared = {0};
    for (const Command *const *command = commands; *command; command++) {
        add_description(out, *command);
        add_options(out, *command, &shared);
    }
    text_addf(out, "\n## Shared options\n\n%s", text_string(&shared));
    text_free(&shared);
    for (const Command *group = groups; group->name; group++) {
        text_addf(out, "\n### %s\n\n", group->name);
        const Option *option;
        for (int i = 0; (option = command_option(group, i)); i++)
            add_option(out, option);
    }
}

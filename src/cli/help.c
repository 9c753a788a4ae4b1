
#include "cli/commands.h"
#include "cli/output.h"

void help_add_usage(Text *out, const Command *command)
{
    text_addf(out, "rigproof %s%s%s%s", command->name, command->operands ? " " : "",
              command->operands ? command->operands : "", command->options[0] ? " [OPTIONS]" : "");
}

void help_print_command(const Command *command)
{
    Text line = {0};
    help_add_usage(&line, command);
    say("Usage: %s\n\n%s.\n", text_string(&line), command->summary);
    text_free(&line);
    if (command->details)
        say("\n%s\n", command->details);
    if (command->options[0])
        say("\nOptions:\n");
    const Option *option;
    for (int i = 0; (option = command_option(command, i)); i++) {
        char usage[64];
        text_put(usage, sizeof usage, "%s %s", option->name, option->value ? option->value : "");
        say("  %-22s %s%s\n", usage, option->help, option->repeats ? " (repeatable)" : "");
    }
    say("\nExample:\n  %s\n", command->example);
}

void help_print_list(const char *group)
{
    say("rigproof checks and benchmarks game characters' arms and hands.\n\n"
        "Usage: rigproof COMMAND [ARGUMENTS]\n\n");
    for (const Command *const *command = commands; *command; command++)
        if (!group || text_starts_with((*command)->name, group))
            say("  %-20s %s\n", (*command)->name, (*command)->summary);
    say("\nExit codes: 0 passed, 1 found a fault, 2 bad usage or input, 3 inconclusive.\n"
        "'rigproof COMMAND --help' gives a command's options.\n\n"
        "Example:\n  rigproof run hero.glb\n");
}

static void add_setting(Text *out, const Setting *setting)
{
    static const char *const looser[] = {
        [LOOSER_HIGHER] = "higher", [LOOSER_LOWER] = "lower",       [LOOSER_MORE] = "more",
        [LOOSER_FEWER] = "fewer",   [LOOSER_NARROWER] = "narrower", [LOOSER_WIDER] = "wider",
        [LOOSER_OFF] = "off"};
    const char *group = setting->group, *flag = setting->flag.name;
    text_addf(out, "| `%s%s%s` | ", group ? group : "", group ? "." : "", setting->key);
    text_addf(out, flag ? "`%s` | " : "| ", flag);
    text_addf(out, "%s | %s | %s | %s | %s |\n",
              setting->choices    ? setting->choices[0]
              : setting->fallback ? number_exact(setting->fallback).text
                                  : "",
              setting->unit ? setting->unit : "",
              setting->section & SECTIONS_PER_BODY ? "body" : "project",
              looser[setting->looser] ? looser[setting->looser] : "",
              setting->meaning ? setting->meaning : setting->flag.help);
}

static void add_settings(Text *out)
{
    text_add(out, "| Key | Flag | Default | Unit | Scope | Looser if | Meaning |\n"
                  "|---|---|---|---|---|---|---|\n");
    FOR_EACH_SETTING (setting, SECTIONS_ALL)
        add_setting(out, setting);
}

static bool print_reference(const Args *args, Error *error)
{
    static const char *const formats[] = {"man", "bash", "markdown", "settings", NULL};
    static void (*const writers[])(Text *) = {help_add_man_page, help_add_bash_completion,
                                              help_add_markdown, add_settings};
    int format = 0;
    if (args->operand_count > 0)
        return error_set(error, "--format covers every command; leave out '%s'", args->operands[0]);
    if (!args_choice(args, "--format", formats, &format, error))
        return false;
    Text text = {0};
    writers[format](&text);
    say("%s", text_string(&text));
    text_free(&text);
    return true;
}

static Exit help(const Args *args, Error *error)
{
    if (args_has(args, "--format"))
        return print_reference(args, error) ? EXIT_PASSED : EXIT_BAD_INPUT;
    if (args->operand_count == 0 ||
        (args->operand_count == 1 && command_is_group(args->operands[0]))) {
        help_print_list(args->operand_count ? args->operands[0] : NULL);
        return EXIT_PASSED;
    }
    int used;
    const Command *command = command_find(args->operand_count, args->operands, &used, error);
    if (!command)
        return EXIT_BAD_INPUT;
    help_print_command(command);
    return EXIT_PASSED;
}

static const Option options[] = {
    {"--format", "man|bash|markdown|settings",
     "Print all as a man page, a bash completion or Markdown; or the config's keys"},
    {0},
};

const Command help_command = {
    .name = "help",
    .operands = "[[GROUP] COMMAND]",
    .summary = "List the commands, or explain one",
    .example = "rigproof help skin stretch",
    .options = {options},
    .run = help,
};

#include <limits.h>

#include "base/embedded.h"
#include "cli/commands.h"

/* roff reads a leading dot or quote as a request, and would print curly quotes and hyphens
 * that a shell does not understand. */
static void add_roff(Text *out, const char *text)
{
    static const char *const escapes[UCHAR_MAX + 1] = {
        ['\\'] = "\\e", ['-'] = "\\-", ['\''] = "\\(aq", ['"'] = "\\(dq"};
    for (const char *at = text; *at; at++) {
        if (*at == '.' && (at == text || at[-1] == '\n'))
            text_add(out, "\\&");
        if (escapes[(unsigned char)*at])
            text_add(out, escapes[(unsigned char)*at]);
        else
            text_add_bytes(out, at, 1);
    }
}

static void add_between(Text *out, const char *before, const char *text, const char *after)
{
    text_add(out, before);
    add_roff(out, text);
    text_add(out, after);
}

static void add_command(Text *out, const Command *command)
{
    Text usage = {0};
    help_add_usage(&usage, command);
    add_between(out, ".SS \"", text_string(&usage), "\"\n");
    text_free(&usage);
    add_between(out, "", command->summary, ".\n");
    if (command->details)
        add_between(out, ".PP\n.nf\n", command->details, "\n.fi\n");
    const Option *option;
    for (int i = 0; (option = command_option(command, i)); i++) {
        add_between(out, ".TP\n\\fB", option->name, "\\fR");
        if (option->value)
            add_between(out, " \\fI", option->value, "\\fR");
        add_between(out, "\n", option->help, option->repeats ? " (repeatable)\n" : "\n");
    }
    add_between(out, ".PP\nExample:\n.RS\n.EX\n", command->example, "\n.EE\n.RE\n");
}

void help_add_man_page(Text *out)
{
    text_add(out, ".TH RIGPROOF 1 \"\" \"rigproof " RIGPROOF_VERSION "\"\n");
    text_add(out, embedded_text("src/cli/help_head.roff"));
    for (const Command *const *command = commands; *command; command++)
        add_command(out, *command);
    text_add(out, embedded_text("src/cli/help_tail.roff"));
}

#include <string.h>

#include "base/embedded.h"
#include "cli/commands.h"

static int first_word_length(const char *name)
{
    return (int)strcspn(name, " ");
}

/* A value such as "gltf|godot" lists its choices; one with capitals only names a kind. */
static void add_choices(Text *out, const char *value)
{
    if (strspn(value, "abcdefghijklmnopqrstuvwxyz|") != strlen(value))
        return;
    for (const char *at = value; *at; at++)
        text_add_bytes(out, *at == '|' ? " " : at, 1);
}

static void add_command(Text *out, const Command *command)
{
    const char *name = command->name;
    int length = first_word_length(name);
    if (name[length])
        text_addf(out, "_rigproof_words['rigproof %.*s']+='%s '\n", length, name,
                  name + length + 1);
    text_addf(out, "_rigproof_words['rigproof %s']='", name);
    const Option *option;
    for (int i = 0; (option = command_option(command, i)); i++)
        text_addf(out, "%s ", option->name);
    text_add(out, "--help'\n");
    for (int i = 0; (option = command_option(command, i)); i++) {
        if (!option->value)
            continue;
        text_addf(out, "_rigproof_values['rigproof %s %s']='", name, option->name);
        add_choices(out, option->value);
        text_add(out, "'\n");
    }
}

void help_add_bash_completion(Text *out)
{
    text_add(out, embedded_text("src/cli/help_completion.bash"));
    text_add(out, "_rigproof_values=()\n_rigproof_words=([rigproof]='");
    const char *previous = "";
    for (const Command *const *command = commands; *command; command++) {
        const char *name = (*command)->name;
        int length = first_word_length(name);
        if (strncmp(previous, name, (size_t)length + 1) != 0)
            text_addf(out, "%.*s ", length, name);
        previous = name;
    }
    text_add(out, "--help --version')\n");
    for (const Command *const *command = commands; *command; command++)
        add_command(out, *command);
}

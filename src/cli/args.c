#include <ctype.h>
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "cli/command.h"
#include "config/config.h"
#include "os/shell_word.h"
#include "sample/sample.h"

const Option json_options[] = {
    {"--json", NULL, "Print one JSON document instead of text"},
    {0},
};

static bool is_option(const char *word)
{
    return word[0] == '-' && word[1] && !isdigit((unsigned char)word[1]) && word[1] != '.';
}

const Option *command_option(const Command *command, int index)
{
    for (int group = 0; group < MAX_OPTION_GROUPS && command->options[group]; group++)
        for (const Option *own = command->options[group]; own->name || own->sections; own++) {
            if (own->help && index-- == 0)
                return own;
            FOR_EACH_SETTING (setting, own->help ? 0 : own->name ? SECTIONS_ALL : own->sections)
                if (setting->flag.name &&
                    (!own->name || text_equal(own->name, setting->flag.name)) && index-- == 0)
                    return &setting->flag;
        }
    return NULL;
}

static const Option *find_option(const Command *command, const char *name, Error *error)
{
    Suggestion suggestion = {name};
    const Option *option;
    for (int i = 0; (option = command_option(command, i)); i++) {
        if (text_equal(option->name, name))
            return option;
        suggestion_offer(&suggestion, option->name);
    }
    error_write(error, "'%s' has no option '%s'", command->name, name);
    suggestion_explain(&suggestion, error);
    return NULL;
}

/* Whether a word may be a path, by its look and by its name in the usage, such as FILE. */
static bool may_be_path(const char *word, const char *usage)
{
    static const char *const texts[] = {"CMD", "GLOB", "NAME", "RUN", "TEXT"};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        if (strstr(usage, texts[i]))
            return false;
    /* A bare word may be a pose or a side, and --hello may be JSON. */
    return strstr(usage, "...") ? !sample_is_name(word) : strpbrk(word, "./\\") && *word != '{';
}

/* Gives the word in the spelling that the program uses, which `args` owns. */
static const char *take_word(Args *args, const char *word, const char *usage)
{
    return *APPEND(args->words.paths, args->words.count) =
               may_be_path(word, usage) ? path_from_typed(word) : text_copy(word);
}

static void take_operand(const Command *command, const char *word, Args *args)
{
    const char *usage = command->operands ? command->operands : "";
    size_t first = args->words.count;
    if (strstr(usage, "...") && may_be_path(word, usage))
        path_list_add_typed(&args->words, word);
    else
        take_word(args, word, usage);
    for (size_t i = first; i < args->words.count; i++)
        *APPEND(args->operands, args->operand_count) = args->words.paths[i];
}

/* Takes the option at words[*at], and its value. */
static bool take_option(const Command *command, int count, char **words, int *at, Args *args,
                        Error *error)
{
    const char *word = words[*at], *equals = strchr(word, '=');
    char name[128];
    text_put(name, sizeof name, "%.*s", (int)strcspn(word, "="), word);
    const Option *option = find_option(command, name, error);
    if (!option)
        return false;
    if (!option->repeats && args_has(args, name))
        return error_set(error, "%s is given twice; keep one", name);
    if (!option->value && equals)
        return error_set(error, "%s takes no value", name);
    const char *value = equals ? equals + 1 : "";
    if (option->value && !equals && *at + 1 < count && !text_starts_with(words[*at + 1], "--"))
        value = words[++*at];
    if (option->value && !*value)
        return error_set(error, "%s needs a value: %s %s", name, name, option->value);
    args->given[args->given_count++] =
        (GivenOption){option, option->value ? take_word(args, value, option->value) : value};
    return true;
}

static int count_words(const char *text, size_t length)
{
    int count = 0;
    for (size_t i = 0; i < length; i++)
        count += text[i] != ' ' && (i == 0 || text[i - 1] == ' ');
    return count;
}

static bool check_operand_count(const Command *command, const Args *args, Error *error)
{
    const char *usage = command->operands ? command->operands : "", *bar = strstr(usage, " | ");
    const char *longest = bar ? bar + strlen(" | ") : usage;
    int most = count_words(longest, strlen(longest));
    if (args->operand_count < count_words(usage, strcspn(usage, "[|")))
        return error_set(error, "too few arguments; usage: rigproof %s %s", command->name, usage);
    return args->operand_count <= most || strstr(usage, "...") ||
           error_set(error, "unexpected argument '%s'; usage: rigproof %s %s", args->operands[most],
                     command->name, usage);
}

bool args_parse(const Command *command, int count, char **words, Args *args, Error *error)
{
    *args = (Args){.given = NEW(GivenOption, count), .config = NEW(Config, 1)};
    bool options_ended = false;
    for (int at = 0; at < count; at++) {
        if (options_ended || !is_option(words[at]))
            take_operand(command, words[at], args);
        else if (text_equal(words[at], "--"))
            options_ended = true;
        else if (!take_option(command, count, words, &at, args, error))
            return false;
    }
    *APPEND(args->operands, args->operand_count) = NULL;
    args->operand_count--;
    return check_operand_count(command, args, error);
}

void args_free(Args *args)
{
    path_list_free(&args->words);
    free(args->operands);
    free(args->given);
    config_free(args->config);
    free(args->config);
}

const char *args_nth(const Args *args, const char *name, int index)
{
    for (int i = 0; i < args->given_count; i++)
        if (text_equal(args->given[i].option->name, name) && index-- == 0)
            return args->given[i].value;
    return NULL;
}

bool args_has(const Args *args, const char *name)
{
    return args_nth(args, name, 0) != NULL;
}

const char *args_string(const Args *args, const char *name, const char *fallback)
{
    const char *value = args_nth(args, name, 0);
    return value ? value : fallback;
}

cJSON *args_list(const Args *args, const char *name, const char *separators)
{
    cJSON *list = cJSON_CreateArray();
    for (int i = 0; args_nth(args, name, i); i++) {
        char *copy = text_copy(args_nth(args, name, i));
        for (char *word = copy; (word = strtok(word, separators)); word = NULL)
            cJSON_AddItemToArray(list, cJSON_CreateString(word));
        free(copy);
    }
    return list;
}

void args_repeat(const Args *args, const char *name, Text *text)
{
    const char *value;
    for (int i = 0; (value = args_nth(args, name, i)); i++) {
        text_addf(text, " %s%s", name, *value ? " " : "");
        if (*value)
            text_add_shell_word(text, value);
    }
}

bool args_number(const Args *args, const char *name, double min, double max, double *number,
                 Error *error)
{
    const char *word = args_nth(args, name, 0);
    double value;
    if (!word)
        return true;
    if (!text_to_number(word, &value) || value < min || value > max)
        return error_set(error, "%s: '%s' is not a number from %g to %g", name, word, min, max);
    *number = value;
    return true;
}

bool args_integer(const Args *args, const char *name, int64_t min, int64_t max, int64_t *integer,
                  Error *error)
{
    const char *word = args_nth(args, name, 0);
    double value;
    if (!word)
        return true;
    if (!text_to_number(word, &value) || value != floor(value) || value < (double)min ||
        value > (double)max || fabs(value) >= 0x1p53)
        return error_set(error, "%s: '%s' is not a whole number from %" PRId64 " to %" PRId64, name,
                         word, min, max);
    *integer = (int64_t)value;
    return true;
}

bool args_choice(const Args *args, const char *name, const char *const *choices, int *choice,
                 Error *error)
{
    const char *word = args_nth(args, name, 0);
    return !word || setting_choose(name, word, choices, choice, error);
}

bool args_operand_numbers(const Args *args, int first, int count, double *numbers, Error *error)
{
    for (int i = 0; i < count; i++)
        if (!text_to_number(args->operands[first + i], &numbers[i]))
            return error_set(error, "'%s' is not a number", args->operands[first + i]);
    return true;
}

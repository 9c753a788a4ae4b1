/* A command is a row of data and one function. Parsing and help come from the row. */
#pragma once

#include "config/settings.h"
#include "os/file.h"

typedef enum Exit {
    EXIT_PASSED = 0,
    EXIT_FAULT = 1,
    EXIT_BAD_INPUT = 2, /* the command has filled its Error, which main prints */
    EXIT_INCONCLUSIVE = 3,
} Exit;

/* As error_set, for a function that gives an Exit. */
#define bad_input(error, ...) (error_write(error, __VA_ARGS__), EXIT_BAD_INPUT)

typedef struct GivenOption {
    const Option *option;
    const char *value;
} GivenOption;

typedef struct Args {
    const char **operands; /* ends in NULL */
    int operand_count;
    GivenOption *given;
    int given_count;
    PathList words;        /* what those two point into */
    struct Config *config; /* the command's own; empty until it is read, see cli/setup.h */
} Args;

enum { MAX_OPTION_GROUPS = 10 };

typedef struct Command {
    const char *name; /* "run" or "skin stretch" */
    /* As the usage line shows them, which also says how many may be given: "NEEDED [OPTIONAL]",
     * "REPEATED..." or "ONE | TWO WORDS". NULL for none. */
    const char *operands;
    const char *summary; /* one line */
    const char *details; /* optional paragraphs for --help */
    const char *example;
    const Option *options[MAX_OPTION_GROUPS]; /* each group ends in {0} */
    Exit (*run)(const Args *args, Error *error);
} Command;

/* The group that holds --json. */
extern const Option json_options[];

/* Option number `index` of a command, over all its groups; NULL past the last. */
const Option *command_option(const Command *command, int index);

bool args_parse(const Command *command, int count, char **words, Args *args, Error *error);
void args_free(Args *args);

bool args_has(const Args *args, const char *name);
const char *args_string(const Args *args, const char *name, const char *fallback);
/* The value of a repeated option's use number `index`, or NULL past the last. */
const char *args_nth(const Args *args, const char *name, int index);
/* All values of an option, each cut at `separators`, as a new array. */
cJSON *args_list(const Args *args, const char *name, const char *separators);
/* Adds a space and the option as it was given, if it was, for a shell to read. */
void args_repeat(const Args *args, const char *name, Text *text);
/* These leave the output as it was when the option is absent. */
bool args_number(const Args *args, const char *name, double min, double max, double *number,
                 Error *error);
bool args_integer(const Args *args, const char *name, int64_t min, int64_t max, int64_t *integer,
                  Error *error);
/* The index of the value in the NULL-terminated `choices`. */
bool args_choice(const Args *args, const char *name, const char *const *choices, int *choice,
                 Error *error);
/* Reads `count` operands, from number `first`, as finite numbers. */
bool args_operand_numbers(const Args *args, int first, int count, double *numbers, Error *error);

/* The standard streams. */
#pragma once

#include <stdbool.h>
#include <stdio.h>

/* Makes them carry UTF-8 and escape sequences byte for byte. Call it first. */
void console_prepare(void);
/* Whether it takes colours and a progress bar. */
bool console_is_terminal(FILE *stream);
/* As fputs, but a terminal gets the text in one piece, so that no character is split. */
void console_write(FILE *stream, const char *text);
/* Moves stdin and stdout out of reach of code that prints or reads, such as a plugin, and gives
 * them. That code then reads nothing, and prints on stderr. */
bool console_take(FILE **input, FILE **output);
/* Writes `json_lead`, the cause as a JSON string, and "}\n". It passes by the stream's buffer and
 * allocates nothing, so it works in any trouble. */
void console_write_trouble(FILE *stream, const char *json_lead, const char *cause);

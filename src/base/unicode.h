/* UTF-8: what is valid, and what is safe to show. */
#pragma once

#include <stdint.h>

#include "base/text.h"

/* The length of the valid UTF-8 character at `string`, or 0. */
size_t utf8_decode(const char *string, uint32_t *code);

/* Adds `string` with U+FFFD for each invalid byte and each control character but newline and
 * tab, so that it cannot drive a terminal or break an XML file. */
void text_add_printable(Text *text, const char *string);

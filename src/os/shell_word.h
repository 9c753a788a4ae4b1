#pragma once

#include "base/text.h"

/* Adds `word` so that the platform's shell, sh or cmd.exe, reads it back as one argument. */
void text_add_shell_word(Text *text, const char *word);

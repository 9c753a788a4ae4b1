/* The command that mends a fault, ready to paste. */
#pragma once

#include "skin/character/character.h"

/* Adds a flag without which repair would read a body otherwise than this process does. It holds for
 * every body. `value` may be NULL. */
void repair_command_add_flag(const char *flag, const char *value);
void repair_command_forget_flags(void);
/* Adds one whole line. */
void repair_command_add(const Character *character, Text *text);

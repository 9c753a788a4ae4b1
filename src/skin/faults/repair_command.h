/* The command that mends a fault, ready to paste. */
#pragma once

#include "skin/character/character.h"

/* Adds one whole line. */
void repair_command_add(const Character *character, Text *text);

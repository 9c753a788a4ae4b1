/* The table of commands as a man page, a bash completion and a page of the manual. */
#pragma once

#include "base/text.h"
#include "cli/command.h"

/* "rigproof NAME OPERANDS [OPTIONS]". */
void help_add_usage(Text *out, const Command *command);

void help_add_man_page(Text *out);
void help_add_bash_completion(Text *out);
void help_add_markdown(Text *out);

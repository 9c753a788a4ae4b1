/* What the program was started with, as UTF-8. */
#pragma once

/* Takes main's arguments. The new ones last as long as the process. */
void environment_take_arguments(int *count, char ***words);
/* A new string, or NULL if the variable is unset or empty. */
char *environment_value(const char *name);

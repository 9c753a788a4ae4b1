/* The files that this process has read or relies on, so that no output replaces one. A file is
 * known by its identity, whichever link or path leads to it. */
#pragma once

#include <stdbool.h>

/* `role` is a literal such as "the database", or NULL. A file that is not there is ignored. */
void file_note_input(const char *path, const char *role);
/* Also gives the role that the file was first noted with. */
bool file_is_input(const char *path, const char **role);

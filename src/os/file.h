/* Files and paths. Errors name the path. A path is UTF-8 with forward slashes on every platform, so
 * that what one stores the other reads. */
#pragma once

#include <stdint.h>
#include <stdio.h>

#include "base/error.h"
#include "base/text.h"

/* Reads a regular file of at most `max_bytes` into an empty buffer, and notes it as an input. */
bool file_read(const char *path, size_t max_bytes, Text *contents, Error *error);
/* These two only look: the file does not become an input. */
bool file_peek(const char *path, size_t max_bytes, Text *start, Error *error);
bool file_hash(const char *path, uint64_t *hash, Error *error);
/* The file appears whole or not at all, and keeps its links and POSIX permissions. Makes the
 * folders above it. It replaces anything, so a path from the user goes through cli/output_file.h.
 */
bool file_write(const char *path, const void *bytes, size_t count, Error *error);
/* The same with all of `source`, for what is too large to hold in memory. */
bool file_write_from(const char *path, FILE *source, Error *error);
/* A file without a name, to write and read back, in the folder of that path. */
FILE *file_open_scratch(const char *beside, Error *error);
/* A terminal, a pipe, /dev/null or our own stdout: writing adds to it, and replaces nothing. */
bool file_is_stream(const char *path);
bool file_exists(const char *path);
/* Whether two paths lead to one file. */
bool file_same(const char *a, const char *b);

bool folder_exists(const char *path);
bool folder_make(const char *path, Error *error);
/* What tells this very folder from a copy, and cannot be known from elsewhere. A new string, or
 * NULL when it has gone. */
char *folder_identity(const char *path);

typedef struct PathList {
    char **paths;
    size_t count;
} PathList;

/* Appends the paths of the files in `folder` whose names end in one of the NULL-terminated
 * `suffixes`, sorted bytewise. Skips hidden files and does not descend. */
bool folder_list(const char *folder, const char *const *suffixes, PathList *list, Error *error);
/* Calls `visit` for each folder below, sorted and depth first, but for hidden ones. It gives
 * whether to descend; links to folders may loop. */
bool folder_walk(const char *folder, bool (*visit)(void *context, const char *folder),
                 void *context, Error *error);
void path_list_add(PathList *list, const char *path);
void path_list_sort(PathList *list);
void path_list_free(PathList *list);

typedef enum PathType { PATH_MISSING, PATH_FILE, PATH_FOLDER, PATH_DEVICE } PathType;

/* Through links. For a path that is missing or out of reach, errno says why. */
PathType path_type(const char *path);
bool path_is_link(const char *path);
/* Whether it starts from a root, a drive or a share. */
bool path_is_absolute(const char *path);
/* Whether they are one name to the system, which may ignore case. Neither need exist. */
bool path_equal(const char *a, const char *b);
/* The part after the last slash. */
const char *path_name(const char *path);
/* New strings. The folder of a bare name is "."; joining an absolute path gives that path. */
char *path_folder(const char *path);
char *path_join(const char *folder, const char *name);
/* The path in a form for which no list of folders, such as PATH, is searched. */
char *path_explicit(const char *path);
/* The path in a form that a library such as SQLite takes as a plain name, at any length. */
char *path_for_library(const char *path);
/* The file that a shell runs for that path, which may lack a suffix such as .exe; or NULL. */
char *path_of_program(const char *path);
/* A path as a user gave it, in the one spelling that runs know it by: on Windows with forward
 * slashes, and in the case that the disk has. */
char *path_from_typed(const char *word);
/* The same for each match of * and ?, where the shell leaves those to programs. */
void path_list_add_typed(PathList *list, const char *word);
/* The absolute path, without links, of a file that need not exist yet, nor its folders. */
char *path_resolve(const char *path);
/* Whether `path` is `folder`, a resolved path, or lies below it. */
bool path_is_within(const char *path, const char *folder);
/* A path that starts from `from_folder`, rewritten to start from `to_folder`. It is unchanged when
 * it is absolute or `from_folder` is missing. */
char *path_rebase(const char *path, const char *from_folder, const char *to_folder);

/* XXH3, 64 bits: tells contents apart, and is no defence against forgery. */
uint64_t content_hash(const void *bytes, size_t count);

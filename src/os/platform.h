/* What each platform supplies to the portable files of this folder, and to them alone. A call that
 * fails sets errno. */
#pragma once

#include "os/file.h"

/* The same through every link and path that leads to a file. */
typedef struct FileId {
    uint64_t device, number[2];
} FileId;

typedef struct FileStatus {
    PathType type;
    uint64_t size;
    FileId id;
} FileStatus;

static inline bool file_id_equal(FileId a, FileId b)
{
    return a.device == b.device && a.number[0] == b.number[0] && a.number[1] == b.number[1];
}

/* Through links. */
bool platform_path_status(const char *path, FileStatus *status);
bool platform_stream_status(FILE *stream, FileStatus *status);
/* How many bytes at its start say where a path begins, as "/", "C:/" or "//server/share/". */
size_t platform_root_length(const char *path);
/* The absolute path, without links, of what exists. A new string, or NULL. */
char *platform_real_path(const char *path);

/* Fails with EEXIST if anything has that name. */
bool platform_make_folder(const char *path);
/* Appends the names in a folder, in any order. */
bool platform_list_names(const char *folder, PathList *names);

/* Does not wait for a pipe's writer. */
FILE *platform_open_to_read(const char *path);
/* Whether it is a terminal, a pipe or the like, and no disk. */
bool platform_is_stream(const char *path);
/* Opens such a stream to write. */
FILE *platform_open_stream(const char *path);
FILE *platform_open_scratch(const char *folder);

/* What a file is to hold: those bytes, or all of `source`. */
typedef struct Contents {
    const void *bytes;
    size_t count;
    FILE *source;
} Contents;

/* For platform_replace. Takes a NULL file as the failure to open it. */
bool contents_write_and_close(const Contents *contents, FILE *file);
/* Writes a temporary file in `folder`, and renames it to `path`. Ctrl-C leaves no such file. */
bool platform_replace(const char *path, const char *folder, const Contents *contents);

/* Writes UTF-8 into `utf8`, which has room for it, up to the first fault. `left` gets how many
 * bytes were not converted. Gives false if the system has no converter. */
bool platform_from_utf16(const Text *utf16, bool is_big_endian, Text *utf8, size_t *left);

/* Passes by the stream's buffer. */
bool platform_write_directly(FILE *stream, const char *text);

int64_t platform_unix_us(void);

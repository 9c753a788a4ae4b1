/* Writing a file whole or not at all. */
#include <errno.h>

#include "base/memory.h"
#include "os/platform.h"

static bool contents_write(const Contents *contents, FILE *file)
{
    bool ok = !contents->count || fwrite(contents->bytes, contents->count, 1, file) == 1;
    if (contents->source)
        ok = fseek(contents->source, 0, SEEK_SET) == 0;
    while (ok && contents->source && !feof(contents->source)) {
        char chunk[1 << 16];
        size_t count = fread(chunk, 1, sizeof chunk, contents->source);
        ok = fwrite(chunk, 1, count, file) == count && !ferror(contents->source);
    }
    return ok && fflush(file) == 0;
}

bool contents_write_and_close(const Contents *contents, FILE *file)
{
    if (!file)
        return false;
    bool ok = contents_write(contents, file);
    return fclose(file) == 0 && ok;
}

static bool replace_file(const char *path, const Contents *contents)
{
    /* Renaming over a link would cut it. */
    char *place = path_resolve(path), *folder = path_folder(place);
    bool ok = platform_replace(place, folder, contents);
    int cause = errno;
    free(folder);
    free(place);
    errno = cause;
    return ok;
}

/* Stdout or stderr, where that was sent to the file; or NULL. */
static FILE *standard_stream_into(const char *path)
{
    FILE *const streams[] = {stdout, stderr};
    /* Windows has no such files, but takes the same commands. */
    if (text_equal(path, "/dev/stdout") || text_equal(path, "/dev/stderr"))
        return text_equal(path, "/dev/stdout") ? stdout : stderr;
    FileStatus file, stream;
    bool exists = platform_path_status(path, &file);
    for (size_t i = 0; exists && i < COUNT_OF(streams); i++)
        if (platform_stream_status(streams[i], &stream) && file_id_equal(stream.id, file.id))
            return streams[i];
    return NULL;
}

bool file_is_stream(const char *path)
{
    return platform_is_stream(path) || standard_stream_into(path);
}

static bool write_stream(const char *path, const Contents *contents)
{
    FILE *standard = standard_stream_into(path);
    fflush(stdout);
    return standard ? contents_write(contents, standard)
                    : contents_write_and_close(contents, platform_open_stream(path));
}

static bool write_path(const char *path, const Contents *contents, Error *error)
{
    char *folder = path_folder(path);
    bool is_stream = file_is_stream(path);
    bool ok = (is_stream || folder_make(folder, error)) &&
              ((is_stream ? write_stream : replace_file)(path, contents) ||
               error_system(error, errno, "%s: cannot write", path));
    free(folder);
    return ok;
}

bool file_write_from(const char *path, FILE *source, Error *error)
{
    return write_path(path, &(Contents){.source = source}, error);
}

bool file_write(const char *path, const void *bytes, size_t count, Error *error)
{
    return write_path(path, &(Contents){bytes, count}, error);
}

FILE *file_open_scratch(const char *beside, Error *error)
{
    char *folder = path_folder(beside);
    FILE *scratch = platform_open_scratch(folder);
    if (!scratch)
        error_write_system(error, errno, "%s: cannot write", beside);
    free(folder);
    return scratch;
}

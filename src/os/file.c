#include "os/file.h"

#include <errno.h>
#include <string.h>
#include <xxhash.h>

#include "base/memory.h"
#include "os/file_inputs.h"
#include "os/platform.h"

static bool read_open_file(FILE *file, size_t max_bytes, bool whole, Text *contents, Error *error)
{
    FileStatus status;
    if (!platform_stream_status(file, &status))
        return error_system(error, errno, "cannot read");
    if (status.type != PATH_FILE)
        return error_set(error, "is %s, not a file",
                         status.type == PATH_FOLDER ? "a folder" : "a device or pipe");
    size_t size = (size_t)status.size;
    if (size > max_bytes && whole)
        return error_set(error, "has %zu bytes, over the limit of %zu", size, max_bytes);
    size = size > max_bytes ? max_bytes : size;
    *contents = (Text){.data = memory_resize(NULL, size + 1, 1), .capacity = size + 1};
    contents->length = fread(contents->data, 1, size, file);
    contents->data[contents->length] = '\0';
    if (!ferror(file))
        return true;
    error_write_system(error, errno, "cannot read");
    text_free(contents);
    return false;
}

static bool read_path(const char *path, size_t max_bytes, bool whole, Text *contents, Error *error)
{
    FILE *file = platform_open_to_read(path);
    if (!file) {
        error_write_system(error, errno, "%s: cannot open", path);
        /* JSON reads "models\new.glb" as a name with a line break. */
        if (strpbrk(path, "\b\f\n\r\t"))
            error_append(error, "; in JSON, write a backslash as \\\\ or /");
        return false;
    }
    bool ok = read_open_file(file, max_bytes, whole, contents, error);
    fclose(file);
    return ok || error_at(error, "%s", path);
}

bool file_read(const char *path, size_t max_bytes, Text *contents, Error *error)
{
    file_note_input(path, NULL);
    return read_path(path, max_bytes, true, contents, error);
}

bool file_peek(const char *path, size_t max_bytes, Text *start, Error *error)
{
    return read_path(path, max_bytes, false, start, error);
}

bool file_hash(const char *path, uint64_t *hash, Error *error)
{
    Text bytes = {0};
    bool ok = file_peek(path, SIZE_MAX / 2, &bytes, error);
    *hash = ok ? content_hash(bytes.data, bytes.length) : 0;
    text_free(&bytes);
    return ok;
}

bool file_exists(const char *path)
{
    PathType type = path_type(path);
    return type == PATH_FILE || type == PATH_DEVICE;
}

bool file_same(const char *a, const char *b)
{
    FileStatus first, second;
    return platform_path_status(a, &first) && platform_path_status(b, &second) &&
           file_id_equal(first.id, second.id);
}

uint64_t content_hash(const void *bytes, size_t count)
{
    return XXH3_64bits(bytes, count);
}

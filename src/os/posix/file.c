#include "os/file.h"

#include <errno.h>
#include <fcntl.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <xxhash.h>

#include "base/memory.h"
#include "os/file_inputs.h"

static bool read_open_file(int file, size_t max_bytes, bool whole, Text *contents, Error *error)
{
    struct stat status;
    if (fstat(file, &status) != 0)
        return error_system(error, errno, "cannot read");
    if (!S_ISREG(status.st_mode))
        return error_set(error, "is %s, not a file",
                         S_ISDIR(status.st_mode) ? "a folder" : "a device or pipe");
    size_t size = (size_t)status.st_size;
    if (size > max_bytes && whole)
        return error_set(error, "has %zu bytes, over the limit of %zu", size, max_bytes);
    size = size > max_bytes ? max_bytes : size;
    *contents = (Text){.data = memory_resize(NULL, size + 1, 1), .capacity = size + 1};
    ssize_t got = 0;
    while (contents->length < size &&
           (got = read(file, contents->data + contents->length, size - contents->length)) > 0)
        contents->length += (size_t)got;
    contents->data[contents->length] = '\0';
    if (got >= 0)
        return true;
    error_write_system(error, errno, "cannot read");
    text_free(contents);
    return false;
}

static bool read_path(const char *path, size_t max_bytes, bool whole, Text *contents, Error *error)
{
    /* Without O_NONBLOCK, opening a pipe would wait for a writer. */
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) {
        error_write_system(error, errno, "%s: cannot open", path);
        /* JSON reads "models\new.glb" as a name with a line break. */
        if (strpbrk(path, "\b\f\n\r\t"))
            error_append(error, "; in JSON, write a backslash as \\\\ or /");
        return false;
    }
    bool ok = read_open_file(file, max_bytes, whole, contents, error);
    close(file);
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

bool file_is_executable(const char *path)
{
    return access(path, X_OK) == 0;
}

bool file_same(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

uint64_t content_hash(const void *bytes, size_t count)
{
    return XXH3_64bits(bytes, count);
}

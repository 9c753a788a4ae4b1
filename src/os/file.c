#include "os/file.h"

#include <dirent.h>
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
        return error_set(error, "cannot read: %s", strerror(errno));
    if (!S_ISREG(status.st_mode))
        return error_set(error, "is %s, not a file",
                         S_ISDIR(status.st_mode) ? "a folder" : "a device or pipe");
    size_t size = (size_t)status.st_size;
    if (size > max_bytes && whole)
        return error_set(error, "has %zu bytes, over the limit of %zu", size, max_bytes);
    size = size > max_bytes ? max_bytes : size;
    *contents = (Text){.data = memory_resize(NULL, size + 1, 1), .capacity = size + 1};
    while (contents->length < size) {
        ssize_t got = read(file, contents->data + contents->length, size - contents->length);
        if (got == 0)
            break;
        if (got > 0) {
            contents->length += (size_t)got;
        } else if (errno != EINTR) {
            error_write(error, "cannot read: %s", strerror(errno));
            text_free(contents);
            return false;
        }
    }
    contents->data[contents->length] = '\0';
    return true;
}

static bool read_path(const char *path, size_t max_bytes, bool whole, Text *contents, Error *error)
{
    /* Without O_NONBLOCK, opening a pipe would wait for a writer. */
    int file = open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC);
    if (file < 0) {
        /* JSON reads "models\new.glb" as a name with a line break. */
        bool was_escaped = strpbrk(path, "\b\f\n\r\t") != NULL;
        return error_set(error, "%s: cannot open: %s%s", path, strerror(errno),
                         was_escaped ? "; in JSON, write a backslash as \\\\ or /" : "");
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
    struct stat status;
    return stat(path, &status) == 0 && !S_ISDIR(status.st_mode);
}

bool file_same(const char *a, const char *b)
{
    struct stat first, second;
    return stat(a, &first) == 0 && stat(b, &second) == 0 && first.st_dev == second.st_dev &&
           first.st_ino == second.st_ino;
}

bool folder_exists(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && S_ISDIR(status.st_mode);
}

bool folder_make(const char *path, Error *error)
{
    if (folder_exists(path))
        return true;
    char *parent = path_folder(path);
    bool ok = text_equal(parent, path) || folder_make(parent, error);
    free(parent);
    if (!ok || mkdir(path, 0777) == 0)
        return ok;
    const char *cause = errno == EEXIST ? "a file has that name" : strerror(errno);
    return folder_exists(path) || error_set(error, "%s: cannot make the folder: %s", path, cause);
}

static int compare_paths(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

bool folder_list(const char *folder, const char *const *suffixes, PathList *list, Error *error)
{
    DIR *directory = opendir(folder);
    if (!directory)
        return error_set(error, "%s: cannot open the folder: %s", folder, strerror(errno));
    size_t first = list->count;
    for (const struct dirent *entry; (entry = readdir(directory));) {
        bool wanted = false;
        for (const char *const *suffix = suffixes; *suffix; suffix++)
            wanted = wanted || text_has_suffix(entry->d_name, *suffix);
        char *path = path_join(folder, entry->d_name);
        if (wanted && entry->d_name[0] != '.' && !folder_exists(path))
            path_list_add(list, path);
        free(path);
    }
    closedir(directory);
    if (list->count > first)
        qsort(list->paths + first, list->count - first, sizeof(char *), compare_paths);
    return true;
}

void path_list_add(PathList *list, const char *path)
{
    *APPEND(list->paths, list->count) = text_copy(path);
}

void path_list_free(PathList *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->paths[i]);
    free(list->paths);
    *list = (PathList){0};
}

uint64_t content_hash(const void *bytes, size_t count)
{
    return XXH3_64bits(bytes, count);
}

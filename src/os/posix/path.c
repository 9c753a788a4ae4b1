#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "os/platform.h"

size_t platform_root_length(const char *path)
{
    return path[0] == '/';
}

char *platform_real_path(const char *path)
{
    return realpath(path, NULL);
}

bool path_is_link(const char *path)
{
    struct stat status;
    return lstat(path, &status) == 0 && S_ISLNK(status.st_mode);
}

bool path_equal(const char *a, const char *b)
{
    return text_equal(a, b);
}

char *path_for_library(const char *path)
{
    return text_format("%s%s", path_is_absolute(path) ? "" : "./", path);
}

char *path_of_program(const char *path)
{
    return file_exists(path) && access(path, X_OK) == 0 ? text_copy(path) : NULL;
}

char *path_from_typed(const char *word)
{
    return text_copy(word);
}

void path_list_add_typed(PathList *list, const char *word)
{
    path_list_add(list, word);
}

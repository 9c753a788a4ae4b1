#include <ctype.h>
#include <string.h>

#include "base/memory.h"
#include "os/platform.h"
#include "os/windows/wide.h"

size_t platform_root_length(const char *path)
{
    if (isalpha((unsigned char)path[0]) && path[1] == ':')
        return 2 + (path[2] == '/');
    if (!text_starts_with(path, "//"))
        return path[0] == '/';
    size_t length = 2;
    for (int part = 0; part < 2; part++) {
        length += strcspn(path + length, "/");
        length += path[length] == '/';
    }
    return length;
}

static char *full_path(const char *path)
{
    wchar_t *wide = wide_path(path);
    char *full = wide_to_path(wide);
    free(wide);
    return full;
}

char *platform_real_path(const char *path)
{
    if (platform_is_stream(path))
        return full_path(path);
    HANDLE file = wide_open(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, 0);
    if (file == INVALID_HANDLE_VALUE)
        return NULL;
    char *real = wide_path_of(file);
    CloseHandle(file);
    /* Some RAM disks and virtual drives cannot name their files. */
    return real ? real : full_path(path);
}

/* Symbolic links and junctions, but not the other reparse points, such as OneDrive's. */
bool path_is_link(const char *path)
{
    HANDLE file =
        wide_open(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, FILE_FLAG_OPEN_REPARSE_POINT);
    if (file == INVALID_HANDLE_VALUE)
        return false;
    FILE_ATTRIBUTE_TAG_INFO tag;
    bool is_link = GetFileInformationByHandleEx(file, FileAttributeTagInfo, &tag, sizeof tag) &&
                   tag.FileAttributes & FILE_ATTRIBUTE_REPARSE_POINT &&
                   IsReparseTagNameSurrogate(tag.ReparseTag);
    CloseHandle(file);
    return is_link;
}

bool path_equal(const char *a, const char *b)
{
    wchar_t *first = wide_from_utf8(a), *second = wide_from_utf8(b);
    bool same = CompareStringOrdinal(first, -1, second, -1, TRUE) == CSTR_EQUAL;
    free(first);
    free(second);
    return same;
}

char *path_for_library(const char *path)
{
    wchar_t *wide = wide_path(path);
    char *name = wide_to_utf8(wide);
    free(wide);
    return name;
}

char *path_of_program(const char *path)
{
    /* In the order in which cmd.exe tries them. */
    static const char *const suffixes[] = {".com", ".exe", ".bat", ".cmd"};
    for (size_t i = 0; i < COUNT_OF(suffixes); i++) {
        char *program = text_format("%s%s", path, suffixes[i]);
        if (file_exists(program))
            return program;
        free(program);
    }
    return NULL;
}

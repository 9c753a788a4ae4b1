#include <errno.h>
#include <inttypes.h>

#include "base/memory.h"
#include "os/platform.h"
#include "os/windows/wide.h"

bool platform_make_folder(const char *path)
{
    wchar_t *wide = wide_path(path);
    int cause = CreateDirectoryW(wide, NULL) ? 0 : windows_errno();
    free(wide);
    errno = cause;
    return !cause;
}

bool platform_list_names(const char *folder, PathList *names)
{
    char *all = path_join(folder, "*");
    wchar_t *wide = wide_path(all);
    WIN32_FIND_DATAW entry;
    HANDLE search = FindFirstFileW(wide, &entry);
    bool is_open = search != INVALID_HANDLE_VALUE;
    for (bool found = is_open; found; found = FindNextFileW(search, &entry))
        *APPEND(names->paths, names->count) = wide_to_utf8(entry.cFileName);
    /* An empty drive has not even "." in it. */
    int cause = GetLastError() == (is_open ? ERROR_NO_MORE_FILES : ERROR_FILE_NOT_FOUND)
                    ? 0
                    : windows_errno();
    if (is_open)
        FindClose(search);
    if (cause)
        path_list_free(names);
    free(wide);
    free(all);
    errno = cause;
    return !cause;
}

/* Its volume's random serial, and its number there, which NTFS does not give out again. */
char *folder_identity(const char *path)
{
    FileStatus folder;
    if (!platform_path_status(path, &folder))
        return NULL;
    return text_format("%" PRIu64 " %" PRIu64 " %" PRIu64, folder.id.device, folder.id.number[0],
                       folder.id.number[1]);
}

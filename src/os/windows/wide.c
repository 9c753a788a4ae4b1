#include "os/windows/wide.h"

#include <errno.h>
#include <fcntl.h>
#include <io.h>
#include <string.h>
#include <wchar.h>

#include "base/memory.h"
#include "base/text.h"

wchar_t *wide_from_utf8(const char *text)
{
    int count = MultiByteToWideChar(CP_UTF8, 0, text, -1, NULL, 0);
    wchar_t *wide = NEW(wchar_t, (size_t)count + 1);
    MultiByteToWideChar(CP_UTF8, 0, text, -1, wide, count);
    return wide;
}

char *wide_to_utf8(const wchar_t *text)
{
    int count = WideCharToMultiByte(CP_UTF8, 0, text, -1, NULL, 0, NULL, NULL);
    char *utf8 = NEW(char, (size_t)count + 1);
    WideCharToMultiByte(CP_UTF8, 0, text, -1, utf8, count, NULL, NULL);
    return utf8;
}

char *wide_to_path(const wchar_t *path)
{
    bool is_share = wcsncmp(path, L"\\\\?\\UNC\\", 8) == 0;
    bool is_drive = wcsncmp(path, L"\\\\?\\", 4) == 0 && path[4] && path[5] == L':';
    char *utf8 = wide_to_utf8(path + (is_share ? 6 : is_drive ? 4 : 0));
    if (is_share)
        utf8[0] = '/';
    for (char *at = utf8; (at = strchr(at, '\\'));)
        *at = '/';
    return utf8;
}

wchar_t *wide_path(const char *path)
{
    wchar_t *given = wide_from_utf8(path);
    DWORD count = GetFullPathNameW(given, 0, NULL, NULL);
    if (!count)
        return given;
    enum { PREFIX_ROOM = 8 };
    wchar_t *full = NEW(wchar_t, count), *prefixed = NEW(wchar_t, count + PREFIX_ROOM);
    GetFullPathNameW(given, count, full, NULL);
    bool is_device = wcsncmp(full, L"\\\\?\\", 4) == 0 || wcsncmp(full, L"\\\\.\\", 4) == 0;
    bool is_share = !is_device && wcsncmp(full, L"\\\\", 2) == 0;
    const wchar_t *prefix = is_device ? L"" : is_share ? L"\\\\?\\UNC" : L"\\\\?\\";
    wmemcpy(prefixed, prefix, wcslen(prefix));
    wmemcpy(prefixed + wcslen(prefix), full + is_share, wcslen(full + is_share));
    free(full);
    free(given);
    return prefixed;
}

HANDLE wide_open(const char *path, DWORD access, DWORD creation, DWORD flags)
{
    wchar_t *name = wide_path(path);
    HANDLE file = CreateFileW(name, access, FILE_SHARE_READ | FILE_SHARE_WRITE | FILE_SHARE_DELETE,
                              NULL, creation, flags | FILE_FLAG_BACKUP_SEMANTICS, NULL);
    int code = windows_errno();
    free(name);
    errno = code;
    return file;
}

char *wide_path_of(HANDLE file)
{
    DWORD room = GetFinalPathNameByHandleW(file, NULL, 0, 0) + 1;
    wchar_t *wide = NEW(wchar_t, room);
    DWORD length = GetFinalPathNameByHandleW(file, wide, room, 0);
    char *path = length && length < room ? wide_to_path(wide) : NULL;
    free(wide);
    return path;
}

HANDLE handle_of_stream(FILE *stream)
{
    return (HANDLE)_get_osfhandle(_fileno(stream)); /* NOLINT(performance-no-int-to-ptr) */
}

FILE *stream_of_handle(HANDLE file, const char *mode)
{
    if (file == INVALID_HANDLE_VALUE)
        return NULL;
    FILE *stream = _fdopen(_open_osfhandle((intptr_t)file, _O_BINARY | _O_NOINHERIT), mode);
    if (!stream)
        memory_exhausted();
    return stream;
}

int windows_errno(void)
{
    switch (GetLastError()) {
    case ERROR_FILE_NOT_FOUND:
    case ERROR_PATH_NOT_FOUND:
    case ERROR_INVALID_NAME:
    case ERROR_INVALID_DRIVE:
    case ERROR_BAD_PATHNAME:
    case ERROR_BAD_NETPATH:
    case ERROR_BAD_NET_NAME:
        return errno = ENOENT;
    case ERROR_DIRECTORY:
        return errno = ENOTDIR;
    case ERROR_ACCESS_DENIED:
    case ERROR_NETWORK_ACCESS_DENIED:
        return errno = EACCES;
    case ERROR_SHARING_VIOLATION:
    case ERROR_LOCK_VIOLATION:
    case ERROR_USER_MAPPED_FILE:
        return errno = EBUSY;
    case ERROR_WRITE_PROTECT:
        return errno = EROFS;
    case ERROR_FILE_EXISTS:
    case ERROR_ALREADY_EXISTS:
        return errno = EEXIST;
    case ERROR_FILENAME_EXCED_RANGE:
        return errno = ENAMETOOLONG;
    case ERROR_DISK_FULL:
    case ERROR_HANDLE_DISK_FULL:
        return errno = ENOSPC;
    case ERROR_BROKEN_PIPE:
    case ERROR_NO_DATA:
        return errno = EPIPE;
    case ERROR_BAD_EXE_FORMAT:
        return errno = ENOEXEC;
    case ERROR_TOO_MANY_OPEN_FILES:
        return errno = EMFILE;
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
    case ERROR_COMMITMENT_LIMIT:
    case ERROR_NO_SYSTEM_RESOURCES:
    case ERROR_NOT_ENOUGH_QUOTA:
        return errno = ENOMEM;
    default:
        return errno = EIO;
    }
}

#include <errno.h>
#include <string.h>
#include <wchar.h>

#include "base/memory.h"
#include "os/platform.h"
#include "os/windows/wide.h"

/* ReFS needs the wide number, which FAT and some servers lack. Others give no number at all, and
 * there the path must do, or every file would be the same. */
static FileId identify(HANDLE file, const BY_HANDLE_FILE_INFORMATION *information)
{
    FileId id = {information->dwVolumeSerialNumber,
                 {(uint64_t)information->nFileIndexHigh << 32 | information->nFileIndexLow}};
    FILE_ID_INFO wide;
    if (GetFileInformationByHandleEx(file, FileIdInfo, &wide, sizeof wide))
        memcpy(id.number, &wide.FileId, sizeof id.number);
    char *path = id.number[0] || id.number[1] ? NULL : wide_path_of(file);
    if (path)
        id.number[1] = content_hash(path, strlen(path));
    free(path);
    return id;
}

static bool describe(HANDLE file, FileStatus *status)
{
    BY_HANDLE_FILE_INFORMATION information;
    *status = (FileStatus){PATH_DEVICE, .id.number = {(uintptr_t)file}};
    if (GetFileType(file) != FILE_TYPE_DISK)
        return true;
    if (!GetFileInformationByHandle(file, &information))
        return !windows_errno();
    *status = (FileStatus){information.dwFileAttributes & FILE_ATTRIBUTE_DIRECTORY ? PATH_FOLDER
                                                                                   : PATH_FILE,
                           (uint64_t)information.nFileSizeHigh << 32 | information.nFileSizeLow,
                           identify(file, &information)};
    return true;
}

/* NUL, CON and \\.\pipe\NAME, told by name, since opening a pipe would use it up. */
bool platform_is_stream(const char *path)
{
    wchar_t *full = wide_path(path);
    bool is_device = wcsncmp(full, L"\\\\.\\", 4) == 0 && full[4] && full[5] != L':';
    free(full);
    return is_device;
}

bool platform_path_status(const char *path, FileStatus *status)
{
    if (platform_is_stream(path)) {
        *status = (FileStatus){PATH_DEVICE, .id.number = {0, content_hash(path, strlen(path))}};
        return true;
    }
    HANDLE file = wide_open(path, FILE_READ_ATTRIBUTES, OPEN_EXISTING, 0);
    if (file == INVALID_HANDLE_VALUE)
        return false;
    bool ok = describe(file, status);
    CloseHandle(file);
    return ok;
}

bool platform_stream_status(FILE *stream, FileStatus *status)
{
    return describe(handle_of_stream(stream), status);
}

FILE *platform_open_to_read(const char *path)
{
    return stream_of_handle(wide_open(path, GENERIC_READ, OPEN_EXISTING, 0), "rb");
}

FILE *platform_open_stream(const char *path)
{
    return stream_of_handle(wide_open(path, GENERIC_WRITE, OPEN_EXISTING, 0), "wb");
}

static SRWLOCK writing = SRWLOCK_INIT;

/* Runs on a thread of its own, and makes Ctrl-C wait until a temporary file has gone. */
static BOOL WINAPI await_write(DWORD event)
{
    (void)event;
    AcquireSRWLockExclusive(&writing);
    ReleaseSRWLockExclusive(&writing);
    return FALSE;
}

/* A file that is open cannot be replaced, and virus scanners and indexers open each new one for a
 * moment. */
static bool rename_over(const wchar_t *temporary, const char *path)
{
    enum { TRIES = 40, PAUSE_MS = 50 };
    wchar_t *target = wide_path(path);
    int cause;
    for (int tries = 1;; tries++) {
        cause = MoveFileExW(temporary, target, MOVEFILE_REPLACE_EXISTING) ? 0 : windows_errno();
        if ((cause != EACCES && cause != EBUSY) || tries == TRIES)
            break;
        Sleep(PAUSE_MS);
    }
    free(target);
    errno = cause;
    return !cause;
}

/* Machines that share a folder may have the same process numbers. */
static char *temporary_in(const char *folder)
{
    LARGE_INTEGER ticks;
    QueryPerformanceCounter(&ticks);
    char name[64];
    text_put(name, sizeof name, ".rigproof-%lu-%llx.tmp", GetCurrentProcessId(), ticks.QuadPart);
    return path_join(folder, name);
}

bool platform_replace(const char *path, const char *folder, const Contents *contents)
{
    static bool is_guarded;
    is_guarded = is_guarded || SetConsoleCtrlHandler(await_write, TRUE);
    char *temporary = temporary_in(folder);
    wchar_t *wide = wide_path(temporary);
    AcquireSRWLockExclusive(&writing);
    FILE *file = stream_of_handle(wide_open(temporary, GENERIC_WRITE, CREATE_NEW, 0), "wb");
    bool ok = contents_write_and_close(contents, file) && rename_over(wide, path);
    int cause = errno;
    if (!ok)
        DeleteFileW(wide);
    ReleaseSRWLockExclusive(&writing);
    free(wide);
    free(temporary);
    errno = cause;
    return ok;
}

FILE *platform_open_scratch(const char *folder)
{
    char *name = temporary_in(folder);
    HANDLE file = wide_open(name, GENERIC_READ | GENERIC_WRITE, CREATE_NEW,
                            FILE_ATTRIBUTE_TEMPORARY | FILE_FLAG_DELETE_ON_CLOSE);
    free(name);
    return stream_of_handle(file, "w+b");
}

#include "os/file_lock.h"

#include "base/memory.h"
#include "os/windows/wide.h"

static HANDLE file_of(const FileLocks *locks)
{
    return (HANDLE)locks->file; /* NOLINT(performance-no-int-to-ptr) */
}

static OVERLAPPED place_of(int64_t offset)
{
    return (OVERLAPPED){.Offset = (DWORD)offset, .OffsetHigh = (DWORD)(offset >> 32)};
}

static bool try_lock(FileLocks *locks, const char *path, DWORD kind, int64_t offset)
{
    if (!locks->is_open)
        locks->file = (intptr_t)wide_open(path, GENERIC_READ | GENERIC_WRITE, OPEN_EXISTING, 0);
    locks->is_open = file_of(locks) != INVALID_HANDLE_VALUE;
    OVERLAPPED place = place_of(offset);
    return locks->is_open &&
           LockFileEx(file_of(locks), kind | LOCKFILE_FAIL_IMMEDIATELY, 0, 1, 0, &place);
}

void file_lock_byte(FileLocks *locks, const char *path, int64_t offset)
{
    if (try_lock(locks, path, LOCKFILE_EXCLUSIVE_LOCK, offset))
        *APPEND(locks->held, locks->held_count) = offset;
}

/* Windows cannot be asked, so this takes a shared lock for a moment. Not on a byte of our own,
 * where the unlock would remove the exclusive lock instead. */
bool file_lock_probe(FileLocks *locks, const char *path, int64_t offset, bool *is_held)
{
    *is_held = false;
    for (size_t i = 0; i < locks->held_count; i++)
        if (locks->held[i] == offset)
            return true;
    *is_held = !try_lock(locks, path, 0, offset);
    if (*is_held)
        return locks->is_open && GetLastError() == ERROR_LOCK_VIOLATION;
    OVERLAPPED place = place_of(offset);
    UnlockFileEx(file_of(locks), 0, 1, 0, &place);
    return true;
}

void file_locks_drop(FileLocks *locks)
{
    if (locks->is_open)
        CloseHandle(file_of(locks));
    free(locks->held);
}

bool file_locks_were_refused(void)
{
    return GetLastError() == ERROR_NOT_SUPPORTED || GetLastError() == ERROR_INVALID_FUNCTION;
}

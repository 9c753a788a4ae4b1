#include "os/file_lock.h"

#include <errno.h>
#include <fcntl.h>
#include <unistd.h>

/* Gives the type of the lock that results, or -1. The commands are those for an open file: a lock
 * of the process would not do, since SQLite's unlocking would release it. */
static int control(FileLocks *locks, const char *path, int command, int64_t offset)
{
    if (!locks->is_open)
        locks->file = open(path, O_RDWR | O_CLOEXEC);
    locks->is_open = locks->file >= 0;
    struct flock lock = {.l_type = F_WRLCK, .l_whence = SEEK_SET, .l_start = offset, .l_len = 1};
    return locks->is_open && fcntl((int)locks->file, command, &lock) == 0 ? lock.l_type : -1;
}

void file_lock_byte(FileLocks *locks, const char *path, int64_t offset)
{
    control(locks, path, F_OFD_SETLK, offset);
}

bool file_lock_probe(FileLocks *locks, const char *path, int64_t offset, bool *is_held)
{
    int type = control(locks, path, F_OFD_GETLK, offset);
    *is_held = type != F_UNLCK;
    return type >= 0;
}

void file_locks_drop(FileLocks *locks)
{
    if (locks->is_open)
        close((int)locks->file);
}

bool file_locks_were_refused(void)
{
    return errno == ENOLCK;
}

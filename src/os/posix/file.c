#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "os/platform.h"

static FileStatus describe(const struct stat *status)
{
    PathType type = S_ISREG(status->st_mode)   ? PATH_FILE
                    : S_ISDIR(status->st_mode) ? PATH_FOLDER
                                               : PATH_DEVICE;
    return (FileStatus){type, (uint64_t)status->st_size, {status->st_dev, {status->st_ino}}};
}

bool platform_path_status(const char *path, FileStatus *status)
{
    struct stat found;
    if (stat(path, &found) != 0)
        return false;
    *status = describe(&found);
    return true;
}

bool platform_stream_status(FILE *stream, FileStatus *status)
{
    struct stat found;
    if (fstat(fileno(stream), &found) != 0)
        return false;
    *status = describe(&found);
    return true;
}

static FILE *stream_of(int file, const char *mode)
{
    FILE *stream = file >= 0 ? fdopen(file, mode) : NULL;
    if (file >= 0 && !stream)
        memory_exhausted();
    return stream;
}

FILE *platform_open_to_read(const char *path)
{
    return stream_of(open(path, O_RDONLY | O_NONBLOCK | O_CLOEXEC), "r");
}

bool platform_is_stream(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && (S_ISCHR(status.st_mode) || S_ISFIFO(status.st_mode));
}

FILE *platform_open_stream(const char *path)
{
    return stream_of(open(path, O_WRONLY | O_CLOEXEC), "w");
}

/* So that Ctrl-C and the like wait until a temporary file has gone. Gives the mask to restore. */
static sigset_t hold_signals(void)
{
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    return before;
}

static bool rename_over(const char *path, const char *temporary, const Contents *contents)
{
    int file = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    struct stat old;
    if (file >= 0 && stat(path, &old) == 0)
        fchmod(file, old.st_mode & 0777);
    return contents_write_and_close(contents, stream_of(file, "w")) && rename(temporary, path) == 0;
}

bool platform_replace(const char *path, const char *folder, const Contents *contents)
{
    char *temporary = text_format("%s/.rigproof-%ld.tmp", folder, (long)getpid());
    sigset_t before = hold_signals();
    unlink(temporary);
    bool ok = rename_over(path, temporary, contents);
    int cause = errno;
    if (!ok)
        unlink(temporary);
    sigprocmask(SIG_SETMASK, &before, NULL);
    free(temporary);
    errno = cause;
    return ok;
}

FILE *platform_open_scratch(const char *folder)
{
    char *name = path_join(folder, ".rigproof-XXXXXX");
    sigset_t before = hold_signals();
    int file = mkostemp(name, O_CLOEXEC), cause = errno;
    if (file >= 0)
        unlink(name);
    sigprocmask(SIG_SETMASK, &before, NULL);
    free(name);
    errno = cause;
    return stream_of(file, "w+");
}

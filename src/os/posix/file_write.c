/* Writing a file whole or not at all. */
#include <errno.h>
#include <fcntl.h>
#include <signal.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/memory.h"
#include "os/file.h"

static bool write_and_close(int file, FILE *source)
{
    char chunk[1 << 16];
    bool ok = fseek(source, 0, SEEK_SET) == 0;
    while (ok && !feof(source)) {
        size_t count = fread(chunk, 1, sizeof chunk, source), done = 0;
        for (ssize_t wrote; done < count && (wrote = write(file, chunk + done, count - done)) > 0;)
            done += (size_t)wrote;
        ok = done == count && !ferror(source);
    }
    return close(file) == 0 && ok;
}

static bool rename_over(const char *path, const char *temporary, FILE *source)
{
    int file = open(temporary, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, 0666);
    struct stat old;
    if (file >= 0 && stat(path, &old) == 0)
        fchmod(file, old.st_mode & 0777);
    return file >= 0 && write_and_close(file, source) && rename(temporary, path) == 0;
}

/* So that Ctrl-C and the like wait until a temporary file has gone. Gives the mask to restore. */
static sigset_t hold_signals(void)
{
    sigset_t all, before;
    sigfillset(&all);
    sigprocmask(SIG_BLOCK, &all, &before);
    return before;
}

static bool replace_file(const char *path, FILE *source)
{
    /* Renaming over a link would cut it. */
    char *place = path_resolve(path), *folder = path_folder(place);
    char *temporary = text_format("%s/.rigproof-%ld.tmp", folder, (long)getpid());
    sigset_t before = hold_signals();
    unlink(temporary);
    bool ok = rename_over(place, temporary, source);
    int cause = errno;
    if (!ok)
        unlink(temporary);
    sigprocmask(SIG_SETMASK, &before, NULL);
    free(temporary);
    free(folder);
    free(place);
    errno = cause;
    return ok;
}

/* Stdout or stderr, where that was sent to the file; or -1. */
static int standard_stream_into(const struct stat *file)
{
    struct stat status;
    for (int stream = STDOUT_FILENO; stream <= STDERR_FILENO; stream++)
        if (fstat(stream, &status) == 0 && status.st_dev == file->st_dev &&
            status.st_ino == file->st_ino)
            return stream;
    return -1;
}

bool file_is_stream(const char *path)
{
    struct stat status;
    return stat(path, &status) == 0 && (S_ISCHR(status.st_mode) || S_ISFIFO(status.st_mode) ||
                                        standard_stream_into(&status) >= 0);
}

static bool write_stream(const char *path, FILE *source)
{
    struct stat status;
    int stream = stat(path, &status) == 0 ? standard_stream_into(&status) : -1;
    fflush(stdout);
    int file = stream >= 0 ? dup(stream) : open(path, O_WRONLY | O_CLOEXEC);
    return file >= 0 && write_and_close(file, source);
}

bool file_write_from(const char *path, FILE *source, Error *error)
{
    char *folder = path_folder(path);
    bool ok = folder_make(folder, error) &&
              ((file_is_stream(path) ? write_stream : replace_file)(path, source) ||
               error_system(error, errno, "%s: cannot write", path));
    free(folder);
    return ok;
}

bool file_write(const char *path, const void *bytes, size_t count, Error *error)
{
    FILE *source = fmemopen(count ? (void *)bytes : "", count, "r");
    if (!source)
        memory_exhausted();
    bool ok = file_write_from(path, source, error);
    fclose(source);
    return ok;
}

FILE *file_open_scratch(const char *beside, Error *error)
{
    char *folder = path_folder(beside), *name = path_join(folder, ".rigproof-XXXXXX");
    sigset_t before = hold_signals();
    int file = mkostemp(name, O_CLOEXEC);
    if (file >= 0)
        unlink(name);
    else
        error_write_system(error, errno, "%s: cannot write", beside);
    sigprocmask(SIG_SETMASK, &before, NULL);
    free(name);
    free(folder);
    FILE *scratch = file >= 0 ? fdopen(file, "w+") : NULL;
    if (file >= 0 && !scratch)
        memory_exhausted();
    return scratch;
}

#include <dirent.h>
#include <fcntl.h>
#include <sys/stat.h>

#include "os/platform.h"

bool platform_make_folder(const char *path)
{
    return mkdir(path, 0777) == 0;
}

bool platform_list_names(const char *folder, PathList *names)
{
    DIR *directory = opendir(folder);
    if (!directory)
        return false;
    for (const struct dirent *entry; (entry = readdir(directory));)
        path_list_add(names, entry->d_name);
    closedir(directory);
    return true;
}

/* Its inode and its time of birth. */
char *folder_identity(const char *path)
{
    struct statx folder;
    if (statx(AT_FDCWD, path, 0, STATX_INO | STATX_BTIME, &folder) != 0)
        return NULL;
    struct statx_timestamp born = {0};
    if (folder.stx_mask & STATX_BTIME)
        born = folder.stx_btime;
    return text_format("%llu %lld %u", folder.stx_ino, born.tv_sec, born.tv_nsec);
}

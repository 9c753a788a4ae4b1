#include "os/file_inputs.h"

#include <sys/stat.h>

#include "base/memory.h"

typedef struct Input {
    dev_t device;
    ino_t inode;
    const char *role;
} Input;

static Input *inputs;
static size_t input_count;

static Input *find(const struct stat *status)
{
    for (size_t i = 0; i < input_count; i++)
        if (inputs[i].device == status->st_dev && inputs[i].inode == status->st_ino)
            return &inputs[i];
    return NULL;
}

void file_note_input(const char *path, const char *role)
{
    struct stat status;
    if (stat(path, &status) != 0 || !S_ISREG(status.st_mode))
        return;
    Input *known = find(&status);
    if (!known)
        *APPEND(inputs, input_count) = (Input){status.st_dev, status.st_ino, role};
    else if (!known->role)
        known->role = role;
}

bool file_is_input(const char *path, const char **role)
{
    struct stat status;
    const Input *input = stat(path, &status) == 0 ? find(&status) : NULL;
    if (input)
        *role = input->role;
    return input != NULL;
}

#include "os/file_inputs.h"

#include "base/memory.h"
#include "os/platform.h"

typedef struct Input {
    FileId id;
    const char *role;
} Input;

static Input *inputs;
static size_t input_count;

static Input *find(FileId id)
{
    for (size_t i = 0; i < input_count; i++)
        if (file_id_equal(inputs[i].id, id))
            return &inputs[i];
    return NULL;
}

void file_note_input(const char *path, const char *role)
{
    FileStatus status;
    if (!platform_path_status(path, &status) || status.type != PATH_FILE)
        return;
    Input *known = find(status.id);
    if (!known)
        *APPEND(inputs, input_count) = (Input){status.id, role};
    else if (!known->role)
        known->role = role;
}

bool file_is_input(const char *path, const char **role)
{
    FileStatus status;
    const Input *input = platform_path_status(path, &status) ? find(status.id) : NULL;
    if (input)
        *role = input->role;
    return input != NULL;
}

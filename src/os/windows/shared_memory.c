#include "os/shared_memory.h"

#include <inttypes.h>

#include "base/memory.h"
#include "base/text.h"
#include "base/trouble.h"
#include "os/windows/wide.h"

typedef struct MappingName {
    char text[48];
} MappingName;

static MappingName name_of(uint64_t key)
{
    MappingName name;
    text_put(name.text, sizeof name.text, "Local\\rigproof-%" PRIu64, key);
    return name;
}

/* The name lasts only as long as some handle does, so this one is kept. */
static SharedMemory view_of(HANDLE mapping, uint64_t key)
{
    void *data = mapping ? MapViewOfFile(mapping, FILE_MAP_WRITE, 0, 0, 0) : NULL;
    if (data)
        return (SharedMemory){data, key, mapping};
    DWORD code = GetLastError();
    if (code == ERROR_NOT_ENOUGH_MEMORY || code == ERROR_COMMITMENT_LIMIT)
        memory_exhausted();
    trouble_end("cannot share memory between processes: error %lu", code);
}

SharedMemory shared_memory_new(size_t bytes)
{
    static uint32_t count;
    for (;;) {
        uint64_t key = (uint64_t)GetCurrentProcessId() << 32 | count++;
        SetLastError(0);
        HANDLE mapping = CreateFileMappingA(INVALID_HANDLE_VALUE, NULL, PAGE_READWRITE,
                                            (DWORD)(bytes >> 32), (DWORD)bytes, name_of(key).text);
        /* A dying worker may still hold that of an earlier process with our number. */
        if (!mapping || GetLastError() != ERROR_ALREADY_EXISTS)
            return view_of(mapping, key);
        CloseHandle(mapping);
    }
}

SharedMemory shared_memory_open(uint64_t key)
{
    return view_of(OpenFileMappingA(FILE_MAP_WRITE, FALSE, name_of(key).text), key);
}

void shared_memory_free(SharedMemory *memory)
{
    if (memory->data) {
        UnmapViewOfFile(memory->data);
        CloseHandle(memory->handle);
    }
    *memory = (SharedMemory){0};
}

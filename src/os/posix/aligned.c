#include "os/aligned.h"

#include "base/memory.h"

void *aligned_new(size_t alignment, size_t size)
{
    void *block = aligned_alloc(alignment, size);
    if (!block)
        memory_exhausted();
    return block;
}

void aligned_free(void *block)
{
    free(block);
}

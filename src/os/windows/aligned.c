#include "os/aligned.h"

#include <malloc.h>

#include "base/memory.h"

void *aligned_new(size_t alignment, size_t size)
{
    void *block = _aligned_malloc(size, alignment);
    if (!block)
        memory_exhausted();
    return block;
}

void aligned_free(void *block)
{
    _aligned_free(block);
}

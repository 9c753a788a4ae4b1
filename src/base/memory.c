#include "base/memory.h"

#include <string.h>

#include "base/trouble.h"

void memory_exhausted(void)
{
    trouble_end("out of memory; free some, or use a smaller input");
}

void *memory_new(size_t count, size_t size)
{
    void *block = calloc(count ? count : 1, size ? size : 1);
    if (!block)
        memory_exhausted();
    return block;
}

void *memory_resize(void *block, size_t count, size_t size)
{
    size_t bytes;
    if (__builtin_mul_overflow(count, size, &bytes))
        memory_exhausted();
    block = realloc(block, bytes ? bytes : 1);
    if (!block)
        memory_exhausted();
    return block;
}

void *memory_copy(const void *block, size_t count, size_t size)
{
    void *copy = memory_resize(NULL, count, size);
    if (count)
        memcpy(copy, block, count * size);
    return copy;
}

void *memory_grow(void *block, size_t count, size_t size)
{
    if ((count & (count - 1)) == 0 || !block)
        block = memory_resize(block, count ? 2 * count : 1, size);
    memset((char *)block + count * size, 0, size);
    return block;
}

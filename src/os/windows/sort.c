/* glibc's qsort keeps equal items in their order, and Microsoft's does not. Ties decide which
 * vertex or pose a finding names, so the linker puts this merge sort in its place. */
#include <string.h>

#include "base/memory.h"

typedef int Compare(const void *, const void *);

static void merge_sort(char *items, size_t count, size_t size, Compare *compare, char *spare)
{
    if (count < 2)
        return;
    char *right = items + count / 2 * size, *end = items + count * size;
    merge_sort(items, count / 2, size, compare, spare);
    merge_sort(right, count - count / 2, size, compare, spare);
    char *left = items, *middle = right, *to = spare;
    for (; left < middle && right < end; to += size) {
        char **from = compare(left, right) <= 0 ? &left : &right;
        memcpy(to, *from, size);
        *from += size;
    }
    /* What remains on the right is in its place already. */
    memmove(items + (to - spare), left, (size_t)(middle - left));
    memcpy(items, spare, (size_t)(to - spare));
}

/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
void __wrap_qsort(void *items, size_t count, size_t size, Compare *compare);

void __wrap_qsort(void *items, size_t count, size_t size, Compare *compare)
{
    char small[1024];
    char *spare = count * size <= sizeof small ? small : memory_resize(NULL, count, size);
    merge_sort(items, count, size, compare, spare);
    if (spare != small)
        free(spare);
}

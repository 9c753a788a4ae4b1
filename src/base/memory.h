/* Allocation that cannot return NULL: out of memory ends the process in trouble_end.
 * Counts read from a file must be checked against the data before they come here. */
#pragma once

#include <stddef.h>
#include <stdlib.h>

#define COUNT_OF(array) (sizeof(array) / sizeof((array)[0]))

/* Zeroed; release with free(). */
void *memory_new(size_t count, size_t size) __attribute__((malloc, returns_nonnull));
void *memory_resize(void *block, size_t count, size_t size) __attribute__((returns_nonnull));
void *memory_copy(const void *block, size_t count, size_t size) __attribute__((returns_nonnull));
/* Makes room for element number `count` of an array that only this function has grown, and
 * zeroes it. The capacity is implied by the count, so none is kept. */
void *memory_grow(void *block, size_t count, size_t size) __attribute__((returns_nonnull));
void memory_exhausted(void) __attribute__((noreturn));

#define NEW(Type, count) ((Type *)memory_new(count, sizeof(Type)))
/* Appends a zeroed element to `array` of `count` elements and gives its address. */
#define APPEND(array, count)                                                                       \
    ((array) = memory_grow(array, count, sizeof(__typeof__(*(array)))), &(array)[(count)++])
/* Points `item` at each element. An empty array may be NULL, and NULL + 0 is undefined. */
/* NOLINTBEGIN(bugprone-macro-parentheses): a declaration cannot have them */
#define FOR_EACH(Type, item, array, count)                                                         \
    for (Type *item = (array); (count) > 0 && item < (array) + (count); item++)
/* NOLINTEND(bugprone-macro-parentheses) */

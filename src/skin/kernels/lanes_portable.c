/* Vectors of four, which GCC and clang turn into SSE2, NEON or whatever the processor has. */
#include "skin/kernels/lanes_layout.h"

enum { WIDTH = 4 };
typedef float Floats __attribute__((vector_size(WIDTH * sizeof(float)), may_alias));
#define TARGET

static inline Floats splat(float value)
{
    return (Floats){value, value, value, value};
}

static inline Floats multiply_add(Floats a, Floats b, Floats c)
{
    return a * b + c;
}

static inline Floats root(Floats a)
{
    return (Floats){sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])};
}

static inline uint32_t lanes_not_below(Floats a, Floats b)
{
    typedef int32_t Flags __attribute__((vector_size(sizeof(Floats))));
    typedef uint64_t Halves __attribute__((vector_size(sizeof(Floats))));
    Halves halves = (Halves)(~(a < b) & (Flags){1, 2, 4, 8});
    uint64_t both = halves[0] | halves[1];
    return (uint32_t)(both | both >> 32);
}

#include "skin/kernels/lanes_kernel.h"

const Kernel kernel_portable = {WIDTH, skin, screen, sift_spans, sift_volumes};

#include "skin/kernels/lanes_layout.h"

#ifdef __x86_64__
#include <immintrin.h>

enum { WIDTH = 8 };
typedef __m256 Floats;
#define TARGET __attribute__((target("avx2,fma")))

#define splat _mm256_set1_ps
#define multiply_add _mm256_fmadd_ps
#define root _mm256_sqrt_ps
#define lanes_not_below(a, b) (uint32_t) _mm256_movemask_ps(_mm256_cmp_ps(a, b, _CMP_NLT_UQ))

#include "skin/kernels/lanes_kernel.h"

const Kernel kernel_avx2 = {WIDTH, skin, screen, sift_spans, sift_volumes};
#endif

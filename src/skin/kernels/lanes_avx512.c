#include "skin/kernels/lanes_layout.h"

#ifdef __x86_64__
#include <immintrin.h>

enum { WIDTH = 16 };
typedef __m512 Floats;
#define TARGET __attribute__((target("avx512f")))

#define splat _mm512_set1_ps
#define multiply_add _mm512_fmadd_ps
#define root _mm512_sqrt_ps
#define lanes_not_below(a, b) _mm512_cmp_ps_mask(a, b, _CMP_NLT_UQ)

#include "skin/kernels/lanes_kernel.h"

const Kernel kernel_avx512 = {WIDTH, skin, screen, sift_spans, sift_volumes};
#endif

#include <stdlib.h>

#include "base/text.h"
#include "skin/kernels/lanes_parts.h"

const char *lane_kernel_name(LaneKernel kernel)
{
    static const char *const names[KERNEL_COUNT] = {"portable", "avx2", "avx512"};
    return names[kernel];
}

/* NULL when this processor cannot run it. */
const Kernel *lane_kernel_get(LaneKernel kernel)
{
#ifdef __x86_64__
    if (kernel == KERNEL_AVX512 && __builtin_cpu_supports("avx512f"))
        return &kernel_avx512;
    if (kernel == KERNEL_AVX2 && __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma"))
        return &kernel_avx2;
#endif
    return kernel == KERNEL_PORTABLE ? &kernel_portable : NULL;
}

bool lane_kernel_is_supported(LaneKernel kernel)
{
    return lane_kernel_get(kernel) != NULL;
}

bool lane_kernel_choose(LaneKernel *kernel, Error *error)
{
    const char *wanted = getenv("RIGPROOF_KERNEL");
    bool any = !wanted || !*wanted;
    for (int i = KERNEL_COUNT - 1; i >= 0; i--) {
        if (!any && !text_equal(wanted, lane_kernel_name(i)))
            continue;
        *kernel = i;
        if (lane_kernel_is_supported(i))
            return true;
        if (!any)
            return error_set(error,
                             "RIGPROOF_KERNEL: this processor cannot run %s; unset it, or "
                             "use portable",
                             wanted);
    }
    return error_set(
        error, "RIGPROOF_KERNEL: no kernel is called '%s'; use portable, avx2 or avx512", wanted);
}

/* Memory for vector instructions. */
#pragma once

#include <stddef.h>

/* Not cleared. `size` is a multiple of `alignment`. Like base/memory.h, it cannot give NULL. */
void *aligned_new(size_t alignment, size_t size);
void aligned_free(void *block);

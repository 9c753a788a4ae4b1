/* Memory that several of our processes see at once. It goes when the last of them lets go. */
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct SharedMemory {
    void *data;
    uint64_t key; /* by which another process opens it, while its maker holds it */
    void *handle; /* the system's, if it has one */
} SharedMemory;

/* Zeroed. Both end in trouble_end if they fail. */
SharedMemory shared_memory_new(size_t bytes);
SharedMemory shared_memory_open(uint64_t key);
/* Safe on {0}. */
void shared_memory_free(SharedMemory *memory);

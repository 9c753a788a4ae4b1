/* System V's, since it takes no file: no limit on their number or size applies, nor /dev/shm's. */
#include "os/shared_memory.h"

#include <errno.h>
#include <string.h>
#include <sys/shm.h>

#include "base/memory.h"
#include "base/trouble.h"

static _Noreturn void fail(int code)
{
    if (code == ENOMEM)
        memory_exhausted();
    trouble_end("cannot share memory between processes: %s", strerror(code));
}

static void *attach(int id)
{
    void *data = shmat(id, NULL, 0);
    return (intptr_t)data == -1 ? NULL : data;
}

SharedMemory shared_memory_new(size_t bytes)
{
    int id = shmget(IPC_PRIVATE, bytes, IPC_CREAT | 0600);
    if (id < 0)
        fail(errno);
    void *data = attach(id);
    int code = errno;
    /* At once, so that it cannot outlive us. Linux lets others attach it all the same. */
    shmctl(id, IPC_RMID, NULL);
    if (!data)
        fail(code);
    return (SharedMemory){data, (uint64_t)id};
}

SharedMemory shared_memory_open(uint64_t key)
{
    void *data = attach((int)key);
    if (!data)
        fail(errno);
    return (SharedMemory){data, key};
}

void shared_memory_free(SharedMemory *memory)
{
    if (memory->data)
        shmdt(memory->data);
    *memory = (SharedMemory){0};
}

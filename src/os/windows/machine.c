#include "os/machine.h"

#include <cpuid.h>
#include <malloc.h>
#include <string.h>

#include "base/text.h"
#include "os/windows/wide.h"

static DWORD_PTR allowed; /* before pinning; 0 while not pinned */

/* 0 where the process spans several groups of 64 processors. */
static DWORD_PTR usable_cores(void)
{
    DWORD_PTR process = 0, system;
    GetProcessAffinityMask(GetCurrentProcess(), &process, &system);
    return process;
}

int machine_cores(void)
{
    DWORD_PTR cores = usable_cores();
    return cores ? __builtin_popcountll(cores) : (int)GetActiveProcessorCount(ALL_PROCESSOR_GROUPS);
}

char *machine_describe(void)
{
    const unsigned first_brand_leaf = 0x80000002;
    unsigned brand[13] = {0};
    for (unsigned i = 0, *part = brand; i < 3; i++, part += 4)
        __get_cpuid(first_brand_leaf + i, &part[0], &part[1], &part[2], &part[3]);
    const char *name = (const char *)brand;
    name += strspn(name, " ");
    int length = (int)strlen(name);
    while (length && name[length - 1] == ' ')
        length--;
    return text_format("%.*s, %d cores, Windows x86_64", length, name, machine_cores());
}

void machine_pin_core(void)
{
    DWORD_PTR before = usable_cores(), one = (DWORD_PTR)1 << GetCurrentProcessorNumber();
    if (!allowed && before && SetProcessAffinityMask(GetCurrentProcess(), one))
        allowed = before;
}

void machine_unpin_core(void)
{
    if (allowed)
        SetProcessAffinityMask(GetCurrentProcess(), allowed);
    allowed = 0;
}

void machine_trim_memory(void)
{
    _heapmin();
}

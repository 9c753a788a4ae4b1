#include "os/environment.h"

#include <stdbool.h>

#include "base/memory.h"
#include "os/windows/wide.h"

/* What the C library calls before a wmain. It is documented, but in no header. */
/* NOLINTNEXTLINE(bugprone-reserved-identifier) */
int __wgetmainargs(int *count, wchar_t ***words, wchar_t ***variables, int expands, int *mode);

/* Those that main got are in the ANSI code page, which lacks most characters. */
void environment_take_arguments(int *count, char ***words)
{
    wchar_t **wide, **variables;
    if (__wgetmainargs(count, &wide, &variables, false, &(int){0}) != 0)
        memory_exhausted();
    *words = NEW(char *, (size_t)*count + 1);
    for (int i = 0; i < *count; i++)
        (*words)[i] = wide_to_utf8(wide[i]);
}

char *environment_value(const char *name)
{
    wchar_t *wide = wide_from_utf8(name);
    const wchar_t *value = _wgetenv(wide);
    free(wide);
    return value && *value ? wide_to_utf8(value) : NULL;
}

#include "os/environment.h"

#include <stdlib.h>

#include "base/text.h"

void environment_take_arguments(int *count, char ***words)
{
    (void)count;
    (void)words;
}

char *environment_value(const char *name)
{
    const char *value = getenv(name);
    return value && *value ? text_copy(value) : NULL;
}

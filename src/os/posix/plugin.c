#include "os/plugin.h"

#include <dlfcn.h>
#include <errno.h>
#include <string.h>

#include "base/memory.h"

const char plugin_advice[] = "build it with -shared -fPIC, and link all that it needs";

bool plugin_load(const char *path, const char *name, PluginFunction **function, Error *error)
{
    void *handle = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (handle) {
        *(void **)function = dlsym(handle, name);
        return true;
    }
    /* The dynamic linker gives words, and no code. */
    error_write(error, "%s", dlerror());
    const char *shortages[] = {": failed to map segment", ": out of memory", strerror(ENOMEM),
                               strerror(EMFILE),          strerror(ENFILE),  strerror(EAGAIN)};
    for (size_t i = 0; i < COUNT_OF(shortages); i++)
        if (strstr(error->message, shortages[i]))
            error->kind = ERROR_TROUBLE;
    return false;
}

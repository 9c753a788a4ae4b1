#include "os/plugin.h"

#include "base/memory.h"
#include "os/windows/launch.h"

const char plugin_advice[] =
    "build it as a 64-bit DLL, and put the DLLs that it needs beside it or on PATH";

static bool explain(DWORD code, Error *error)
{
    switch (code) {
    case ERROR_MOD_NOT_FOUND:
        return error_set(error, "a DLL that it needs is missing");
    case ERROR_PROC_NOT_FOUND:
        return error_set(error, "a DLL that it needs lacks a function");
    case ERROR_BAD_EXE_FORMAT:
        return error_set(error, "it, or one that it needs, is no DLL for 64-bit Windows");
    case ERROR_DLL_INIT_FAILED:
    case ERROR_NOACCESS:
        return error_set(error, "it failed or crashed as it was initialised");
    case ERROR_NOT_ENOUGH_MEMORY:
    case ERROR_OUTOFMEMORY:
    case ERROR_COMMITMENT_LIMIT:
        memory_exhausted();
    default:
        return error_set(error, "Windows error %lu", code);
    }
}

bool plugin_load(const char *path, const char *name, PluginFunction **function, Error *error)
{
    wchar_t *wide = wide_usual_path(path);
    /* With an absolute path, this has the DLLs that it needs looked for in its folder first. */
    HMODULE library = LoadLibraryExW(wide, NULL, LOAD_WITH_ALTERED_SEARCH_PATH);
    DWORD code = GetLastError();
    free(wide);
    if (!library)
        return explain(code, error);
    *function = (PluginFunction *)GetProcAddress(library, name);
    return true;
}

/* Shared libraries that users give. */
#pragma once

#include "base/error.h"

typedef void PluginFunction(void);

/* How to make one that loads. */
extern const char plugin_advice[];

/* Runs the library's code in this process, and never unloads it. `function` is NULL if the library
 * exports none of that name. */
bool plugin_load(const char *path, const char *name, PluginFunction **function, Error *error);

#include "os/posix/proc.h"

#include <fcntl.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

ProcFile proc_read(const char *format, ...)
{
    char path[384] = "/proc/";
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(path + strlen(path), sizeof path - strlen(path), format, arguments);
    va_end(arguments);
    ProcFile file = {""};
    int descriptor = open(path, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return file;
    ssize_t length = read(descriptor, file.text, sizeof file.text - 1);
    file.text[length > 0 ? length : 0] = '\0';
    close(descriptor);
    return file;
}

int proc_next_child(char **at)
{
    long pid = strtol(*at, at, 10);
    /* A number without its space was cut short, and names some other process. */
    return pid > 0 && **at == ' ' ? (int)pid : 0;
}

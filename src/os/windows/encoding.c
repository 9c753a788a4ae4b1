#include "base/memory.h"
#include "os/platform.h"
#include "os/windows/wide.h"

bool platform_from_utf16(const Text *utf16, bool is_big_endian, Text *utf8, size_t *left)
{
    size_t count = utf16->length / 2, sound = 0;
    wchar_t *units = NEW(wchar_t, count + 1);
    const unsigned char *bytes = (const unsigned char *)utf16->data;
    for (size_t i = 0; i < count; i++)
        units[i] = (wchar_t)(bytes[2 * i + is_big_endian] | bytes[2 * i + !is_big_endian] << 8);
    /* The converter would not say where a fault is. */
    while (sound < count && !IS_LOW_SURROGATE(units[sound]) &&
           (!IS_HIGH_SURROGATE(units[sound]) || IS_LOW_SURROGATE(units[sound + 1])))
        sound += 1 + IS_HIGH_SURROGATE(units[sound]);
    utf8->length = (size_t)WideCharToMultiByte(CP_UTF8, 0, units, (int)sound, utf8->data,
                                               (int)utf8->capacity - 1, NULL, NULL);
    *left = utf16->length - 2 * sound;
    free(units);
    return true;
}

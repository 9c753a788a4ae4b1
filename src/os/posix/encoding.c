#include <iconv.h>

#include "os/platform.h"

bool platform_from_utf16(const Text *utf16, bool is_big_endian, Text *utf8, size_t *left)
{
    iconv_t converter = iconv_open("UTF-8", is_big_endian ? "UTF-16BE" : "UTF-16LE");
    if ((intptr_t)converter == -1)
        return false;
    char *from = utf16->data, *to = utf8->data;
    *left = utf16->length;
    iconv(converter, &from, left, &to, &(size_t){utf8->capacity - 1});
    iconv_close(converter);
    utf8->length = (size_t)(to - utf8->data);
    return true;
}

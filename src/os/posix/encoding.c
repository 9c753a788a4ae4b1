#include "os/encoding.h"

#include <iconv.h>
#include <stdint.h>
#include <string.h>

#include "base/memory.h"

static bool convert(Text *text, const char *encoding, Error *error)
{
    iconv_t converter = iconv_open("UTF-8", encoding);
    if ((intptr_t)converter == -1)
        return error_trouble(error, "iconv cannot convert %s here; save it as UTF-8", encoding);
    /* Two bytes of UTF-16 make at most three of UTF-8. */
    size_t left = text->length, room = left / 2 * 3;
    Text utf8 = {NEW(char, room + 1), .capacity = room + 1};
    char *from = text->data, *to = utf8.data;
    iconv(converter, &from, &left, &to, &room);
    iconv_close(converter);
    utf8.length = (size_t)(to - utf8.data);
    if (left) {
        text_free(&utf8);
        return error_set(error, "byte %zu: the UTF-16 text is broken or cut short; save it again",
                         text->length - left);
    }
    text_free(text);
    *text = utf8;
    return true;
}

bool unicode_to_utf8(Text *text, Error *error)
{
    if (text->length < 2)
        return true;
    const unsigned char *bytes = (const unsigned char *)text->data;
    /* Without a mark, UTF-16 shows by the zero half of its first, ASCII, character. */
    bool big = (bytes[0] == 0xfe && bytes[1] == 0xff) || (!bytes[0] && bytes[1]);
    bool little = (bytes[0] == 0xff && bytes[1] == 0xfe) || (bytes[0] && !bytes[1]);
    if ((big || little) && !convert(text, big ? "UTF-16BE" : "UTF-16LE", error))
        return false;
    if (text_starts_with(text->data, "\xef\xbb\xbf")) {
        text->length -= 3;
        memmove(text->data, text->data + 3, text->length + 1);
    }
    return true;
}

#include "os/encoding.h"

#include <string.h>

#include "base/memory.h"
#include "os/platform.h"

static bool convert(Text *text, bool is_big_endian, Error *error)
{
    /* Two bytes of UTF-16 make at most three of UTF-8. */
    size_t room = text->length / 2 * 3, left;
    Text utf8 = {NEW(char, room + 1), .capacity = room + 1};
    if (!platform_from_utf16(text, is_big_endian, &utf8, &left)) {
        text_free(&utf8);
        return error_trouble(error, "this system cannot convert UTF-16; save it as UTF-8");
    }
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
    if ((big || little) && !convert(text, big, error))
        return false;
    if (text_starts_with(text->data, "\xef\xbb\xbf")) {
        text->length -= 3;
        memmove(text->data, text->data + 3, text->length + 1);
    }
    return true;
}

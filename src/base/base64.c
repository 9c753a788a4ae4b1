#include "base/base64.h"

#include <stdint.h>
#include <string.h>

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

bool base64_decode(Text *text, Error *error)
{
    enum { INVALID = 0xff, SKIPPED = 0xfe };
    uint8_t value_of[256];
    memset(value_of, INVALID, sizeof value_of);
    for (uint8_t i = 0; i < 64; i++)
        value_of[(uint8_t)digits[i]] = i;
    value_of['-'] = value_of['+'];
    value_of['_'] = value_of['/'];
    value_of['\n'] = value_of['\r'] = SKIPPED;

    while (text->length > 0 && text->data[text->length - 1] == '=')
        text->length--;
    uint32_t bits = 0, bit_count = 0;
    size_t length = 0;
    for (size_t i = 0; i < text->length; i++) {
        uint8_t value = value_of[(uint8_t)text->data[i]];
        if (value == INVALID)
            return error_set(error, "character %zu of the embedded data is not base64", i + 1);
        if (value == SKIPPED)
            continue;
        bits = bits << 6 | value;
        bit_count += 6;
        if (bit_count >= 8) {
            bit_count -= 8;
            text->data[length++] = (char)(bits >> bit_count);
        }
    }
    text->data[length] = '\0';
    text->length = length;
    return true;
}

void base64_add(Text *text, const Text *bytes)
{
    for (size_t at = 0; at < bytes->length; at += 3) {
        size_t count = bytes->length - at < 3 ? bytes->length - at : 3;
        uint32_t bits = 0;
        for (size_t i = 0; i < count; i++)
            bits |= (uint32_t)(uint8_t)bytes->data[at + i] << (16 - 8 * i);
        char group[] = "====";
        for (size_t i = 0; i <= count; i++)
            group[i] = digits[bits >> (18 - 6 * i) & 63];
        text_add_bytes(text, group, 4);
    }
}

void base64_add_data_uri(Text *text, const char *mime_type, const Text *bytes)
{
    text_addf(text, "data:%s;base64,", mime_type);
    base64_add(text, bytes);
}

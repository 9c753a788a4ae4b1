/* Whole messages on a channel: each is its length and then its bytes. */
#include <stdint.h>

#include "base/memory.h"
#include "os/channel.h"

bool channel_send(Channel channel, const Text *message)
{
    /* One write wakes the reader once. */
    Text whole = {0};
    text_add_bytes(&whole, &message->length, sizeof message->length);
    text_add_bytes(&whole, text_string(message), message->length);
    bool sent = channel_write(channel, whole.data, whole.length);
    text_free(&whole);
    return sent;
}

bool channel_take(Channel channel, Text *message)
{
    size_t length;
    if (!channel_read(channel, &length, sizeof length) || length == SIZE_MAX)
        return false;
    *message = (Text){NEW(char, length + 1), length, length + 1};
    if (channel_read(channel, message->data, length))
        return true;
    text_free(message);
    return false;
}

/* Streams of bytes to and from other processes. */
#pragma once

#include "base/text.h"

typedef int Channel;
enum { NO_CHANNEL = -1, CHANNEL_STDIN = 0 };

/* All of the bytes, or false. Neither raises SIGPIPE. */
bool channel_read(Channel channel, void *bytes, size_t count);
bool channel_write(Channel channel, const void *bytes, size_t count);
/* The same for a message of any length. It is taken into an empty buffer. */
bool channel_send(Channel channel, const Text *message);
bool channel_take(Channel channel, Text *message);
/* Appends what has come, up to 64 KiB, and gives its length: 0 at the end, and -1 with errno set if
 * reading fails or a channel that does not block has nothing. */
ptrdiff_t channel_receive(Channel channel, Text *received);
/* Writes what a channel that does not block has room for, and gives how much that was. */
size_t channel_offer(Channel channel, const void *bytes, size_t count);
void channel_close(Channel channel);

typedef struct ChannelWatch {
    Channel channel; /* may be NO_CHANNEL */
    bool is_for_writing;
    bool is_ready; /* or closed at the other end */
} ChannelWatch;

/* Waits until one is ready, and gives false if none was in time. */
bool channels_wait(ChannelWatch *watches, size_t count, double longest_s);

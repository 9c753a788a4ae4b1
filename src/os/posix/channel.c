#include "os/channel.h"

#include <errno.h>
#include <math.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>

#include "base/memory.h"

bool channel_read(Channel channel, void *bytes, size_t count)
{
    for (size_t done = 0; done < count;) {
        ssize_t got = read(channel, (char *)bytes + done, count - done);
        if (got == 0 || (got < 0 && errno != EINTR))
            return false;
        done += got > 0 ? (size_t)got : 0;
    }
    return true;
}

bool channel_write(Channel channel, const void *bytes, size_t count)
{
    for (size_t done = 0; done < count;) {
        ssize_t sent = send(channel, (const char *)bytes + done, count - done, MSG_NOSIGNAL);
        if (sent < 0 && errno != EINTR)
            return false;
        done += sent > 0 ? (size_t)sent : 0;
    }
    return true;
}

ptrdiff_t channel_receive(Channel channel, Text *received)
{
    char chunk[1 << 16];
    ssize_t got = read(channel, chunk, sizeof chunk);
    if (got > 0)
        text_add_bytes(received, chunk, (size_t)got);
    return got;
}

size_t channel_offer(Channel channel, const void *bytes, size_t count)
{
    ssize_t wrote = count ? write(channel, bytes, count) : 0;
    return wrote > 0 ? (size_t)wrote : 0;
}

void channel_close(Channel channel)
{
    if (channel != NO_CHANNEL)
        close(channel);
}

bool channels_wait(ChannelWatch *watches, size_t count, double longest_s)
{
    /* Packed, since poll refuses more entries than a process may have files. */
    struct pollfd *polled = NEW(struct pollfd, count), *next = polled;
    FOR_EACH (const ChannelWatch, watch, watches, count)
        if (watch->channel != NO_CHANNEL)
            *next++ = (struct pollfd){watch->channel, watch->is_for_writing ? POLLOUT : POLLIN};
    int ready = poll(polled, (nfds_t)(next - polled), (int)ceil(1000 * longest_s));
    next = polled;
    FOR_EACH (ChannelWatch, watch, watches, count)
        watch->is_ready = watch->channel != NO_CHANNEL && next++->revents;
    free(polled);
    return ready > 0;
}

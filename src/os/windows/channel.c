/* Windows cannot wait until a pipe has something to read, only for a read to end. So our end of
 * each pipe keeps one under way, into a buffer of its own. */
#include <errno.h>
#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "os/clock.h"
#include "os/windows/pipe.h"

enum { BUFFER_BYTES = 1 << 16, MOST_BYTES_AT_ONCE = 1 << 30 };

typedef struct Transfer {
    OVERLAPPED state; /* it has no event on an ordinary handle */
    bool is_under_way;
    char bytes[BUFFER_BYTES];
} Transfer;

typedef struct End {
    HANDLE handle;
    bool blocks;
    Transfer in, out;
    size_t unread_from, unread_to; /* in `in` */
    bool has_ended;
} End;

/* By channel; NULL for one that is closed. */
static End **ends;
static size_t end_count;

static End *end_new(HANDLE handle)
{
    End *end = NEW(End, 1);
    end->handle = handle;
    end->blocks = true;
    return end;
}

static End *end_of(Channel channel)
{
    if (end_count == 0)
        *APPEND(ends, end_count) = end_new(GetStdHandle(STD_INPUT_HANDLE));
    return ends[channel];
}

Channel channel_of_handle(HANDLE handle)
{
    Channel channel = CHANNEL_STDIN;
    while (end_of(channel))
        if ((size_t)++channel == end_count)
            *APPEND(ends, end_count) = NULL;
    ends[channel] = end_new(handle);
    return channel;
}

static HANDLE new_event(void)
{
    HANDLE event = CreateEventW(NULL, TRUE, FALSE, NULL);
    if (!event)
        memory_exhausted();
    return event;
}

bool pipe_open(Channel *ours, HANDLE *theirs, bool blocks, Error *error)
{
    static unsigned long count;
    char name[96];
    text_put(name, sizeof name, "\\\\.\\pipe\\rigproof-%lu-%lu-%lu", GetCurrentProcessId(),
             GetTickCount(), count++);
    /* It takes one client, so if another gets in first our own is refused. */
    HANDLE server = CreateNamedPipeA(
        name, PIPE_ACCESS_DUPLEX | FILE_FLAG_OVERLAPPED | FILE_FLAG_FIRST_PIPE_INSTANCE,
        PIPE_TYPE_BYTE | PIPE_REJECT_REMOTE_CLIENTS, 1, BUFFER_BYTES, BUFFER_BYTES, 0, NULL);
    if (server == INVALID_HANDLE_VALUE)
        return error_system(error, windows_errno(), "cannot start a process");
    HANDLE client =
        CreateFileA(name, GENERIC_READ | GENERIC_WRITE, 0, NULL, OPEN_EXISTING, 0, NULL);
    if (client == INVALID_HANDLE_VALUE) {
        error_write_system(error, windows_errno(), "cannot start a process");
        CloseHandle(server);
        return false;
    }
    *theirs = client;
    *ours = channel_of_handle(server);
    End *end = end_of(*ours);
    end->blocks = blocks;
    end->in.state.hEvent = new_event();
    end->out.state.hEvent = new_event();
    return true;
}

/* NULL for an ordinary handle. */
static OVERLAPPED *begin(Transfer *transfer)
{
    transfer->state = (OVERLAPPED){.hEvent = transfer->state.hEvent};
    return transfer->state.hEvent ? &transfer->state : NULL;
}

static bool has_begun(BOOL is_done)
{
    return is_done || GetLastError() == ERROR_IO_PENDING;
}

static bool is_pending(const Transfer *transfer)
{
    return transfer->is_under_way && WaitForSingleObject(transfer->state.hEvent, 0) == WAIT_TIMEOUT;
}

/* Waits for it, and gives whether it went well. */
static bool finish(const End *end, Transfer *transfer, DWORD *count)
{
    transfer->is_under_way = false;
    return GetOverlappedResult(end->handle, &transfer->state, count, TRUE);
}

/* Gives whether there are bytes to read, or never will be. */
static bool fill(End *end, bool waits)
{
    while (end->unread_from == end->unread_to && !end->has_ended) {
        DWORD got = 0;
        bool ok = true;
        if (!end->in.state.hEvent)
            ok = ReadFile(end->handle, end->in.bytes, BUFFER_BYTES, &got, NULL) && got > 0;
        else if (!end->in.is_under_way)
            ok = end->in.is_under_way = has_begun(
                ReadFile(end->handle, end->in.bytes, BUFFER_BYTES, NULL, begin(&end->in)));
        else if (!waits && is_pending(&end->in))
            return false;
        else
            ok = finish(end, &end->in, &got);
        end->has_ended = !ok;
        end->unread_from = 0;
        end->unread_to = got;
    }
    return true;
}

/* Of the unread bytes, at most `*count`. */
static const char *take(End *end, size_t *count)
{
    size_t unread = end->unread_to - end->unread_from;
    *count = *count < unread ? *count : unread;
    end->unread_from += *count;
    return end->in.bytes + end->unread_from - *count;
}

bool channel_read(Channel channel, void *bytes, size_t count)
{
    End *end = end_of(channel);
    for (size_t done = 0; done < count;) {
        fill(end, true);
        size_t got = count - done;
        const char *unread = take(end, &got);
        if (got == 0)
            return false;
        memcpy((char *)bytes + done, unread, got);
        done += got;
    }
    return true;
}

ptrdiff_t channel_receive(Channel channel, Text *received)
{
    End *end = end_of(channel);
    size_t done = 0;
    /* The read under way ended at the first write, and later ones may be waiting behind it. */
    do {
        if (!fill(end, end->blocks))
            break;
        size_t got = BUFFER_BYTES - done;
        const char *unread = take(end, &got);
        if (got == 0)
            return (ptrdiff_t)done;
        text_add_bytes(received, unread, got);
        done += got;
    } while (!end->blocks && done < BUFFER_BYTES);
    if (done == 0)
        errno = EAGAIN;
    return done ? (ptrdiff_t)done : -1;
}

bool channel_write(Channel channel, const void *bytes, size_t count)
{
    End *end = end_of(channel);
    for (size_t done = 0; done < count;) {
        DWORD sent = 0,
              part = count - done < MOST_BYTES_AT_ONCE ? count - done : MOST_BYTES_AT_ONCE;
        OVERLAPPED *state = begin(&end->out);
        BOOL is_done =
            WriteFile(end->handle, (const char *)bytes + done, part, state ? NULL : &sent, state);
        if (!has_begun(is_done) || (state && !finish(end, &end->out, &sent)))
            return false;
        done += sent;
    }
    return true;
}

/* What has no reader counts as written: its going shows in what it should have answered. */
size_t channel_offer(Channel channel, const void *bytes, size_t count)
{
    End *end = end_of(channel);
    if (count == 0 || is_pending(&end->out))
        return 0;
    DWORD part = count < BUFFER_BYTES ? count : BUFFER_BYTES;
    memcpy(end->out.bytes, bytes, part);
    end->out.is_under_way =
        has_begun(WriteFile(end->handle, end->out.bytes, part, NULL, begin(&end->out)));
    return part;
}

static void abandon(const End *end, Transfer *transfer)
{
    /* Until it has ended, the system may use its buffer. */
    if (transfer->is_under_way) {
        CancelIoEx(end->handle, &transfer->state);
        finish(end, transfer, &(DWORD){0});
    }
    if (transfer->state.hEvent)
        CloseHandle(transfer->state.hEvent);
}

void channel_close(Channel channel)
{
    if (channel == NO_CHANNEL)
        return;
    End *end = end_of(channel);
    abandon(end, &end->in);
    abandon(end, &end->out);
    CloseHandle(end->handle);
    free(end);
    ends[channel] = NULL;
}

/* Sets `is_ready`. Gives the event that it waits for if it is not, or NULL. */
static HANDLE look_at(ChannelWatch *watch)
{
    watch->is_ready = false;
    if (watch->channel == NO_CHANNEL)
        return NULL;
    End *end = end_of(watch->channel);
    watch->is_ready = watch->is_for_writing ? !is_pending(&end->out) : fill(end, false);
    return watch->is_ready ? NULL : (watch->is_for_writing ? &end->out : &end->in)->state.hEvent;
}

bool channels_wait(ChannelWatch *watches, size_t count, double longest_s)
{
    double deadline_s = clock_now_s() + longest_s;
    for (;;) {
        HANDLE events[MAXIMUM_WAIT_OBJECTS];
        DWORD event_count = 0;
        bool is_any_ready = false, has_more = false;
        FOR_EACH (ChannelWatch, watch, watches, count) {
            HANDLE event = look_at(watch);
            is_any_ready |= watch->is_ready;
            if (event && event_count < COUNT_OF(events))
                events[event_count++] = event;
            else if (event)
                has_more = true;
        }
        double left_s = deadline_s - clock_now_s();
        if (is_any_ready || left_s <= 0)
            return is_any_ready;
        /* Those beyond what one wait can take are looked at often. */
        DWORD wait_ms = has_more ? 1 : (DWORD)ceil(1000 * left_s);
        if (event_count)
            WaitForMultipleObjects(event_count, events, FALSE, wait_ms);
        else
            Sleep(wait_ms);
    }
}

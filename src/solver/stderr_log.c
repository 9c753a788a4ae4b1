#include "solver/stderr_log.h"

#include <ctype.h>
#include <stdatomic.h>
#include <stdint.h>
#include <stdio.h>
#include <string.h>

enum { MOST_KEPT_BYTES = 1 << 14, MOST_CAUSES = 4, LINES_OF_A_CAUSE = 4 };

typedef struct Cause {
    atomic_uint key; /* 0 while the place is free */
    atomic_bool quoted;
    char log[2 * MOST_KEPT_BYTES];
} Cause;

typedef struct Breakdowns {
    atomic_long count;
    Cause causes[MOST_CAUSES];
} Breakdowns;

StderrLog stderr_log_new(void)
{
    return (StderrLog){.breakdowns = shared_memory_new(sizeof(Breakdowns))};
}

void stderr_log_pack(const StderrLog *log, Text *packed)
{
    PACK(packed, log->breakdowns.key);
    pack_string(packed, log->kept.length ? log->kept.data : "");
}

StderrLog stderr_log_unpack(Unpacker *from)
{
    uint64_t key;
    UNPACK(from, key);
    StderrLog log = {.breakdowns = shared_memory_open(key)};
    text_add(&log.kept, unpack_string(from));
    return log;
}

static Breakdowns *breakdowns_of(const StderrLog *log)
{
    return log->breakdowns.data;
}

static void pass_on(Text *held, size_t count)
{
    if (count == 0)
        return;
    fwrite(held->data, 1, count, stderr);
    held->length -= count;
    memmove(held->data, held->data + count, held->length + 1);
}

bool stderr_log_read(StderrLog *log, Channel channel)
{
    Text *held = &log->held;
    bool goes_on = channel_receive(channel, held) != 0;
    if (held->length > MOST_KEPT_BYTES) {
        const char *cut = held->data + held->length - MOST_KEPT_BYTES;
        const char *newline = memchr(cut, '\n', MOST_KEPT_BYTES / 2);
        pass_on(held, (size_t)((newline ? newline + 1 : cut) - held->data));
    }
    return goes_on;
}

void stderr_log_pass_on(StderrLog *log)
{
    pass_on(&log->held, log->held.length);
}

/* A hash of the last lines, without the characters of numbers, which vary with the request. */
static unsigned key_of(const Text *kept)
{
    uint32_t key = 0;
    int lines = 0;
    for (size_t i = kept->length; i-- > 0 && lines <= LINES_OF_A_CAUSE;) {
        lines += kept->data[i] == '\n';
        if (isalpha((unsigned char)kept->data[i]) && kept->data[i] != 'e')
            key = 31 * key + (unsigned char)kept->data[i];
    }
    return key ? key : 1;
}

/* Finds or enters the cause of `kept`; NULL when there are too many. */
static Cause *cause_of(const StderrLog *log)
{
    unsigned key = key_of(&log->kept);
    for (int i = 0; i < MOST_CAUSES; i++) {
        Cause *cause = &breakdowns_of(log)->causes[i];
        unsigned found = 0;
        if (atomic_compare_exchange_strong(&cause->key, &found, key))
            text_put(cause->log, sizeof cause->log, "%s", log->kept.data);
        if (!found || found == key)
            return cause;
    }
    return NULL;
}

void stderr_log_keep(StderrLog *log)
{
    Text *held = &log->held, *kept = &log->kept;
    if (held->length == 0)
        return;
    while (held->length && isspace((unsigned char)held->data[held->length - 1]))
        held->length--;
    kept->length = 0;
    for (size_t i = 0; i < held->length; i++) {
        const char *c = held->data[i] == '\t' ? " " : &held->data[i];
        if (*c != '\r')
            text_add_bytes(kept, isprint((unsigned char)*c) || *c == '\n' ? c : "?", 1);
    }
    held->length = 0;
    if (kept->length == 0)
        return;
    text_add(kept, "\n");
    breakdowns_of(log)->count++;
    cause_of(log);
}

/* Python ends with the exception, where Node and .NET follow it with an indented stack. */
const char *stderr_log_cause(const StderrLog *log)
{
    const char *last = "", *named = NULL;
    for (const char *line = log->kept.length ? log->kept.data : ""; *line;) {
        size_t length = strcspn(line, "\n");
        if (*line != ' ' &&
            (text_holds(line, length, "Error", 5) || text_holds(line, length, "Exception", 9)))
            named = line;
        last = line;
        line += length + 1;
    }
    return named ? named : last;
}

const char *stderr_log_quote(StderrLog *log)
{
    if (log->kept.length == 0)
        return "";
    Cause *cause = cause_of(log);
    if (cause)
        cause->quoted = true;
    return log->kept.data;
}

void stderr_log_close(StderrLog *log)
{
    stderr_log_pass_on(log);
    Breakdowns *breakdowns = breakdowns_of(log);
    long repeats = breakdowns->count;
    fflush(stdout);
    for (const Cause *cause = breakdowns->causes;
         cause < breakdowns->causes + MOST_CAUSES && cause->key; cause++, repeats--)
        if (!cause->quoted)
            fprintf(stderr, "rigproof: the subject wrote this as it broke down:\n%s", cause->log);
    if (repeats > 0)
        fprintf(stderr,
                "rigproof: left out what the subject wrote on stderr in %ld more breakdown%s, "
                "reruns included; end its command with 2>>FILE to keep all of it\n",
                repeats, repeats == 1 ? "" : "s");
    shared_memory_free(&log->breakdowns);
    text_free(&log->held);
    text_free(&log->kept);
}

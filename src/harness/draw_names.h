/* A draw points at its names, which mean nothing outside the worker that drew it. So a worker tells
 * the pool each name as it first uses it, which is before the case can crash, and the pool points
 * the cases that come back at copies. */
#pragma once

#include "base/pack.h"
#include "harness/case.h"
#include "os/channel.h"

/* The last byte of each message from a worker. */
typedef enum MessageKind { MESSAGE_NAME = 'n', MESSAGE_END_OF_TASK = 'e' } MessageKind;

typedef struct DrawName {
    const char *scope, *name;
    const char *const *labels;
    size_t label_count;
} DrawName;

/* The names of one worker, by their addresses there. Starts as {0}, but for a worker's `pool`. */
typedef struct DrawNames {
    Channel pool;
    struct NameSlot *slots;
    size_t count, capacity;
    DrawName last[TRIAL_MAX_DRAWS]; /* of each draw of a case, which mostly spares a search */
} DrawNames;

static inline DrawName draw_name(const Draw *draw)
{
    size_t label_count = draw->labels ? (size_t)draw->high + 1 : 0;
    return (DrawName){draw->scope, draw->name, draw->labels, label_count};
}

static inline bool draw_name_is(const DrawName *a, DrawName b)
{
    return a->name == b.name && a->scope == b.scope && a->labels == b.labels &&
           a->label_count == b.label_count;
}

/* In a worker, for draw number `index` of a case. */
void draw_names_tell(DrawNames *names, int index, DrawName name);

/* The copies, which outlast the workers. Starts as {0}. */
typedef struct NameStore {
    void **blocks;
    size_t count;
} NameStore;

/* Takes the message. */
void draw_names_hear(DrawNames *names, Text *message, NameStore *store);
/* Points the case's draws at the copies, unless they are there already. */
void draw_names_adopt(const DrawNames *names, Case *record);
void draw_names_free(DrawNames *names);
void name_store_free(NameStore *store);

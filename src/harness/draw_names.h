/* A draw points at its names, which mean nothing outside the worker that drew it. So a worker tells
 * the pool each name as it first uses it, which is before the case can crash, and the pool points
 * the cases that come back at copies. */
#pragma once

#include "base/pack.h"
#include "harness/case.h"
#include "os/channel.h"

/* The last byte of each message from a worker. */
typedef enum MessageKind { MESSAGE_NAME = 'n', MESSAGE_END_OF_TASK = 'e' } MessageKind;

/* The names of one worker, by their addresses there. Starts as {0}, but for a worker's `pool`. */
typedef struct DrawNames {
    Channel pool;
    struct NameSlot *slots;
    size_t count, capacity;
} DrawNames;

/* In a worker. */
void draw_names_tell(DrawNames *names, const Draw *draw);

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

/* How much a model may hold. Each is far above a real character, and is checked before the memory
 * is asked for. docs/formats.md lists them. */
#pragma once

#include <stddef.h>

#include "base/error.h"

enum {
    MODEL_MAX_BYTES = 1 << 30, /* the files and what is unpacked from them, together */
    MODEL_MAX_NODES = 200000,
    MODEL_MAX_NODE_DEPTH = 2000,
    MODEL_MAX_CONSTRAINTS = 1000,
    MODEL_MAX_LODS = 32,
    MODEL_MAX_CLIP_KEYS = 20000000,
    /* These are totals, in which a mesh counts again for each node that shows it. */
    MODEL_MAX_JOINTS = 500000,
    MODEL_MAX_PRIMITIVES = 100000,
    MODEL_MAX_VERTICES = 12000000,
    MODEL_MAX_TRIANGLES = 24000000,
    MODEL_MAX_WEIGHTS = 96000000,
    MODEL_MAX_MORPH_OFFSETS = 200000000,
    MODEL_MAX_PLAYED_OFFSETS = 30000000, /* those that are not zero, of targets that clips drive */
    /* Data can be used many times, or be zeros that take no room, so a small file could ask for all
     * that the limits above allow. An item is a vertex, triangle, weight, morph offset or key. */
    MODEL_FREE_ITEMS = 1000000,
    MODEL_MAX_ITEMS_PER_BYTE = 64,
};

static inline bool model_within_limit(size_t count, size_t limit, const char *what, Error *error)
{
    return count <= limit ||
           error_set(error, "more %s than the limit of %zu; split or simplify the model", what,
                     limit);
}

static inline bool model_within_expansion(size_t item_count, size_t stored_bytes, const char *what,
                                          Error *error)
{
    size_t limit = MODEL_FREE_ITEMS + MODEL_MAX_ITEMS_PER_BYTE * stored_bytes;
    return item_count <= limit ||
           error_set(error,
                     "asks for %zu %s from only %zu bytes, over the limit of %zu; export it "
                     "again, with fewer copies of the same data",
                     item_count, what, stored_bytes, limit);
}

/* What the report shows of a run's bodies. A finding's are known by its code, place and moment, and
 * not by its number, which a shard cannot know. */
#pragma once

#include "store/findings.h"

typedef enum IllustrationKind {
    ILLUSTRATION_TILE,      /* a JPEG of the hands in a shipped pose */
    ILLUSTRATION_STILL,     /* a JPEG of a finding */
    ILLUSTRATION_TURNTABLE, /* of a finding, packed */
    ILLUSTRATION_KIND_COUNT,
} IllustrationKind;

typedef struct Illustration {
    IllustrationKind kind;
    char *body;
    char *code, *where, *pose, *clip; /* or NULL */
    char *caption;                    /* or NULL */
    int64_t blob_id, size;
    Text bytes;
} Illustration;

/* Starts as {0}. */
typedef struct Illustrations {
    Illustration *items;
    size_t count;
} Illustrations;

/* Copies the body and the key of `of`, and gives the bytes to fill in. */
Text *illustrations_add(Illustrations *list, IllustrationKind kind, const StoredFinding *of,
                        const char *caption);
bool store_add_illustrations(Store *store, int64_t run_id, const Illustrations *list, Error *error);
/* Gives a merged run those of a shard, but for any that it has of the same finding. It goes inside
 * a transaction. */
void store_share_illustrations(Store *store, int64_t run_id, int64_t shard_id);
/* Without their bytes, which store_load_blob gives. */
bool store_list_illustrations(Store *store, int64_t run_id, Illustrations *list, Error *error);
/* Those of a finding, as a list that owns nothing. Shards see only part of a fault, so failing an
 * exact match, one that lies in a part of its place will do. */
Illustrations illustrations_of(const Illustrations *all, const StoredFinding *finding);
/* Likewise, a body's tiles. */
Illustrations illustrations_tiles(const Illustrations *all, const char *body);
/* The bytes of those of that kind. */
size_t illustrations_size(const Illustrations *list, IllustrationKind kind);
void illustrations_free(Illustrations *list);

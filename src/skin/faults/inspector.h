/* What the checks work out once about a character, and their scratch space. Each part is made when
 * it is first asked for. One for each thread; the character must outlive it. */
#pragma once

#include "skin/faults/seams.h"

typedef struct Inspector Inspector;

typedef struct CacheDef {
    void *(*make)(Inspector *inspector);
    void (*free)(void *cached);
} CacheDef;

typedef struct Cached {
    const CacheDef *def;
    void *value;
} Cached;

struct Inspector {
    const Character *character;
    const char *cannot_tell; /* character_cannot_tell */
    Cached *cache;
    size_t cache_count;
};

Inspector *inspector_new(const Character *character);
void inspector_free(Inspector *inspector);

void *inspector_cached(Inspector *inspector, const CacheDef *def);
const Seams *inspector_seams(Inspector *inspector);

/* A part of the mesh. */
typedef struct Scope {
    uint32_t *vertices;
    Edge *edges;
    Triangle *triangles;
    SeamPair *seams;
    size_t vertex_count, edge_count, triangle_count, seam_count;
} Scope;

/* All of it, or only what the character's joints can tear, open, shred or move. */
const Scope *inspector_scope(Inspector *inspector, bool only_moving);

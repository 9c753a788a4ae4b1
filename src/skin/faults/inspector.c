#include "skin/faults/inspector.h"

#include "base/sets.h"
#include "skin/faults/stretch.h"

Inspector *inspector_new(const Character *character)
{
    Inspector *inspector = NEW(Inspector, 1);
    *inspector = (Inspector){character, character_cannot_tell(character)};
    return inspector;
}

void inspector_free(Inspector *inspector)
{
    if (!inspector)
        return;
    for (size_t i = 0; i < inspector->cache_count; i++)
        inspector->cache[i].def->free(inspector->cache[i].value);
    free(inspector->cache);
    free(inspector);
}

void *inspector_cached(Inspector *inspector, const CacheDef *def)
{
    for (size_t i = 0; i < inspector->cache_count; i++)
        if (inspector->cache[i].def == def)
            return inspector->cache[i].value;
    void *value = def->make(inspector);
    *APPEND(inspector->cache, inspector->cache_count) = (Cached){def, value};
    return value;
}

static void *make_seams(Inspector *inspector)
{
    Seams *seams = NEW(Seams, 1);
    seams_init(seams, inspector->character);
    return seams;
}

static void free_seams(void *seams)
{
    seams_free(seams);
    free(seams);
}

const Seams *inspector_seams(Inspector *inspector)
{
    static const CacheDef def = {make_seams, free_seams};
    return inspector_cached(inspector, &def);
}

static void *make_whole(Inspector *inspector)
{
    const Body *body = inspector->character->body;
    const Seams *seams = inspector_seams(inspector);
    Scope *scope = NEW(Scope, 1);
    *scope =
        (Scope){sets_new(body->vertex_count), body->edges,      body->triangles,      seams->pairs,
                body->vertex_count,           body->edge_count, body->triangle_count, seams->count};
    return scope;
}

static void free_whole(void *scope)
{
    free(((Scope *)scope)->vertices);
    free(scope);
}

static void *make_moving(Inspector *inspector)
{
    const Body *body = inspector->character->body;
    const bool *moves = inspector->character->vertex_is_judged;
    const Seams *seams = inspector_seams(inspector);
    Scope *scope = NEW(Scope, 1);
    for (uint32_t vertex = 0; vertex < body->vertex_count; vertex++)
        if (moves[vertex])
            *APPEND(scope->vertices, scope->vertex_count) = vertex;
    for (size_t i = 0; i < body->edge_count; i++)
        if (character_judges_edge(inspector->character, body->edges[i]))
            *APPEND(scope->edges, scope->edge_count) = body->edges[i];
    for (size_t i = 0; i < body->triangle_count; i++) {
        const uint32_t *at = body->triangles[i].corners;
        if ((moves[at[0]] || moves[at[1]] || moves[at[2]]) &&
            triangle_can_shred(inspector->character, &body->triangles[i]))
            *APPEND(scope->triangles, scope->triangle_count) = body->triangles[i];
    }
    for (size_t i = 0; i < seams->count; i++)
        if (seams->pairs[i].is_judged && !seams->pairs[i].alike)
            *APPEND(scope->seams, scope->seam_count) = seams->pairs[i];
    return scope;
}

static void free_moving(void *cached)
{
    Scope *scope = cached;
    free(scope->edges);
    free(scope->triangles);
    free(scope->seams);
    free_whole(scope);
}

const Scope *inspector_scope(Inspector *inspector, bool only_moving)
{
    static const CacheDef defs[] = {{make_whole, free_whole}, {make_moving, free_moving}};
    return inspector_cached(inspector, &defs[only_moving]);
}

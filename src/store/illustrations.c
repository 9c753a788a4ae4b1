#include "store/illustrations.h"

#include "base/memory.h"
#include "skin/character/body_part.h"
#include "store/results.h"
#include "store/sql.h"

static const char *const kind_names[ILLUSTRATION_KIND_COUNT] = {"tile", "still", "turntable"};

Text *illustrations_add(Illustrations *list, IllustrationKind kind, const StoredFinding *of,
                        const char *caption)
{
    Illustration *one = APPEND(list->items, list->count);
    *one = (Illustration){kind,
                          text_copy(of->body),
                          text_copy(of->code),
                          text_copy(of->where),
                          text_copy(of->pose),
                          text_copy(of->clip),
                          text_copy(caption)};
    return &one->bytes;
}

bool store_add_illustrations(Store *store, int64_t run_id, const Illustrations *list, Error *error)
{
    if (!list->count)
        return true;
    sql_begin(store);
    FOR_EACH (const Illustration, one, list->items, list->count)
        sql_run(store, "INSERT INTO illustrations VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", "isssssssi",
                run_id, one->body, kind_names[one->kind], one->code, one->where, one->pose,
                one->clip, one->caption, store_insert_blob(store, &one->bytes));
    return sql_commit(store, error);
}

void store_share_illustrations(Store *store, int64_t run_id, int64_t shard_id)
{
    sql_run(store,
            "INSERT INTO illustrations SELECT ?1, body, kind, code, place, pose, clip, caption, "
            "content FROM illustrations AS own WHERE run_id = ?2 AND NOT EXISTS (SELECT 1 FROM "
            "illustrations WHERE run_id = ?1 AND (body, code, place, pose, clip) IS "
            "(own.body, own.code, own.place, own.pose, own.clip)) ORDER BY rowid",
            "ii", run_id, shard_id);
}

bool store_list_illustrations(Store *store, int64_t run_id, Illustrations *list, Error *error)
{
    Query query = sql_query(store,
                            "SELECT kind, body, code, place, pose, clip, caption, blobs.id, "
                            "length(blobs.content) FROM illustrations JOIN blobs ON blobs.id = "
                            "illustrations.content WHERE run_id = ? ORDER BY illustrations.rowid",
                            "i", run_id);
    while (sql_next(&query)) {
        Illustration *one = APPEND(list->items, list->count);
        const char *kind = sql_text(&query);
        while (one->kind < ILLUSTRATION_TURNTABLE && !text_equal(kind, kind_names[one->kind]))
            one->kind++;
        sql_read(&query, "ssssssii", &one->body, &one->code, &one->where, &one->pose, &one->clip,
                 &one->caption, &one->blob_id, &one->size);
    }
    return sql_check(store, error);
}

static bool are_of_one(const Illustration *a, const Illustration *b)
{
    return text_equal(a->body, b->body) && text_equal(a->code, b->code) &&
           (!a->code || (text_equal(a->where, b->where) && text_equal(a->pose, b->pose) &&
                         text_equal(a->clip, b->clip)));
}

static Illustrations starting_at(const Illustrations *all, Illustration *first)
{
    Illustrations own = {first};
    while (first && first + own.count < all->items + all->count &&
           are_of_one(first, first + own.count))
        own.count++;
    return own;
}

Illustrations illustrations_of(const Illustrations *all, const StoredFinding *finding)
{
    Illustration *near = NULL;
    FOR_EACH (Illustration, one, all->items, all->count) {
        if (!text_equal(one->code, finding->code) || !text_equal(one->body, finding->body))
            continue;
        bool is_then = text_equal(one->pose, finding->pose) && text_equal(one->clip, finding->clip);
        if (is_then && text_equal(one->where, finding->where))
            return starting_at(all, one);
        if (!near && (is_then || (!finding->pose && !finding->clip)) &&
            part_set_named(one->where) & part_set_named(finding->where))
            near = one;
    }
    return starting_at(all, near);
}

Illustrations illustrations_tiles(const Illustrations *all, const char *body)
{
    FOR_EACH (Illustration, one, all->items, all->count)
        if (one->kind == ILLUSTRATION_TILE && text_equal(one->body, body))
            return starting_at(all, one);
    return (Illustrations){0};
}

size_t illustrations_size(const Illustrations *list, IllustrationKind kind)
{
    size_t size = 0;
    FOR_EACH (const Illustration, one, list->items, list->count)
        size += one->kind == kind ? (size_t)one->size : 0;
    return size;
}

void illustrations_free(Illustrations *list)
{
    FOR_EACH (Illustration, one, list->items, list->count) {
        char *texts[] = {one->body, one->code, one->where, one->pose, one->clip, one->caption};
        for (size_t i = 0; i < COUNT_OF(texts); i++)
            free(texts[i]);
        text_free(&one->bytes);
    }
    free(list->items);
    *list = (Illustrations){0};
}

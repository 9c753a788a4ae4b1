#include "store/sql.h"

#include <assert.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "store/lock.h"

void sql_fail(Store *store)
{
    if (store->failed)
        return;
    store->failed = true;
    if (store_explain_lock(store, &store->error))
        return;
    const char *fix = "";
    switch (sqlite3_errcode(store->db) & 0xff) {
    case SQLITE_FULL:
    case SQLITE_IOERR:
        fix = "; earlier runs are safe, so free some space and run again";
        break;
    case SQLITE_CANTOPEN:
        error_write_system(&store->error, sqlite3_system_errno(store->db), "%s: %s", store->path,
                           sqlite3_errmsg(store->db));
        return;
    case SQLITE_NOTADB:
        fix = "; give --db another path";
        break;
    default:
        break;
    }
    error_write(&store->error, "%s: %s%s", store->path, sqlite3_errmsg(store->db), fix);
    if (sqlite3_errcode(store->db) == SQLITE_NOMEM)
        store->error.kind = ERROR_TROUBLE;
}

static int bind_next(sqlite3_stmt *statement, int index, char type, va_list *arguments)
{
    if (type == 'n')
        return sqlite3_bind_int(statement, index, va_arg(*arguments, int));
    if (type == 'i')
        return sqlite3_bind_int64(statement, index, va_arg(*arguments, int64_t));
    if (type == 'd')
        return sqlite3_bind_double(statement, index, va_arg(*arguments, double));
    /* NOLINTBEGIN(performance-no-int-to-ptr): SQLITE_TRANSIENT is such a cast */
    if (type == 's')
        return sqlite3_bind_text(statement, index, va_arg(*arguments, const char *), -1,
                                 SQLITE_TRANSIENT);
    const Text *bytes = va_arg(*arguments, const Text *);
    return sqlite3_bind_blob64(statement, index, text_string(bytes), bytes->length,
                               SQLITE_TRANSIENT);
    /* NOLINTEND(performance-no-int-to-ptr) */
}

Query sql_query(Store *store, const char *sql, const char *types, ...)
{
    Query query = {store};
    if (store->failed)
        return query;
    va_list arguments;
    va_start(arguments, types);
    int status = sqlite3_prepare_v2(store->db, sql, -1, &query.statement, NULL);
    for (int i = 0; status == SQLITE_OK && types[i]; i++)
        status = bind_next(query.statement, i + 1, types[i], &arguments);
    va_end(arguments);
    if (status != SQLITE_OK)
        sql_fail(store);
    return query;
}

void sql_end(Query *query)
{
    sqlite3_finalize(query->statement);
    query->statement = NULL;
}

bool sql_next(Query *query)
{
    query->column = 0;
    bool live = query->statement && !query->store->failed;
    int status = live ? sqlite3_step(query->statement) : SQLITE_DONE;
    if (status == SQLITE_ROW)
        return true;
    if (status != SQLITE_DONE)
        sql_fail(query->store);
    sql_end(query);
    return false;
}

int64_t sql_integer(Query *query)
{
    return sqlite3_column_int64(query->statement, query->column++);
}

const char *sql_text(Query *query)
{
    return (const char *)sqlite3_column_text(query->statement, query->column++);
}

static void read_next(Query *query, char type, void *place)
{
    sqlite3_stmt *statement = query->statement;
    int column = query->column;
    assert(column < sqlite3_column_count(statement));
    if (type == 'n')
        *(int *)place = (int)sql_integer(query);
    else if (type == 'f')
        *(bool *)place = sql_integer(query) != 0;
    else if (type == 'i')
        *(int64_t *)place = sql_integer(query);
    else if (type == 'd')
        *(double *)place = sqlite3_column_type(statement, column) == SQLITE_NULL
                               ? NAN
                               : sqlite3_column_double(statement, column);
    else if (type == 's')
        *(char **)place = text_copy(sql_text(query));
    else if (type == 't')
        *(const char **)place = sql_text(query);
    else if (type == 'j')
        *(cJSON **)place = cJSON_Parse(sql_text(query));
    else {
        const void *bytes = sqlite3_column_blob(statement, column);
        text_add_bytes(place, bytes, (size_t)sqlite3_column_bytes(statement, column));
    }
    query->column = column + 1;
}

void sql_read(Query *query, const char *types, ...)
{
    va_list places;
    va_start(places, types);
    for (; *types; types++)
        read_next(query, *types, va_arg(places, void *));
    va_end(places);
}

bool sql_suggest(Query query, const char *word, Error *error)
{
    Suggestion suggestion = {word};
    char *best = NULL;
    while (sql_next(&query)) {
        const char *known = sql_text(&query);
        suggestion_offer(&suggestion, known);
        if (suggestion.best == known) {
            free(best);
            suggestion.best = best = text_copy(known);
        }
    }
    suggestion_explain(&suggestion, error);
    free(best);
    return false;
}

int64_t sql_finish(Query query)
{
    while (sql_next(&query))
        continue;
    return sqlite3_last_insert_rowid(query.store->db);
}

int64_t sql_first(Query query)
{
    int64_t value = sql_next(&query) ? sql_integer(&query) : 0;
    sql_end(&query);
    return value;
}

void sql_script(Store *store, const char *sql)
{
    if (!store->failed && sqlite3_exec(store->db, sql, NULL, NULL, NULL) != SQLITE_OK)
        sql_fail(store);
}

bool sql_check(Store *store, Error *error)
{
    bool failed = store->failed;
    if (failed)
        *error = store->error;
    store->failed = false;
    return !failed;
}

void sql_begin(Store *store)
{
    sql_script(store, "BEGIN IMMEDIATE");
}

void sql_rollback(Store *store)
{
    sqlite3_exec(store->db, "ROLLBACK", NULL, NULL, NULL);
    store->failed = false;
}

bool sql_commit(Store *store, Error *error)
{
    sql_script(store, "COMMIT");
    if (store->failed)
        sqlite3_exec(store->db, "ROLLBACK", NULL, NULL, NULL);
    return sql_check(store, error);
}

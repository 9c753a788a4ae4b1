/* Statements for the files in this folder. The first failure sticks to the store and turns later
 * calls into no-ops, so a function can run many statements and check once. */
#pragma once

#include <sqlite3.h>
#include <stdint.h>

#include "base/json.h"
#include "os/file_lock.h"
#include "store/store.h"

typedef enum LockWait { WAIT_UNTOLD, WAIT_TOLD, WAIT_TOO_LONG, WAIT_NO_LOCKS } LockWait;

struct Store {
    sqlite3 *db;
    char *path;
    FileLocks claims;    /* lock.c's */
    double busy_since_s; /* this and `wait` are lock.c's */
    LockWait wait;
    bool failed;
    Error error;
};

typedef struct Query {
    Store *store;
    sqlite3_stmt *statement;
    int column; /* the next one to read */
} Query;

/* `types` has a letter for each parameter: n int or bool, i int64_t, d double (NaN is NULL),
 * s string or NULL, b const Text *. Values are copied. */
Query sql_query(Store *store, const char *sql, const char *types, ...);
/* Steps to the next row. At the end it releases the query. */
bool sql_next(Query *query);
/* Releases a query that is left before its end. */
void sql_end(Query *query);
/* Reads the row's next columns through pointers, a letter for each: n int, f bool, i int64_t,
 * d double (NULL is NaN), s a new string or NULL, t the same but valid only until the next row,
 * j new JSON or NULL, b a Text to add to. */
void sql_read(Query *query, const char *types, ...);
/* One column each. Call them in separate statements: C leaves the order of arguments open. */
int64_t sql_integer(Query *query);
const char *sql_text(Query *query);
/* Adds to the error whichever of the query's words `word` most likely meant. Gives false. */
bool sql_suggest(Query query, const char *word, Error *error);

/* Runs a statement, and gives the id of the last row inserted. */
int64_t sql_finish(Query query);
#define sql_run(...) sql_finish(sql_query(__VA_ARGS__))
/* The first column of the first row, or 0. */
int64_t sql_first(Query query);
#define sql_value(...) sql_first(sql_query(__VA_ARGS__))
/* Any number of statements, without parameters. */
void sql_script(Store *store, const char *sql);

/* Records SQLite's last error, unless one is already there. */
void sql_fail(Store *store);
/* Whether all went well since the last check. */
bool sql_check(Store *store, Error *error);
/* Takes the write lock at once, so that two writers queue rather than deadlock. */
void sql_begin(Store *store);
/* Undoes the transaction, and forgets any failure in it. */
void sql_rollback(Store *store);
/* Commits, or after a failure rolls back. */
bool sql_commit(Store *store, Error *error);

#include "store/copy.h"

#include "base/memory.h"
#include "store/results.h"
#include "store/sql.h"

typedef enum ColumnRole { COLUMN_PLAIN, COLUMN_ID, COLUMN_OWNER, COLUMN_BLOB } ColumnRole;

/* One table, and the tables whose rows belong to its rows. */
typedef struct Copier {
    Query select, insert;
    ColumnRole *roles;
    size_t column_count;
    struct Copier *children;
    size_t child_count;
} Copier;

/* `key` is the column by which rows are chosen. */
static void copier_open(Copier *copier, Store *to, Store *from, const char *table, const char *key)
{
    Text names = {0}, marks = {0};
    Query query =
        sql_query(to,
                  "SELECT name, name IN (SELECT \"from\" FROM pragma_foreign_key_list(?1) "
                  "WHERE \"table\" = 'blobs') FROM pragma_table_info(?1)",
                  "s", table);
    while (sql_next(&query)) {
        const char *name = sql_text(&query), *comma = copier->column_count ? ", " : "";
        text_addf(&names, "%s\"%s\"", comma, name);
        text_addf(&marks, "%s?", comma);
        ColumnRole role = sql_integer(&query) ? COLUMN_BLOB : COLUMN_PLAIN;
        role = text_equal(name, "id") ? COLUMN_ID : text_equal(name, key) ? COLUMN_OWNER : role;
        *APPEND(copier->roles, copier->column_count) = role;
    }
    /* Through the key's index, rows come in the order in which they were stored. */
    char *select =
        text_format("SELECT %s FROM \"%s\" WHERE \"%s\" = ?", text_string(&names), table, key);
    char *insert = text_format("INSERT INTO \"%s\" (%s) VALUES (%s)", table, text_string(&names),
                               text_string(&marks));
    copier->select = sql_query(from, select, "");
    copier->insert = sql_query(to, insert, "");
    free(select);
    free(insert);
    text_free(&names);
    text_free(&marks);

    query = sql_query(to,
                      "SELECT name, \"from\" FROM sqlite_master, pragma_foreign_key_list(name) "
                      "WHERE type = 'table' AND \"table\" = ? AND on_delete = 'CASCADE'",
                      "s", table);
    while (sql_next(&query)) {
        const char *child = sql_text(&query);
        copier_open(APPEND(copier->children, copier->child_count), to, from, child,
                    sql_text(&query));
    }
}

static void copier_close(Copier *copier)
{
    for (size_t i = 0; i < copier->child_count; i++)
        copier_close(&copier->children[i]);
    sql_end(&copier->select);
    sql_end(&copier->insert);
    free(copier->children);
    free(copier->roles);
}

static int64_t copy_blob(Store *to, Store *from, int64_t id)
{
    int64_t copy = 0;
    Query query = sql_query(from, "SELECT content FROM blobs WHERE id = ?", "i", id);
    while (sql_next(&query)) {
        Text bytes = {0};
        sql_read(&query, "b", &bytes);
        copy = store_insert_blob(to, &bytes);
        text_free(&bytes);
    }
    return copy;
}

/* Gives the row's old id, if it has one. */
static int64_t bind_row(const Copier *copier, int64_t new_owner)
{
    sqlite3_stmt *select = copier->select.statement, *insert = copier->insert.statement;
    int64_t old_id = 0;
    for (int i = 0; i < (int)copier->column_count; i++) {
        ColumnRole role = copier->roles[i];
        if (role == COLUMN_ID)
            old_id = sqlite3_column_int64(select, i);
        else if (role == COLUMN_OWNER)
            sqlite3_bind_int64(insert, i + 1, new_owner);
        else if (role == COLUMN_BLOB)
            sqlite3_bind_int64(insert, i + 1,
                               copy_blob(copier->insert.store, copier->select.store,
                                         sqlite3_column_int64(select, i)));
        else
            sqlite3_bind_value(insert, i + 1, sqlite3_column_value(select, i));
    }
    return old_id;
}

/* Gives the new id of the last row. */
static int64_t copy_rows(const Copier *copier, int64_t old_owner, int64_t new_owner)
{
    Store *to = copier->insert.store, *from = copier->select.store;
    sqlite3_stmt *select = copier->select.statement, *insert = copier->insert.statement;
    if (to->failed || from->failed)
        return 0;
    int64_t new_id = 0;
    int status = SQLITE_DONE;
    sqlite3_bind_int64(select, 1, old_owner);
    while (!to->failed && !from->failed && (status = sqlite3_step(select)) == SQLITE_ROW) {
        int64_t old_id = bind_row(copier, new_owner);
        /* A full disk may have ended the transaction, and the row must not land outside it. */
        if (!to->failed && sqlite3_step(insert) != SQLITE_DONE)
            sql_fail(to);
        sqlite3_reset(insert);
        new_id = sqlite3_last_insert_rowid(to->db);
        for (size_t i = 0; i < copier->child_count; i++)
            copy_rows(&copier->children[i], old_id, new_id);
    }
    if (status != SQLITE_ROW && status != SQLITE_DONE)
        sql_fail(from);
    sqlite3_reset(select);
    return new_id;
}

int64_t store_copy_run(Store *to, Store *from, int64_t id)
{
    Copier copier = {0};
    copier_open(&copier, to, from, "runs", "id");
    int64_t copy = copy_rows(&copier, id, 0);
    copier_close(&copier);
    return copy;
}

void store_copy_remembered(Store *to, Store *from, int64_t run_id)
{
    Query query =
        sql_query(from, "SELECT name, body, input FROM remembered ORDER BY last_run, rowid", "");
    while (sql_next(&query)) {
        const char *name, *body, *input;
        sql_read(&query, "ttt", &name, &body, &input);
        store_remember(to, run_id, name, body, input);
    }
}

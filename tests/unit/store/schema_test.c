/* Made-up later versions, applied to a copy of the stored version 1. */
#include "store/schema.h"

#include <criterion/criterion.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "os/file.h"
#include "store/sql.h"

static const char ADD_COLUMN[] = "ALTER TABLE runs ADD COLUMN note TEXT DEFAULT 'old'";
/* SQLite's way to change a column. Attachments belong to examples. */
static const char REBUILD[] = "CREATE TABLE old AS SELECT * FROM examples; DROP TABLE examples;"
                              "CREATE TABLE examples (id INTEGER PRIMARY KEY, note TEXT);"
                              "INSERT INTO examples SELECT id, (SELECT max(note) FROM runs) "
                              "FROM old; DROP TABLE old";

static char path[] = "/tmp/rigproof-schema-XXXXXX";
static Text original;
static Error error;

static void copy_fixture(void)
{
    close(mkstemp(path));
    cr_assert(file_read(RIGPROOF_SOURCE_DIR "/fixtures/databases/schema_1.db", 1 << 24, &original,
                        &error));
    cr_assert(file_write(path, original.data, original.length, &error));
}

static void remove_copy(void)
{
    unlink(path);
    text_free(&original);
}

TestSuite(schema, .init = copy_fixture, .fini = remove_copy);

/* The first step is no SQL, and so shows that it is not run again. */
static Store *open_at(int version, const char *third_step)
{
    const char *steps[] = {"already done", ADD_COLUMN, third_step};
    return store_open_with_schema(path, STORE_MUST_EXIST, (Schema){steps, version}, &error);
}

Test(schema, due_steps_run_once_in_order_and_lose_no_rows)
{
    Store *store = open_at(1, NULL);
    cr_assert(store, "%s", error.message);
    int64_t attachments = sql_value(store, "SELECT count(*) FROM attachments", "");
    cr_assert_gt(attachments, 0);
    store_close(store);
    for (int i = 0; i < 2; i++) {
        store = open_at(3, REBUILD);
        cr_assert(store, "%s", error.message);
        cr_assert_eq(sql_value(store, "PRAGMA user_version", ""), 3);
        cr_assert_eq(sql_value(store, "PRAGMA foreign_keys", ""), 1);
        cr_assert_eq(sql_value(store,
                               "SELECT count(*) FROM attachments JOIN examples ON id = example_id "
                               "WHERE note = 'old'",
                               ""),
                     attachments);
        store_close(store);
    }
    cr_assert(!open_at(2, NULL) && strstr(error.message, "version 3, newer"));
}

Test(schema, a_bad_step_undoes_those_before_it)
{
    static const char *const faults[][2] = {{"DELETE FROM inputs; nonsense", "syntax error"},
                                            {"DELETE FROM runs", "without an owner"}};
    for (int i = 0; i < 2; i++) {
        cr_assert(!open_at(3, faults[i][0]) && strstr(error.message, faults[i][1]));
        Text now = {0};
        cr_assert(file_read(path, 1 << 24, &now, &error) && now.length == original.length);
        cr_assert_arr_eq(now.data, original.data, now.length);
        text_free(&now);
    }
}

#include "store/store.h"

#include <inttypes.h>
#include <string.h>

#include "base/embedded.h"
#include "base/memory.h"
#include "os/file.h"
#include "os/file_inputs.h"
#include "store/lock.h"
#include "store/schema.h"
#include "store/sql.h"

enum { APPLICATION_ID = 0x52696750 /* "RigP" */ };

/* A released step never changes. */
static const char *const STEP_FILES[] = {"src/store/schema_1.sql", "src/store/schema_2.sql",
                                         "src/store/schema_3.sql", "src/store/schema_4.sql",
                                         "src/store/schema_5.sql"};

/* Gives 0 for a database that is still empty. */
static int64_t read_version(Store *store, Schema schema)
{
    Query query = sql_query(store,
                            "SELECT application_id, user_version, (SELECT count(*) FROM "
                            "sqlite_master) FROM pragma_application_id, pragma_user_version",
                            "");
    if (!sql_next(&query))
        return 0;
    int64_t application = sql_integer(&query);
    int64_t version = sql_integer(&query);
    bool empty = sql_integer(&query) == 0 && application == 0 && version == 0;
    sql_end(&query);
    bool foreign = !empty && (application != APPLICATION_ID || version < 1);
    if (foreign)
        error_write(&store->error, "%s: is another program's database; give --db another path",
                    store->path);
    else if (version > schema.version)
        error_write(&store->error,
                    "%s: has schema version %" PRId64 ", newer than this rigproof's %d; upgrade "
                    "rigproof, or give --db another path",
                    store->path, version, schema.version);
    store->failed = foreign || version > schema.version;
    return version;
}

/* Foreign keys must still be off, or dropping a table to rebuild it would cascade. */
static bool migrate(Store *store, Schema schema, Error *error)
{
    sql_begin(store);
    /* Read again under the lock, since another process may have got here first. */
    for (int64_t version = read_version(store, schema); !store->failed && version < schema.version;
         version++)
        sql_script(store, schema.steps[version]);
    if (sql_value(store, "SELECT count(*) FROM pragma_foreign_key_check", "")) {
        error_write(
            &store->error,
            "%s: would have rows without an owner at schema version %d, so it is left as it was",
            store->path, schema.version);
        store->failed = true;
    }
    char *stamp = text_format("PRAGMA application_id = %d; PRAGMA user_version = %d",
                              APPLICATION_ID, schema.version);
    sql_script(store, stamp);
    free(stamp);
    return sql_commit(store, error);
}

static bool connect_store(Store *store, const char *name, StoreMode mode, Schema schema,
                          Error *error)
{
    /* Only one thread uses a store. */
    int flags = SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX |
                (mode == STORE_CREATE ? SQLITE_OPEN_CREATE : 0);
    if (sqlite3_open_v2(name, &store->db, flags, NULL) != SQLITE_OK)
        sql_fail(store);
    sqlite3_busy_handler(store->db, store_wait_for_lock, store);
    int64_t version = read_version(store, schema);
    if (!sql_check(store, error)) {
        /* Closing would fold the owner's write-ahead log into the file. */
        if (store->db)
            sqlite3_db_config(store->db, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
        return false;
    }
    if (version == 0 && mode == STORE_MUST_EXIST)
        return error_set(error, "%s: is empty; 'rigproof run' fills it", store->path);
    if (version < schema.version && !migrate(store, schema, error))
        return false;
    sql_script(store, "PRAGMA foreign_keys = ON");
    return sql_check(store, error);
}

Store *store_open_with_schema(const char *path, StoreMode mode, Schema schema, Error *error)
{
    char *folder = path_folder(path);
    bool ok = mode == STORE_CREATE
                  ? folder_make(folder, error)
                  : file_exists(path) ||
                        error_set(error, "%s: no such database; 'rigproof run' makes one", path);
    free(folder);
    if (!ok)
        return NULL;
    Store *store = NEW(Store, 1);
    store->path = text_copy(path);
    /* SQLite would read a bare ":memory:" or "file:" as something other than a name. */
    char *name = path_for_library(path);
    ok = connect_store(store, name, mode, schema, error);
    free(name);
    if (ok) {
        file_note_input(path, STORE_ROLE);
        return store;
    }
    store_close(store);
    return NULL;
}

static Schema current_schema(const char *steps[COUNT_OF(STEP_FILES)])
{
    for (size_t i = 0; i < COUNT_OF(STEP_FILES); i++)
        steps[i] = embedded_text(STEP_FILES[i]);
    return (Schema){steps, COUNT_OF(STEP_FILES)};
}

Store *store_open(const char *path, StoreMode mode, Error *error)
{
    const char *steps[COUNT_OF(STEP_FILES)];
    return store_open_with_schema(path, mode, current_schema(steps), error);
}

Store *store_open_nameless(Error *error)
{
    const char *steps[COUNT_OF(STEP_FILES)];
    Store *store = NEW(Store, 1);
    store->path = text_copy("the temporary database");
    if (connect_store(store, "", STORE_CREATE, current_schema(steps), error))
        return store;
    store_close(store);
    return NULL;
}

void store_close(Store *store)
{
    if (!store)
        return;
    sqlite3_close(store->db);
    /* Last, since closing any descriptor of a file drops SQLite's locks on it. */
    file_locks_drop(&store->claims);
    free(store->path);
    free(store);
}

const char *store_path(const Store *store)
{
    return store->path;
}

bool store_header_is_ours(const Text *start)
{
    enum { APPLICATION_ID_AT = 68 };
    const uint8_t id[] = {APPLICATION_ID >> 24, APPLICATION_ID >> 16 & 0xff,
                          APPLICATION_ID >> 8 & 0xff, APPLICATION_ID & 0xff};
    return start->length >= APPLICATION_ID_AT + sizeof id &&
           memcmp(start->data + APPLICATION_ID_AT, id, sizeof id) == 0;
}

#include "store/lock.h"

#include <stdio.h>

#include "base/unicode.h"
#include "os/clock.h"
#include "os/console.h"
#include "store/sql.h"

enum { WAIT_MINUTES = 10 };
/* Runs that write side by side wait for less than this. */
static const double QUIET_S = 0.5;
/* Beyond the largest database that SQLite can make. */
static const int64_t FIRST_BYTE = (int64_t)1 << 50;

static void tell_of_wait(const char *path)
{
    Text line = {0};
    text_add(&line, "rigproof: ");
    text_add_printable(&line, path);
    text_addf(&line, ": is locked by another program; waiting up to %d minutes\n", WAIT_MINUTES);
    console_write(stderr, line.data);
    text_free(&line);
}

int store_wait_for_lock(void *context, int tries)
{
    Store *store = context;
    /* SQLite calls a file system without locks busy too, and keeps no record of why. */
    bool has_no_locks = file_locks_were_refused();
    if (tries == 0)
        store->busy_since_s = clock_now_s();
    double waited_s = clock_now_s() - store->busy_since_s;
    if (waited_s >= QUIET_S && has_no_locks)
        store->wait = WAIT_NO_LOCKS;
    else if (waited_s >= 60 * WAIT_MINUTES)
        store->wait = WAIT_TOO_LONG;
    /* For good: SQLite carries on when it cannot spill its cache, and would wait anew each row. */
    if (store->wait > WAIT_TOLD)
        return false;
    if (waited_s >= QUIET_S && store->wait == WAIT_UNTOLD) {
        tell_of_wait(store->path);
        store->wait = WAIT_TOLD;
    }
    /* SQLite's own handler backs off to 100 ms, and would miss the gaps that a busy writer leaves.
     */
    sqlite3_sleep(tries < 1000 ? 2 : 10);
    return true;
}

bool store_explain_lock(const Store *store, Error *error)
{
    switch (sqlite3_extended_errcode(store->db)) {
    case SQLITE_BUSY:
    case SQLITE_BUSY_RECOVERY:
    case SQLITE_BUSY_SNAPSHOT:
    case SQLITE_PROTOCOL:
        if (store->wait == WAIT_NO_LOCKS)
            break;
        error_write_trouble(error,
                            "%s: is still locked by another program; end that program's "
                            "transaction, or close it, and try again",
                            store->path);
        return true;
    case SQLITE_IOERR_LOCK:
    case SQLITE_IOERR_RDLOCK:
    case SQLITE_IOERR_UNLOCK:
    case SQLITE_IOERR_CHECKRESERVEDLOCK:
    case SQLITE_IOERR_SHMLOCK:
    case SQLITE_PERM: /* on Unix, only a lock gives this */
        break;
    default:
        return false;
    }
    error_write_trouble(error,
                        "%s: its file system refuses locks, as a network share may; keep the "
                        "database on a local disk",
                        store->path);
    return true;
}

void store_claim_run(Store *store, int64_t id)
{
    if (!store->failed && *sqlite3_db_filename(store->db, "main"))
        file_lock_byte(&store->claims, store->path, FIRST_BYTE + id);
}

bool store_run_is_claimed(Store *store, int64_t id)
{
    bool is_held;
    if (file_lock_probe(&store->claims, store->path, FIRST_BYTE + id, &is_held))
        return is_held;
    return sql_value(
        store, "SELECT coalesce(verdict, shard_verdict) IS NULL FROM runs WHERE id = ?", "i", id);
}

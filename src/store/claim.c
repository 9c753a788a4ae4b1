#include "store/claim.h"

#include "store/sql.h"

/* Beyond the largest database that SQLite can make. */
static const int64_t FIRST_BYTE = (int64_t)1 << 50;

void store_claim_run(Store *store, int64_t id)
{
    if (!store->failed)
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

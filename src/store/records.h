/* What a run keeps of each body and of its solver, for the gate to tell what moved. The store does
 * not read the bytes. The solver's has no body. */
#pragma once

#include <stdint.h>

#include "base/text.h"
#include "store/store.h"

typedef struct StoredRecord {
    char *body;
    double size; /* the body's */
    int64_t blob_id;
    Text bytes;
} StoredRecord;

/* Starts as {0}. */
typedef struct RecordList {
    StoredRecord *items;
    size_t count;
} RecordList;

bool store_add_records(Store *store, int64_t run_id, const RecordList *list, Error *error);
/* Without their bytes, which the next fills in. */
bool store_list_records(Store *store, int64_t run_id, RecordList *list, Error *error);
bool store_load_record(Store *store, StoredRecord *record, Error *error);
/* NaN if the run has no record of that body. */
double store_body_size(Store *store, int64_t run_id, const char *body);
void record_list_free(RecordList *list);

/* Results in the store, with their examples, and the failing inputs that it remembers. */
#pragma once

#include "harness/result.h"
#include "store/store.h"

typedef enum ResultDetail {
    DETAIL_SUMMARY, /* verdicts, counts and worst values */
    /* Light enough to hold for many bodies: no histogram, only the worst examples and the names of
     * their attachments, and only the inputs that a failure tells of. */
    DETAIL_OUTLINE,
    DETAIL_MEASURES, /* the histogram and every input, but no attachment */
    DETAIL_CASES,    /* also samples, peaks and named cases */
    DETAIL_ALL,      /* also attachments, symptoms and a shard's share */
} ResultDetail;

/* A measure is stored as a skip that ran cases and has no limit, and a staged failure as waived. */
Verdict stored_verdict(const char *property, const char *name, double limit, int64_t cases);

/* These three go inside a transaction. Inserting a result also remembers the inputs that failed. */
void store_insert_result(Store *store, int64_t run_id, Result *result);
/* Equal content gets the same id. */
int64_t store_insert_blob(Store *store, const Text *bytes);
void store_remember(Store *store, int64_t run_id, const char *name, const char *body,
                    const char *input);

bool store_load_blob(Store *store, int64_t id, Text *bytes, Error *error);
bool store_load_results(Store *store, int64_t run_id, ResultDetail detail, ResultList *results,
                        Error *error);
/* Adds the rest of that detail to a result that is at DETAIL_SUMMARY. One that has its histogram is
 * left as it is. */
bool store_load_detail(Store *store, Result *result, ResultDetail detail, Error *error);
/* For a result below DETAIL_ALL. */
void store_load_symptoms(Store *store, Result *result);
/* Appends one result, at DETAIL_ALL. */
bool store_load_result(Store *store, int64_t id, ResultList *results, Error *error);
/* The result, at DETAIL_MEASURES, and the run that hold example number `id`. */
bool store_load_example(Store *store, int64_t id, int64_t *run_id, ResultList *results,
                        Error *error);
/* A new array of the inputs on which that property has failed, the latest first. */
cJSON *store_remembered(Store *store, const char *name, const char *body, Error *error);

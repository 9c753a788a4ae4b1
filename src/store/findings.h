/* A run's findings in the store: one for each cause. */
#pragma once

#include "harness/result.h"
#include "store/store.h"

/* A row of v_findings. Its number is its place in the list, from 1. */
typedef struct StoredFinding {
    char *code, *severity, *body, *where, *cause, *message, *fix;
    char *pose, *clip;      /* or NULL */
    double harm_cm, time_s; /* or NaN */
    bool is_waived, is_staged;
    cJSON *bones, *properties; /* names; the most telling property is first */
} StoredFinding;

/* The worst first. Starts as {0}. */
typedef struct StoredFindings {
    StoredFinding *items;
    size_t count;
} StoredFindings;

bool stored_finding_is_error(const StoredFinding *finding);
/* The command with which its fix ends, or NULL. */
const char *stored_finding_repair(const StoredFinding *finding);
/* The rest of its fix, as a new string. */
char *stored_finding_advice(const StoredFinding *finding);
/* Those that one body's results will have once they are stored. None is marked as staged. */
StoredFindings findings_of_body(const ResultList *results);

/* Diagnoses the run's bodies from its stored results, and makes their cells. It goes inside a
 * transaction. */
void store_insert_findings(Store *store, int64_t run_id);
bool store_load_findings(Store *store, int64_t run_id, StoredFindings *findings, Error *error);
void stored_findings_free(StoredFindings *findings);
/* The number of a stored case of the property that shows it best, in its own pose or clip; or 0. */
int64_t store_failure_of_finding(Store *store, int64_t run_id, int64_t number);
/* The place and message of the worst error that the result shows, as a new string; or NULL. */
char *store_error_of_result(Store *store, int64_t run_id, const Result *result);

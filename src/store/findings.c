#include "store/findings.h"

#include <inttypes.h>

#include "base/memory.h"
#include "skin/faults/diagnosis.h"
#include "store/results.h"
#include "store/sql.h"

typedef struct BodyFindings {
    Symptoms symptoms;
    Diagnoses diagnoses;
} BodyFindings;

typedef struct Row {
    Diagnosis diagnosis; /* first, for diagnosis_compare */
    int64_t result_id;
} Row;

static int worst_first(const void *a, const void *b)
{
    int64_t first = ((const Row *)a)->result_id, second = ((const Row *)b)->result_id;
    int order = diagnosis_compare(a, b);
    return order ? order : (first > second) - (first < second);
}

static void insert_row(Store *store, const Row *row, int64_t position)
{
    const Diagnosis *diagnosis = &row->diagnosis;
    const Symptom *lead = diagnosis->lead, *moment = diagnosis->moment;
    cJSON *names = diagnosis_properties(diagnosis);
    char *where = diagnosis_where(diagnosis), *bones = json_print(lead->bones, JSON_COMPACT);
    char *properties = json_print(names, JSON_COMPACT);
    sql_run(store,
            "INSERT INTO findings VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            "iissnsssdssssds", row->result_id, position, lead->code,
            severity_names[diagnosis_severity(diagnosis)], lead->is_waived, where,
            cause_names[lead->cause], bones, diagnosis->harm_cm, lead->message, lead->fix,
            moment ? moment->pose : NULL, moment ? moment->clip : NULL,
            moment && moment->clip ? moment->time_s : NAN, properties);
    free(where);
    free(bones);
    free(properties);
    cJSON_Delete(names);
}

/* Diagnoses the body whose results start at number `first`, and gives the number after them. */
static size_t diagnose_body(Store *store, const ResultList *results, size_t first,
                            BodyFindings *body)
{
    size_t end = first;
    for (; end < results->count &&
           text_equal(results->results[end].body, results->results[first].body);
         end++) {
        Result *result = &results->results[end];
        if (!result->body)
            continue;
        store_load_symptoms(store, result);
        symptoms_of_result(result, &body->symptoms);
    }
    body->diagnoses = diagnose(&body->symptoms);
    return end;
}

void store_insert_findings(Store *store, int64_t run_id)
{
    ResultList results = {0};
    Error error;
    if (!store_load_results(store, run_id, DETAIL_SUMMARY, &results, &error)) {
        store->failed = true;
        store->error = error;
    }
    BodyFindings *bodies = NULL;
    Row *rows = NULL;
    size_t body_count = 0, row_count = 0;
    for (size_t first = 0, end; first < results.count; first = end) {
        BodyFindings *body = APPEND(bodies, body_count);
        end = diagnose_body(store, &results, first, body);
        const ResultList own = {results.results + first, end - first};
        FOR_EACH (const Diagnosis, one, body->diagnoses.items, body->diagnoses.count)
            *APPEND(rows, row_count) =
                (Row){*one, result_list_find(&own, one->lead->property, own.results->body)->id};
    }
    if (row_count)
        qsort(rows, row_count, sizeof *rows, worst_first);
    for (size_t i = 0; i < row_count; i++)
        insert_row(store, &rows[i], (int64_t)i + 1);
    FOR_EACH (BodyFindings, body, bodies, body_count) {
        diagnoses_free(&body->diagnoses);
        symptoms_free(&body->symptoms);
    }
    free(bodies);
    free(rows);
    result_list_free(&results);
}

#define SELECT_FINDINGS                                                                            \
    "SELECT code, severity, body, place, cause, bones, harm_cm, message, fix, pose, clip, "        \
    "time_s, waived, properties, finding FROM v_findings "

static void read_finding(Query *query, cJSON *json)
{
    static const char *const first_keys[] = {"code", "severity", "body", "where", "cause"};
    for (size_t i = 0; i < COUNT_OF(first_keys); i++)
        json_add_string(json, first_keys[i], sql_text(query));
    const char *message, *fix, *pose, *clip;
    cJSON *bones, *properties;
    double harm_cm, time_s;
    bool waived;
    int64_t id;
    sql_read(query, "jdttttdfji", &bones, &harm_cm, &message, &fix, &pose, &clip, &time_s, &waived,
             &properties, &id);
    cJSON_AddItemToObject(json, "bones", bones);
    cJSON_AddNumberToObject(json, "harm_cm", harm_cm);
    json_add_string(json, "message", message);
    json_add_string(json, "fix", fix);
    if (pose)
        json_add_string(json, "pose", pose);
    if (clip) {
        json_add_string(json, "clip", clip);
        cJSON_AddNumberToObject(json, "time_s", time_s);
    }
    cJSON_AddBoolToObject(json, "waived", waived);
    cJSON_AddItemToObject(json, "properties", properties);
    cJSON_AddNumberToObject(json, "finding", (double)id);
}

static cJSON *load(Query query, Error *error)
{
    cJSON *findings = cJSON_CreateArray();
    while (sql_next(&query))
        read_finding(&query, json_append_object(findings));
    if (sql_check(query.store, error))
        return findings;
    cJSON_Delete(findings);
    return NULL;
}

cJSON *store_load_findings(Store *store, int64_t run_id, Error *error)
{
    return load(sql_query(store, SELECT_FINDINGS "WHERE run = ? ORDER BY position", "i", run_id),
                error);
}

cJSON *store_load_finding(Store *store, int64_t id, int64_t *failure, Error *error)
{
    *failure = sql_value(store,
                         "SELECT min(examples.id) FROM examples JOIN findings USING (result_id) "
                         "WHERE findings.id = ?",
                         "i", id);
    cJSON *found = load(sql_query(store, SELECT_FINDINGS "WHERE finding = ?", "i", id), error);
    cJSON *finding = found ? cJSON_DetachItemFromArray(found, 0) : NULL;
    if (found && !finding)
        error_write(error, "%s: has no finding %" PRId64 "; give --db if it is in another database",
                    store->path, id);
    cJSON_Delete(found);
    return finding;
}

#include "store/findings.h"

#include <inttypes.h>
#include <string.h>

#include "base/memory.h"
#include "harness/cause_labels.h"
#include "skin/faults/diagnosis.h"
#include "skin/faults/symptom_result.h"
#include "store/cells.h"
#include "store/results.h"
#include "store/sql.h"

typedef struct BodyFindings {
    ResultList results; /* borrowed */
    Symptoms symptoms;
    Diagnoses diagnoses;
    Sighting *sightings;
    size_t sighting_count;
} BodyFindings;

typedef struct Row {
    Diagnosis diagnosis; /* first, for diagnosis_compare */
    int64_t result_id;
    size_t body;
} Row;

static int worst_first(const void *a, const void *b)
{
    int64_t first = ((const Row *)a)->result_id, second = ((const Row *)b)->result_id;
    int order = diagnosis_compare(a, b);
    return order ? order : (first > second) - (first < second);
}

static StoredFinding finding_of(const Diagnosis *diagnosis, const char *body)
{
    const Symptom *lead = diagnosis->lead, *moment = diagnosis->moment;
    return (StoredFinding){text_copy(lead->code),
                           text_copy(severity_names[diagnosis_severity(diagnosis)]),
                           text_copy(body),
                           diagnosis_where(diagnosis),
                           text_copy(cause_names[lead->cause]),
                           text_copy(lead->message),
                           text_copy(lead->fix),
                           text_copy(moment ? moment->pose : NULL),
                           text_copy(moment ? moment->clip : NULL),
                           diagnosis->harm_cm,
                           moment && moment->clip ? moment->time_s : NAN,
                           lead->is_waived,
                           .bones = cJSON_Duplicate(lead->bones, true),
                           .properties = diagnosis_properties(diagnosis)};
}

static void free_finding(StoredFinding *one)
{
    char *texts[] = {one->code,    one->severity, one->body, one->where, one->cause,
                     one->message, one->fix,      one->pose, one->clip};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        free(texts[i]);
    cJSON_Delete(one->bones);
    cJSON_Delete(one->properties);
}

static void insert_row(Store *store, const Row *row, int64_t position)
{
    StoredFinding one = finding_of(&row->diagnosis, NULL);
    char *bones = json_print(one.bones, JSON_COMPACT);
    char *properties = json_print(one.properties, JSON_COMPACT);
    sql_run(store, "INSERT INTO findings VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            "iissnsssdssssds", row->result_id, position, one.code, one.severity, one.is_waived,
            one.where, one.cause, bones, one.harm_cm, one.message, one.fix, one.pose, one.clip,
            one.time_s, properties);
    free(bones);
    free(properties);
    free_finding(&one);
}

StoredFindings findings_of_body(const ResultList *results)
{
    StoredFindings findings = {0};
    Symptoms symptoms = {0};
    FOR_EACH (const Result, result, results->results, results->count)
        symptoms_of_result(result, &symptoms);
    Diagnoses diagnoses = diagnose(&symptoms);
    if (diagnoses.count)
        qsort(diagnoses.items, diagnoses.count, sizeof(Diagnosis), diagnosis_compare);
    FOR_EACH (const Diagnosis, diagnosis, diagnoses.items, diagnoses.count)
        *APPEND(findings.items, findings.count) = finding_of(diagnosis, results->results->body);
    diagnoses_free(&diagnoses);
    symptoms_free(&symptoms);
    return findings;
}

bool stored_finding_is_error(const StoredFinding *finding)
{
    return text_equal(finding->severity, severity_names[SEVERITY_ERROR]);
}

const char *stored_finding_repair(const StoredFinding *finding)
{
    const char *lead = strstr(finding->fix, REPAIR_LEAD);
    return lead ? lead + strlen(REPAIR_LEAD) : NULL;
}

char *stored_finding_advice(const StoredFinding *finding)
{
    char *advice = text_copy(finding->fix), *lead = strstr(advice, REPAIR_LEAD);
    if (lead)
        *lead = '\0';
    return advice;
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
    body->results = (ResultList){results->results + first, end - first};
    body->diagnoses = diagnose(&body->symptoms);
    return end;
}

static void add_sightings(const Diagnosis *diagnosis, int64_t number, BodyFindings *body)
{
    for (size_t i = 0; i < diagnosis->count; i++)
        *APPEND(body->sightings, body->sighting_count) = (Sighting){diagnosis->symptoms[i], number};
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
        const ResultList *own = &body->results;
        FOR_EACH (const Diagnosis, one, body->diagnoses.items, body->diagnoses.count)
            *APPEND(rows, row_count) =
                (Row){*one, result_list_find(own, one->lead->property, own->results->body)->id,
                      body_count - 1};
    }
    if (row_count)
        qsort(rows, row_count, sizeof *rows, worst_first);
    for (size_t i = 0; i < row_count; i++) {
        insert_row(store, &rows[i], (int64_t)i + 1);
        add_sightings(&rows[i].diagnosis, (int64_t)i + 1, &bodies[rows[i].body]);
    }
    FOR_EACH (BodyFindings, body, bodies, body_count) {
        store_insert_cells(store, &body->results, body->sightings, body->sighting_count);
        free(body->sightings);
        diagnoses_free(&body->diagnoses);
        symptoms_free(&body->symptoms);
    }
    free(bodies);
    free(rows);
    result_list_free(&results);
}

static void read_finding(Query *query, StoredFinding *finding)
{
    char **texts[] = {&finding->code,  &finding->severity, &finding->body,
                      &finding->where, &finding->cause,    &finding->message,
                      &finding->fix,   &finding->pose,     &finding->clip};
    for (size_t i = 0; i < COUNT_OF(texts); i++)
        *texts[i] = text_copy(sql_text(query));
    sql_read(query, "ddffjj", &finding->harm_cm, &finding->time_s, &finding->is_waived,
             &finding->is_staged, &finding->bones, &finding->properties);
}

bool store_load_findings(Store *store, int64_t run_id, StoredFindings *findings, Error *error)
{
    Query query = sql_query(store,
                            "SELECT code, severity, body, place, cause, message, fix, pose, clip, "
                            "harm_cm, time_s, waived, staged, bones, properties FROM v_findings "
                            "WHERE run = ? ORDER BY finding",
                            "i", run_id);
    while (sql_next(&query))
        read_finding(&query, APPEND(findings->items, findings->count));
    return sql_check(store, error);
}

void stored_findings_free(StoredFindings *findings)
{
    FOR_EACH (StoredFinding, one, findings->items, findings->count)
        free_finding(one);
    free(findings->items);
    *findings = (StoredFindings){0};
}

int64_t store_failure_of_finding(Store *store, int64_t run_id, int64_t number)
{
    return sql_value(
        store,
        "SELECT examples.id FROM findings JOIN results ON results.id = "
        "findings.result_id JOIN examples ON examples.result_id = results.id "
        "WHERE run_id = ? AND findings.position = ? ORDER BY "
        "(json_extract(input, '$.clip') = clip OR json_extract(input, '$.pose') = pose) "
        "IS NOT TRUE, examples.id LIMIT 1",
        "ii", run_id, number);
}

char *store_error_of_result(Store *store, int64_t run_id, const Result *result)
{
    char *line = NULL;
    Query query =
        sql_query(store,
                  "SELECT place || ': ' || message FROM v_findings, json_each(properties) "
                  "WHERE run = ? AND body = ? AND severity = 'error' AND value = ? "
                  "ORDER BY finding LIMIT 1",
                  "iss", run_id, result->body, result->name);
    while (sql_next(&query))
        sql_read(&query, "s", &line);
    return line;
}

#include "store/named_cases.h"

#include <math.h>

#include "base/memory.h"
#include "store/results.h"
#include "store/sql.h"

static int64_t insert_names(Store *store, const NamedCases *cases)
{
    cJSON *names = cJSON_CreateArray();
    FOR_EACH (const NamedCase, one, cases->items, cases->count)
        cJSON_AddItemToArray(names, cJSON_CreateStringReference(one->name));
    Text text = {0};
    json_add_text(&text, names, JSON_COMPACT);
    int64_t id = store_insert_blob(store, &text);
    text_free(&text);
    cJSON_Delete(names);
    return id;
}

static int64_t insert_outcomes(Store *store, const NamedCases *cases)
{
    Text rows = {0};
    FOR_EACH (const NamedCase, one, cases->items, cases->count) {
        text_addf(&rows, "%s[%d", rows.length ? "," : "[", (int)one->outcome);
        text_addf(&rows, isfinite(one->value) ? ",%.6g" : ",null", one->value);
        if (one->symptoms_length)
            text_addf(&rows, ",%zu,%zu", one->symptoms_at, one->symptoms_length);
        text_add(&rows, "]");
    }
    text_add(&rows, "]");
    int64_t id = store_insert_blob(store, &rows);
    text_free(&rows);
    return id;
}

void store_insert_named_cases(Store *store, const Result *result)
{
    const NamedCases *cases = &result->named;
    if (!cases->count)
        return;
    int64_t names = insert_names(store, cases), outcomes = insert_outcomes(store, cases);
    sql_run(store, "INSERT INTO named_cases VALUES (?, ?, ?, ?)", "isii", result->id,
            case_kind_name(cases->kind), names, outcomes);
}

/* 0 for one that is absent, or above `most`. */
static size_t row_whole(const cJSON *row, int index, size_t most)
{
    double number = cJSON_GetNumberValue(cJSON_GetArrayItem(row, index));
    return number >= 0 && number <= (double)most ? (size_t)number : 0;
}

static void read_outcome(const cJSON *row, const Text *symptoms, NamedCase *one)
{
    one->outcome = (CaseOutcome)row_whole(row, 0, OUTCOME_FAILED);
    one->value = cJSON_GetNumberValue(cJSON_GetArrayItem(row, 1));
    one->symptoms_at = row_whole(row, 2, symptoms->length);
    one->symptoms_length = row_whole(row, 3, symptoms->length - one->symptoms_at);
}

void store_load_named_cases(Store *store, Result *result)
{
    Query query = sql_query(store,
                            "SELECT kind, (SELECT content FROM blobs WHERE id = names), (SELECT "
                            "content FROM blobs WHERE id = outcomes) FROM named_cases "
                            "WHERE result_id = ?",
                            "i", result->id);
    while (sql_next(&query)) {
        const char *kind;
        cJSON *names, *rows;
        sql_read(&query, "tjj", &kind, &names, &rows);
        result->named.kind = case_kind_from_name(kind);
        const cJSON *name = names ? names->child : NULL, *row = rows ? rows->child : NULL;
        for (; name && row && cJSON_IsString(name); name = name->next, row = row->next)
            read_outcome(row, &result->symptoms,
                         named_cases_add(&result->named, name->valuestring));
        cJSON_Delete(names);
        cJSON_Delete(rows);
    }
}

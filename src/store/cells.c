#include "store/cells.h"

#include <string.h>

#include "base/memory.h"
#include "base/vec.h"
#include "skin/faults/diagnosis.h"
#include "store/named_cases.h"
#include "store/sql.h"

const char *const cell_verdict_names[CELL_VERDICT_COUNT] = {"pass",   "warn",         "waived",
                                                            "staged", "inconclusive", "fail"};

/* What one property makes of a cell's case. */
typedef struct Vote {
    const Result *result;
    CellVerdict verdict;
    double share;            /* -INFINITY if it has none to give */
    const Sighting *telling; /* the first that bears its verdict out, or NULL */
} Vote;

/* A body's results of one kind, and what was seen in the case at hand. */
typedef struct Column {
    Store *store;
    bool is_of_shard;
    const Result **results;
    size_t result_count;
    const Sighting **seen; /* the most telling first */
    size_t seen_count;
} Column;

static CellVerdict verdict_of_case(const Result *result, CaseOutcome outcome)
{
    if (outcome == OUTCOME_FAILED)
        return result->verdict == VERDICT_STAGED ? CELL_STAGED : CELL_FAIL;
    if (outcome == OUTCOME_WARNED || outcome == OUTCOME_REMARKED)
        return CELL_WARN;
    return outcome == OUTCOME_PASSED ? CELL_PASS : CELL_INCONCLUSIVE;
}

/* Any fault is infinitely far over a limit of 0. */
static double share_of_limit(const Result *result, const NamedCase *one)
{
    if (isnan(result->limit) || one->outcome == OUTCOME_UNTRIED ||
        one->outcome == OUTCOME_DISCARDED)
        return -INFINITY;
    return one->value == 0 ? 0 : one->value / result->limit;
}

/* A waived fault, or one that the config's limit allows, leaves no mark but its symptom. */
static Vote vote_of(const Column *column, const Result *result, const NamedCase *one)
{
    Vote vote = {result, verdict_of_case(result, one->outcome), share_of_limit(result, one)};
    for (size_t i = 0; i < column->seen_count; i++) {
        const Symptom *symptom = column->seen[i]->symptom;
        if (!text_equal(symptom->property, result->name))
            continue;
        CellVerdict least = symptom->is_waived ? CELL_WAIVED : CELL_WARN;
        if (!vote.telling || least > vote.verdict)
            vote.telling = column->seen[i];
        vote.verdict = least > vote.verdict ? least : vote.verdict;
    }
    return vote;
}

static int most_telling_first(const void *a, const void *b)
{
    const Vote *first = a, *second = b;
    if (first->verdict != second->verdict)
        return (int)second->verdict - (int)first->verdict;
    if (first->telling != second->telling)
        return !second->telling || (first->telling && first->telling < second->telling) ? -1 : 1;
    return first->result < second->result ? -1 : 1;
}

static char *print_properties(const Vote *votes, size_t count)
{
    cJSON *names = cJSON_CreateArray();
    for (size_t i = 0; i < count && votes[i].verdict == votes->verdict; i++)
        cJSON_AddItemToArray(names, cJSON_CreateStringReference(votes[i].result->name));
    char *text = json_print(names, JSON_COMPACT);
    cJSON_Delete(names);
    return text;
}

static char *print_findings(const Column *column)
{
    Text text = {0};
    text_add(&text, "[");
    for (size_t i = 0; i < column->seen_count; i++)
        if (i == 0 || column->seen[i]->finding != column->seen[i - 1]->finding)
            text_addf(&text, "%s%lld", i ? "," : "", (long long)column->seen[i]->finding);
    text_add(&text, "]");
    return text_take(&text);
}

static void insert_cell(const Column *column, size_t number, Vote *votes, size_t count)
{
    qsort(votes, count, sizeof *votes, most_telling_first);
    double share = -INFINITY;
    for (size_t i = 0; i < count; i++)
        share = worse(share, votes[i].share);
    const NamedCases *cases = &votes->result->named;
    bool passes = votes->verdict == CELL_PASS,
         is_timed = votes->telling && cases->kind == KIND_CLIP;
    char *properties = passes ? NULL : print_properties(votes, count);
    char *findings = passes ? NULL : print_findings(column);
    sql_run(column->store, "INSERT INTO cells VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)", "iisssdssd",
            votes->result->id, (int64_t)number, case_kind_name(cases->kind),
            cases->items[number].name, cell_verdict_names[votes->verdict],
            to_three_digits(round(share * 1e3) / 1e3), properties, findings,
            is_timed ? votes->telling->symptom->time_s : NAN);
    free(properties);
    free(findings);
}

static void judge_case(const Column *column, size_t number)
{
    Vote *votes = NEW(Vote, column->result_count);
    size_t count = 0;
    for (size_t i = 0; i < column->result_count; i++) {
        const Result *result = column->results[i];
        const NamedCase *one = &result->named.items[number];
        bool is_elsewhere = column->is_of_shard && one->outcome == OUTCOME_UNTRIED &&
                            result->verdict != VERDICT_INCONCLUSIVE;
        if (!is_elsewhere)
            votes[count++] = vote_of(column, result, one);
    }
    if (count)
        insert_cell(column, number, votes, count);
    free(votes);
}

/* A staged pose may have the name of a shipped one. */
static bool is_seen_in(const Column *column, const Symptom *symptom, const char *name)
{
    bool is_clip = column->results[0]->named.kind == KIND_CLIP;
    if (symptom->severity == SEVERITY_NOTE ||
        !text_equal(is_clip ? symptom->clip : symptom->pose, name))
        return false;
    for (size_t i = 0; i < column->result_count; i++)
        if (text_equal(symptom->property, column->results[i]->name))
            return true;
    return false;
}

static void judge_kind(Column *column, const ResultList *body, CaseKind kind,
                       const Sighting *sightings, size_t count)
{
    const NamedCases *cases = NULL;
    column->result_count = 0;
    FOR_EACH (const Result, result, body->results, body->count) {
        if (result->named.kind != kind || (cases && result->named.count != cases->count))
            continue;
        cases = &result->named;
        column->results[column->result_count++] = result;
    }
    for (size_t number = 0; cases && number < cases->count; number++) {
        column->seen_count = 0;
        FOR_EACH (const Sighting, sighting, sightings, count)
            if (is_seen_in(column, sighting->symptom, cases->items[number].name))
                column->seen[column->seen_count++] = sighting;
        judge_case(column, number);
    }
}

void store_insert_cells(Store *store, const ResultList *body, const Sighting *sightings,
                        size_t count)
{
    bool is_of_shard =
        sql_value(store, "SELECT 1 FROM shares WHERE result_id = ?", "i", body->results->id);
    Column column = {store, is_of_shard, NEW(const Result *, body->count),
                     .seen = NEW(const Sighting *, count)};
    FOR_EACH (Result, result, body->results, body->count)
        store_load_named_cases(store, result);
    for (CaseKind kind = KIND_POSE; kind < CASE_KIND_COUNT; kind++)
        judge_kind(&column, body, kind, sightings, count);
    FOR_EACH (Result, result, body->results, body->count)
        named_cases_free(&result->named);
    free((void *)column.results);
    free((void *)column.seen);
}

static void read_cell(Query *query, Cell *cell)
{
    const char *kind, *verdict;
    sql_read(query, "tstdjjdi", &kind, &cell->name, &verdict, &cell->share, &cell->properties,
             &cell->findings, &cell->time_s, &cell->failure);
    cell->kind = case_kind_from_name(kind);
    cell->verdict = CELL_INCONCLUSIVE;
    for (CellVerdict known = 0; known < CELL_VERDICT_COUNT; known++)
        if (text_equal(verdict, cell_verdict_names[known]))
            cell->verdict = known;
}

bool store_load_cells(Store *store, int64_t run_id, CellTable *table, Error *error)
{
    Query query =
        sql_query(store,
                  "WITH bodies AS (SELECT body, min(id) AS position FROM results WHERE run_id = ?1 "
                  "GROUP BY body) "
                  "SELECT body, kind, name, verdict, share, properties, findings, time_s, failure "
                  "FROM v_cells JOIN bodies USING (body) WHERE run = ?1 "
                  "ORDER BY position, kind = 'clip', kind, number",
                  "i", run_id);
    BodyCells *last = NULL;
    while (sql_next(&query)) {
        const char *body = sql_text(&query);
        if (!last || !text_equal(last->body, body)) {
            last = APPEND(table->bodies, table->count);
            last->body = text_copy(body);
        }
        read_cell(&query, APPEND(last->cells, last->count));
    }
    return sql_check(store, error);
}

const Cell *cell_table_find(const CellTable *table, const char *body, CaseKind kind,
                            const char *name)
{
    FOR_EACH (const BodyCells, own, table->bodies, table->count)
        if (text_equal(own->body, body))
            FOR_EACH (const Cell, cell, own->cells, own->count)
                if (cell->kind == kind && text_equal(cell->name, name))
                    return cell;
    return NULL;
}

void cell_table_free(CellTable *table)
{
    FOR_EACH (BodyCells, body, table->bodies, table->count) {
        FOR_EACH (Cell, cell, body->cells, body->count) {
            free(cell->name);
            cJSON_Delete(cell->properties);
            cJSON_Delete(cell->findings);
        }
        free(body->cells);
        free(body->body);
    }
    free(table->bodies);
    *table = (CellTable){0};
}

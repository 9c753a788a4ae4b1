#include "report/report.h"

bool report_load(Store *store, const char *run_name, Report *report, Error *error)
{
    *report = (Report){.database = store_path(store), .store = store};
    if (!store_find_run(store, run_name, &report->run, error))
        return false;
    return store_load_findings(store, report->run.id, &report->findings, error) &&
           store_load_cells(store, report->run.id, &report->table, error) &&
           store_list_illustrations(store, report->run.id, &report->illustrations, error) &&
           store_load_benchmarks(store, report->run.id, false, &report->benchmarks, error) &&
           store_load_results(store, report->run.id, DETAIL_OUTLINE, &report->results, error);
}

bool report_load_candidate(Store *store, const Comparison *comparison, Report *report, Error *error)
{
    const Side *side = &comparison->candidate;
    int64_t id = side_main_run(side)->id;
    bool ok = !id || report_load(store, number_exact((double)id).text, report, error);
    report->comparison = comparison;
    return ok && (id == side->bench.id ||
                  store_load_benchmarks(store, side->bench.id, false, &report->benchmarks, error));
}

void report_free(Report *report)
{
    run_free(&report->run);
    stored_findings_free(&report->findings);
    illustrations_free(&report->illustrations);
    cell_table_free(&report->table);
    bench_list_free(&report->benchmarks);
    result_list_free(&report->results);
}

int64_t report_failure_of(const Report *report, const StoredFinding *finding)
{
    return store_failure_of_finding(report->store, report->run.id,
                                    finding - report->findings.items + 1);
}

bool bodies_next(const ResultList *results, ResultList *body)
{
    size_t first = body->count ? (size_t)(body->results - results->results) + body->count : 0;
    if (first == results->count)
        return false;
    *body = (ResultList){results->results + first, 1};
    while (first + body->count < results->count &&
           text_equal(body->results[body->count].body, body->results->body))
        body->count++;
    return true;
}

bool bodies_next_with(const ResultList *results, Verdict verdict, ResultList *body)
{
    while (bodies_next(results, body))
        if (body->results->body && bodies_verdict(body) == verdict)
            return true;
    return false;
}

size_t bodies_count(const ResultList *results)
{
    size_t count = 0;
    for (ResultList body = {0}; bodies_next(results, &body);)
        count += body.results->body != NULL;
    return count;
}

Verdict bodies_verdict(const ResultList *body)
{
    VerdictCounts counts = {0};
    verdict_counts_add(&counts, body);
    Verdict verdict = verdict_counts_judge(&counts);
    return verdict != VERDICT_PASS     ? verdict
           : counts.of[VERDICT_WAIVED] ? VERDICT_WAIVED
           : counts.of[VERDICT_STAGED] ? VERDICT_STAGED
                                       : verdict;
}

#include "report/report.h"

#include "base/memory.h"
#include "report/trends.h"

bool report_load_whole(const Report *report, const Result *result, ResultList *whole, Error *error)
{
    return store_load_result(report->store, result->id, whole, error) &&
           (whole->count == 1 ||
            error_set(error, "%s: the run was removed while it was being read", report->database));
}

static void lighten(Result *result)
{
    free(result->histogram);
    free(result->samples);
    result->histogram = NULL;
    result->samples = NULL;
    result->sample_count = 0;
    for (size_t i = 0; result->share && i < result->share->wave_count; i++) {
        free(result->share->waves[i].histogram);
        result->share->waves[i].histogram = NULL;
    }
    const Example *worst = result_worst_example(result), *second = result_second_example(result);
    for (size_t i = 0; i < result->example_count; i++) {
        Example *example = &result->examples[i];
        for (size_t j = 0; j < example->explanation.attachment_count; j++)
            text_free(&example->explanation.attachments[j].bytes);
        if (result->verdict == VERDICT_PASS || result->verdict == VERDICT_MEASURED ||
            (example != worst && example != second)) {
            cJSON_Delete(example->input);
            example->input = NULL;
        }
    }
}

static bool load_results(Report *report, Error *error)
{
    ResultList *results = &report->results;
    bool ok = store_load_results(report->store, report->run.id, DETAIL_SUMMARY, results, error);
    for (size_t i = 0; ok && i < results->count; i++) {
        ResultList whole = {0};
        ok = report_load_whole(report, &results->results[i], &whole, error);
        if (ok) {
            Result summary = results->results[i];
            lighten(whole.results);
            results->results[i] = *whole.results;
            *whole.results = summary;
        }
        result_list_free(&whole);
    }
    return ok;
}

bool report_load(Store *store, const char *run_name, Report *report, Error *error)
{
    *report = (Report){.database = store_path(store), .store = store};
    return store_find_run(store, run_name, &report->run, error) &&
           store_load_benchmarks(store, report->run.id, false, &report->benchmarks, error) &&
           load_results(report, error) &&
           trends_load_for_run(store, &report->run, &report->trends, error);
}

void report_free(Report *report)
{
    run_free(&report->run);
    bench_list_free(&report->benchmarks);
    result_list_free(&report->results);
    trend_list_free(&report->trends);
}

/* What is stored, as JSON. Scripts rely on these keys: add freely, and change none. */
#pragma once

#include "report/report.h"

/* The run without its results. */
cJSON *run_json(const Run *run);
/* With a `database`, a failed example also gets its id and replay command. */
cJSON *example_json(const Example *example, const char *database);
cJSON *findings_json(const StoredFindings *findings);
/* `html_path` may be NULL. */
cJSON *report_json(const Report *report, const char *html_path);
cJSON *comparison_json(const Comparison *comparison);
/* With `only_steps`, only the series that stepped, and without their points. */
cJSON *trends_json(const TrendList *list, bool only_steps);
/* A bench's own times in Google Benchmark's format, which needs the samples. */
cJSON *benchmarks_google_json(const Run *run, const BenchList *list, int cores);

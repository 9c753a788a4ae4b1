/* Phrases that every form of report shares. They are plain text, for the caller to escape. */
#pragma once

#include "report/report.h"

typedef struct Phrase {
    char text[256];
} Phrase;

/* "12,000" */
Phrase count_phrase(int64_t count);
/* "0.0123 cm"; a dash when there is no number. */
Phrase measure_phrase(double value, const char *unit);
/* "2.5 cm against a limit of 1 cm", with enough digits to tell the two apart. */
Phrase against_limit_phrase(double value, double limit, const char *unit);
/* "at most 1 cm", or that it is a measure. */
Phrase limit_phrase(double limit, const char *unit);
/* What one case measured. That of a rate has no number: it counts, or does not. */
Phrase case_phrase(const Example *example, const char *unit, bool is_rate);
/* "3 of 2,000 cases failed", or for a rate how many count. */
Phrase failures_phrase(const Result *result);
Phrase subject_phrase(const Run *run);
/* "3 failed, 40 passed, 2 skipped" */
Phrase verdicts_phrase(const ResultList *results);

/* New strings. */
char *replay_line(const Example *example, const char *database);
/* "a = 1, b = fist"; a long input leaves out its zeros and all past `most` values, and says so. */
char *input_phrase(const cJSON *input, int most);
/* The cases that tell a failure's story: the simplest, if it differs, then the worst. Gives how
 * many, and a heading for each. */
int failure_examples(const Result *result, const Example *examples[2], const char *headings[2]);

#define FLAKY_NOTE                                                                                 \
    "This case passed when run alone in a new process, so the subject depends on earlier calls "   \
    "or on timing."

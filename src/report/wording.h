/* Phrases that every form of report shares. They are plain text, for the caller to escape. */
#pragma once

#include "report/report.h"

typedef struct Phrase {
    char text[256];
} Phrase;

Phrase phrase_format(const char *format, ...) PRINTF_LIKE(1);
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
/* "3 failed, 40 passed, 2 skipped"; and "1 slower, 11 same". */
Phrase verdicts_phrase(const ResultList *results);
Phrase bench_verdicts_phrase(const BenchList *list);
/* "1.25 us"; and "1.052 (1.041 to 1.063)". */
Phrase time_phrase(double ns);
Phrase ratio_phrase(const TimingComparison *comparison);

/* As in "the right index finger"; empty for a result that names no place on a body. */
Phrase place_phrase(const Result *result);
/* One fault of a body usually fails several properties, which all name the same place. A fault of
 * a pose or a clip also has its moment. */
bool places_match(const Result *a, const Result *b);
/* The line after this one, or the end. */
const char *line_after(const char *line);

/* Its severity, "waived" or "staged"; NULL for a note, which only the JSON and the store give. */
const char *finding_heading(const StoredFinding *finding);

/* Whether an earlier finding has the same fault in another pose or clip, and so tells of this. */
bool finding_repeats(const StoredFindings *findings, const StoredFinding *finding);
/* "staged pose" */
const char *case_kind_word(CaseKind kind);
/* The verdicts whose poses and clips the short forms name, the gravest first. */
extern const CellVerdict told_cell_verdicts[3];

/* New strings. */
/* "2 of 46 clips (Run at 0.5 s, Walk at 1 s)", of those with that verdict; NULL for none. */
char *cells_line(const BodyCells *body, CellVerdict verdict);
/* "Likewise in Run at 0.5 s (finding 2, left elbow)", of the findings that repeat it; or NULL. */
char *finding_repeats_line(const StoredFindings *findings, const StoredFinding *first);
/* "Cause: weights. Bones: hand_l. Harm: 14 cm. Pose: fist." */
char *finding_facts(const StoredFinding *finding);
/* Its place and all that follows, on one line. */
char *finding_line(const StoredFinding *finding);
char *replay_line(const Example *example, const char *database);
/* "a = 1, b = fist"; a long input leaves out its zeros and all past `most` values, and says so. */
char *input_phrase(const cJSON *input, int most);
/* One line on why it has its verdict. */
char *result_line(const Result *result);
char *benchmark_line(const BenchResult *result);
/* "run 12 (commit 3f2a91c0): pass to fail; rose from 1 cm to 3 cm. Against run 11, the gate ..." */
char *step_line(const Trend *trend, const TrendStep *step);
/* At most `width` characters; each stands for the highest of the runs that it covers. */
char *sparkline(const Series *series, size_t width);

/* The cases that tell a failure's story: the simplest, if it differs, then the worst. */
typedef struct ToldCases {
    int count;
    const Example *examples[2];
    const char *headings[2];
} ToldCases;

ToldCases told_cases(const Result *result);

#define FLAKY_NOTE                                                                                 \
    "This case passed when run alone in a new process, so the subject depends on earlier calls "   \
    "or on timing."

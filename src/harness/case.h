/* The harness's side of a trial: where its draws come from, and the record that it leaves.
 * A Case crosses from a worker to its parent in shared memory; for its names, see draw_names.h. */
#pragma once

#include "base/json.h"
#include "base/random.h"
#include "harness/trial.h"

typedef enum DrawKind { DRAW_REAL, DRAW_LATITUDE, DRAW_WHOLE, DRAW_FIXED, DRAW_LASTING } DrawKind;

typedef struct Draw {
    double value, low, high;
    const char *scope, *name;
    const char *const *labels;
    DrawKind kind;
    bool is_variant; /* see trial_variant */
} Draw;

/* From CASE_FAILED on, the case counts as a failure. */
typedef enum CaseStatus {
    CASE_PASSED,
    CASE_DISCARDED,
    CASE_FAILED,
    CASE_BROKE, /* the subject crashed or talked nonsense */
    CASE_HUNG,
} CaseStatus;

typedef struct Case {
    int64_t number;
    double value; /* NaN when the case failed without a number */
    double at[3];
    CaseStatus status;
    bool warned;
    bool is_remark;  /* its warning; see trial_remark */
    bool adjusted;   /* a stored input no longer fitted the property's draws */
    bool is_adopted; /* its names are the pool's copies */
    char message[512];
    int draw_count;
    Draw draws[TRIAL_MAX_DRAWS];
} Case;

typedef enum DrawSource { SOURCE_RANDOM, SOURCE_VALUES, SOURCE_STORED } DrawSource;

struct Trial {
    DrawSource source;
    Random random;
    uint32_t edge_chance; /* in 256ths, for each random draw */
    double turn; /* which lasting variant it takes, from 0 up to 1; below 0 for the usual one */
    int value_count;
    double values[TRIAL_MAX_DRAWS]; /* by position; draws past the end take their simplest value */
    const cJSON *stored;            /* by name, as case_input writes them */
    int stored_used;
    bool draws_pose;      /* see trial_draws_pose */
    bool may_leave_range; /* then a stored pose is not clamped */
    bool left_range;
    const char *scope;
    double limit;
    bool measured;
    Text *explanation; /* NULL unless explaining; see explanation.h */
    bool illustrates, is_retake, wants_retake;
    struct DrawNames *names; /* in a worker, for a trial whose record the pool will read */
    Case record;
};

/* Begins case `number` with random draws; change the source before the property runs. */
void trial_begin(Trial *trial, int64_t number, double limit, Random random);
void trial_use_values(Trial *trial, const Case *from);
/* Settles the status once the property has returned. */
void trial_end(Trial *trial);

/* Whether a draw must take that item of the stored input. An angle of 0 turns nothing. */
static inline bool trial_stored_counts(const Trial *trial, const cJSON *item)
{
    return item && !(trial->draws_pose && cJSON_GetNumberValue(item) == 0);
}

/* One of the values at which code tends to break. */
double draw_edge(const Draw *draw, Random *random);
double draw_simplest(const Draw *draw);

static inline bool case_failed(const Case *record)
{
    return record->status >= CASE_FAILED;
}

void case_copy(Case *to, const Case *from);
/* The order of the worst cases: failures first, NaN before numbers, then the earlier case. */
bool ranks_worse(bool failed, double value, int64_t number, bool other_failed, double other_value,
                 int64_t other_number);
bool case_is_worse(const Case *a, const Case *b);
/* The draws as an object, by name; choices by their label. A repeated name gets "#2" and so on. */
cJSON *case_input(const Case *record);
/* Of such an object. */
uint64_t input_hash(const cJSON *input);
void case_draw_key(const Case *record, int index, char *key, size_t size);

enum { WORST_KEPT = 4 };

typedef struct WorstCases {
    int count;
    Case cases[WORST_KEPT]; /* the worst first */
} WorstCases;

void worst_cases_offer(WorstCases *worst, const Case *record);

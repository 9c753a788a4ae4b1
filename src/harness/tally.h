/* One check's sweep while it runs. Blocks can be added in any order with the same result. */
#pragma once

#include "harness/block.h"
#include "harness/result.h"

typedef struct Tally {
    const Check *check;
    Result *result;
    int64_t budget; /* cases over all shards */
    int64_t breaks;
    bool hung;
    bool given_up;      /* never tried, because the subject had stopped answering */
    int64_t warning_at; /* the first case of the block that gave the result's warning */
    WorstCases worst;
    Case remembered;        /* the worst of the remembered inputs that failed, if any did */
    bool awaits_confirming; /* its one failure came after the sweep, in a used process */
    bool wants_retake;      /* of its worst case */
    SampledCase *misses;    /* for the survey */
    size_t miss_count;
} Tally;

void tally_begin(Tally *tally, const Check *check, int64_t cases, Result *result);
/* In a shard: the blocks that are added next belong to the wave that ends before case `end`. */
void tally_begin_wave(Tally *tally, int64_t end);
void tally_add_block(Tally *tally, const Block *block);
/* A block of reference cases; see REFERENCE_SEED. */
void tally_add_reference(Tally *tally, const Block *block);
void tally_add_remembered(Tally *tally, const Case *record);
/* Whether the subject broke down so often that more cases would only cost time. */
bool tally_has_stopped(const Tally *tally);
/* Moves the worst cases into the result, and judges it. */
void tally_end(Tally *tally);

/* These also serve merging. What a result can say before any case has run: */
Result result_begin(const Property *property, const char *body);
bool breakdowns_stop_sweep(bool hung, int64_t breaks);
/* Overrules result_judge for a check that did not run all its cases. */
void result_judge_stop(Result *result, int64_t budget, bool given_up, bool hung, int64_t breaks);
void result_sort_samples(Result *result);

Example example_from_case(const Case *record, ExampleRole role);
bool example_is_worse(const Example *a, const Example *b);

/* A block of cases: the unit of work. It depends only on the seed, the property's name and its
 * own number, and all its state is here, so another worker can carry on after a crash. */
#pragma once

#include "harness/case.h"
#include "harness/property.h"

enum { BLOCK_CASES = 512, BREAKS_BEFORE_STOPPING = 3 };
/* The last quarter of every period climbs from the block's worst cases so far. Both are
 * multiples of the batch size. */
enum { AIM_PERIOD = 128, AIM_FROM = 96 };

typedef struct BlockCase {
    double value;
    double at[3];
    uint8_t status; /* a CaseStatus */
    bool warned, aimed, is_remark;
} BlockCase;

typedef struct Block {
    uint64_t stream;
    int64_t first;  /* the number of its first case */
    int64_t budget; /* the cases of the whole sweep */
    int count, done;
    int breaks;
    bool hung;
    bool aims;
    bool one_by_one; /* after a crash in a batch, to find the case that caused it */
    int running;     /* how many of the trials are under way */
    double stride;   /* of the climb, as a share of each draw's range */
    char warning[512];
    BlockCase cases[BLOCK_CASES];
    WorstCases worst;
    Trial trials[TRIAL_MAX_BATCH];
} Block;

/* The limit that each single case is held to. */
double check_case_limit(const Check *check);

/* How many of a sweep's first cases are drawn as they are under any larger budget. */
int64_t block_leading_cases(int64_t budget);

void block_begin(Block *block, const Check *check, uint64_t seed, int64_t budget, int64_t first,
                 int count);
/* Whether it has run all its cases, or stopped because the subject keeps breaking down. */
bool block_is_over(const Block *block);
/* Runs the next case, or the next batch. */
void block_step(Block *block, const Check *check);
/* Records the finished case that is next in the block. */
void block_record(Block *block, const Case *record, bool aimed);

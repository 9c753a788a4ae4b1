#include "harness/block.h"

#include <math.h>
#include <string.h>

#include "os/file.h"

/* See turn_of. */
enum { LONGEST_CYCLE = 2 * BLOCK_CASES };
static const double FIRST_STRIDE = 0.25, LAST_STRIDE = 1e-4;

double check_case_limit(const Check *check)
{
    const Property *property = &check->property;
    return property->is_rate || property->is_measure ? INFINITY : property->limit;
}

int64_t block_leading_cases(int64_t budget)
{
    return ((budget < LONGEST_CYCLE ? budget : LONGEST_CYCLE) + 1) / 2;
}

void block_begin(Block *block, const Check *check, uint64_t seed, int64_t budget, int64_t first,
                 int count)
{
    const char *name = check->property.name;
    memset(block, 0, offsetof(Block, cases));
    block->stream = random_stream(seed, content_hash(name, strlen(name))).state;
    block->budget = budget;
    block->first = first;
    block->count = count;
    block->stride = FIRST_STRIDE;
    /* Aiming would bias a rate. */
    block->aims = !check->fixed_cases && !check->property.is_rate && !check->never_aims;
    block->worst.count = 0;
}

bool block_is_over(const Block *block)
{
    return block->done == block->count || block->hung || block->breaks >= BREAKS_BEFORE_STOPPING;
}

static int64_t unaimed_before(int64_t number)
{
    int64_t rest = number % AIM_PERIOD;
    return number / AIM_PERIOD * AIM_FROM + (rest < AIM_FROM ? rest : AIM_FROM);
}

/* Cases come in cycles, whose second half has the variants. */
static int64_t varied_before(int64_t number, int64_t cycle, int64_t half)
{
    int64_t rest = number % cycle;
    return number / cycle * (unaimed_before(cycle) - unaimed_before(half)) +
           (rest > half ? unaimed_before(rest) - unaimed_before(half) : 0);
}

/* See Trial's `turn`. Every other block has the usual variant, or half of a shorter sweep. The
 * others share the rest evenly, starting where the seed says. */
static double turn_of(const Block *block, int64_t number)
{
    int64_t cycle = block->budget < LONGEST_CYCLE ? block->budget : LONGEST_CYCLE;
    int64_t half = block_leading_cases(block->budget);
    if (number % cycle < half)
        return -1;
    double turn = random_unit(&(Random){block->stream}) +
                  (double)varied_before(number, cycle, half) /
                      fmax((double)varied_before(block->budget, cycle, half), 1);
    return turn - floor(turn);
}

static double leap(const Draw *draw, Random *random)
{
    return random_below(random, 2) ? draw_edge(draw, random)
                                   : random_between(random, draw->low, draw->high);
}

/* Most tries step near the worst case. The rest leap from any of the worst few, to leave a local
 * peak. Nothing tells how many draws matter, so the share that changes varies. Gives the stride
 * that was used, or 0 for a leap. */
static double aim(Trial *trial, const Block *block)
{
    Random *random = &trial->random;
    bool leaps = random_below(random, 4) == 0;
    const WorstCases *worst = &block->worst;
    const Case *parent = &worst->cases[leaps ? random_below(random, (uint32_t)worst->count) : 0];
    trial_use_values(trial, parent);
    double stride = ldexp(block->stride, (int)random_below(random, 3) - 1);
    double share = ldexp(1, -(int)random_below(random, 4) - (leaps ? 2 : 0));
    /* A lasting variant stays the worst case's, whichever the parent. */
    int first = parent->draw_count > 0 && parent->draws[0].kind == DRAW_LASTING;
    if (first)
        trial->values[0] = worst->cases[0].draws[0].value;
    int surely = first + (int)random_below(random, (uint32_t)(parent->draw_count - first));
    for (int i = first; i < parent->draw_count; i++) {
        const Draw *draw = &parent->draws[i];
        if (i != surely && random_unit(random) >= share)
            continue;
        if (leaps)
            trial->values[i] = leap(draw, random);
        else
            trial->values[i] += random_between(random, -stride, stride) * (draw->high - draw->low);
    }
    return leaps ? 0 : stride;
}

/* The stride grows while steps climb and shrinks while they do not, settling where about one in
 * five does. Once it has run out on a peak, it starts again. */
static void adapt_stride(Block *block, double used, bool climbed)
{
    block->stride = climbed ? fmin(1.5 * used, 1) : 0.9 * block->stride;
    if (block->stride < LAST_STRIDE)
        block->stride = FIRST_STRIDE;
}

void block_record(Block *block, const Case *record, bool aimed)
{
    BlockCase *slot = &block->cases[block->done++];
    *slot =
        (BlockCase){record->value, {0}, record->status, record->warned, aimed, record->is_remark};
    memcpy(slot->at, record->at, sizeof slot->at);
    block->breaks += record->status == CASE_BROKE;
    block->hung |= record->status == CASE_HUNG;
    if (record->warned && !block->warning[0])
        text_put(block->warning, sizeof block->warning, "%s", record->message);
    worst_cases_offer(&block->worst, record);
}

void block_step(Block *block, const Check *check)
{
    bool batch = check->run_batch && !block->one_by_one;
    int count = batch ? TRIAL_MAX_BATCH - block->done % TRIAL_MAX_BATCH : 1;
    if (count > block->count - block->done)
        count = block->count - block->done;
    /* Climbing from a breakdown would only repeat it. */
    bool aimed = block->aims && block->done % AIM_PERIOD >= AIM_FROM && block->worst.count > 0 &&
                 block->breaks == 0;
    Trial *trials[TRIAL_MAX_BATCH] = {block->trials};
    double strides[TRIAL_MAX_BATCH];
    for (int i = 0; i < count; i++) {
        int64_t number = block->first + block->done + i;
        trials[i] = &block->trials[i];
        trial_begin(trials[i], number, check_case_limit(check),
                    random_stream(block->stream, (uint64_t)number));
        trials[i]->turn = turn_of(block, number);
        strides[i] = aimed ? aim(trials[i], block) : 0;
    }
    block->running = count;
    if (batch)
        check->run_batch(check, trials, count);
    else
        check->run(check, trials[0]);
    block->running = 0;
    for (int i = 0; i < count; i++) {
        trial_end(trials[i]);
        block_record(block, &trials[i]->record, aimed);
        if (strides[i] > 0)
            adapt_stride(block, strides[i],
                         block->worst.cases[0].number == trials[i]->record.number);
    }
}

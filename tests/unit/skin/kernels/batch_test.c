/* Sweeps run on the kernels, while shrinking and replay run on the reference. They must agree. */
#include <criterion/criterion.h>

#include "base/memory.h"
#include "harness/block.h"
#include "skin/kernels/lanes.h"
#include "suites/skin/suite.h"
#include "tests/unit/corpus.h"

/* Enough to take in the first aimed cases, and to end on part of a batch. */
enum { CASES = 117 };

static void expect_batches_to_replay(const Check *check)
{
    Block *block = NEW(Block, 1);
    Trial *replay = NEW(Trial, 1);
    block_begin(block, check, 1, CASES, 0, CASES);
    while (!block_is_over(block)) {
        int first = block->done;
        block_step(block, check);
        for (int i = 0; i < block->done - first; i++) {
            const Case *swept = &block->trials[i].record;
            trial_begin(replay, swept->number, check_case_limit(check), (Random){0});
            trial_use_values(replay, swept);
            check->run(check, replay);
            trial_end(replay);
            cr_expect(
                swept->value == replay->record.value && swept->status == replay->record.status,
                "%s: %.17g, not %.17g", check->property.name, swept->value, replay->record.value);
        }
    }
    cr_expect_gt(block->worst.cases[0].value, 0);
    free(block);
    free(replay);
}

static void expect_every_kernel_to_replay(const char *body)
{
    for (LaneKernel kernel = KERNEL_PORTABLE; kernel < KERNEL_COUNT; kernel++) {
        if (!lane_kernel_is_supported(kernel))
            continue;
        setenv("RIGPROOF_KERNEL", lane_kernel_name(kernel), 1);
        Error error;
        SkinFixture *skin = skin_fixture_open(body, NULL, &(BodySettings){0}, &error);
        cr_assert_not_null(skin);
        CheckList list = {0};
        skin_add_checks(skin, &list);
        int batched = 0;
        for (const Check *check = list.checks; check < list.checks + list.count; check++)
            if (check->run_batch) {
                expect_batches_to_replay(check);
                batched++;
            }
        cr_expect_geq(batched, 2);
        free(list.checks);
        skin_fixture_free(skin);
    }
}

Test(batch, sound_and_torn_samples_replay_bit_for_bit)
{
    expect_every_kernel_to_replay("sample");
    expect_every_kernel_to_replay("sample:cross-hand");
}

Test(batch, a_real_body_replays_bit_for_bit)
{
    CorpusPath path = corpus_path("bodies/human-male.glb");
    expect_every_kernel_to_replay(path.text);
}

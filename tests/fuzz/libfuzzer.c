/* What libFuzzer calls. RIGPROOF_FUZZ_TARGET names the target; its seeds are written to the folder
 * RIGPROOF_FUZZ_SEEDS, if that is set. */
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "base/memory.h"
#include "os/file.h"
#include "run/workers.h"
#include "tests/fuzz/fuzz.h"

int LLVMFuzzerInitialize(int *argc, char ***argv);
int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count);
size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t count, size_t most, unsigned seed);
size_t LLVMFuzzerMutate(uint8_t *bytes, size_t count, size_t most);

static const FuzzTarget *target;

static void write_seeds(const char *folder)
{
    SeedList seeds = {0};
    target->add_seeds(&seeds);
    for (size_t i = 0; i < seeds.count; i++) {
        Error error = {0};
        char *path = text_format("%s/seed-%zu", folder, i);
        fuzz_require(file_write(path, seeds.items[i].data, seeds.items[i].length, &error),
                     error.message);
        free(path);
    }
    seeds_free(&seeds);
}

/* libFuzzer's own time limit counts the wall clock; this lets `ulimit -St` end a run in order. */
static void finish(int number)
{
    (void)number;
    raise(SIGUSR1);
}

int LLVMFuzzerInitialize(int *argc, char ***argv)
{
    /* libFuzzer has not yet set its handlers, so a worker that unpacks Draco may die: that is a
     * refusal, not a find. */
    workers_serve_if_asked(*argc, *argv);
    target = fuzz_target_named(getenv("RIGPROOF_FUZZ_TARGET"));
    if (!target) {
        fputs("set RIGPROOF_FUZZ_TARGET to gltf, fbx, pose, rig, config or protocol\n", stderr);
        exit(2);
    }
    const char *folder = getenv("RIGPROOF_FUZZ_SEEDS");
    if (folder)
        write_seeds(folder);
    signal(SIGXCPU, finish);
    return 0;
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t count)
{
    Error error;
    fuzz_run(target, bytes, count, &error);
    return 0;
}

size_t LLVMFuzzerCustomMutator(uint8_t *bytes, size_t count, size_t most, unsigned seed)
{
    Random random = random_stream(seed, 0);
    uint32_t choice = random_below(&random, 8);
    if (choice < 3)
        return LLVMFuzzerMutate(bytes, count, most);
    Text input = {0};
    text_add_bytes(&input, bytes, count);
    if (choice == 3 || !mutate_structure(&input, &random))
        mutate_bytes(&input, &random);
    if (input.length <= most)
        memcpy(bytes, input.data, count = input.length);
    text_free(&input);
    return count;
}

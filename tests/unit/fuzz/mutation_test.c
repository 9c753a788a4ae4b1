/* The fuzz targets on damaged copies of their seeds. A target aborts on a broken promise, and the
 * sanitised build on a bad access. */
#include <criterion/criterion.h>
#include <string.h>

#include "base/memory.h"
#include "formats/gltf/draco.h"
#include "tests/fuzz/fuzz.h"

static const FuzzTarget *const small_targets[] = {&fuzz_pose, &fuzz_rig, &fuzz_config,
                                                  &fuzz_protocol};

/* On an exact copy, so that reading past the end is seen. */
static bool accepts(const FuzzTarget *target, const char *bytes, size_t count, Error *error)
{
    char *copy = memory_copy(bytes, count, 1);
    bool accepted = fuzz_run(target, copy, count, error);
    free(copy);
    return accepted;
}

static bool accepts_mutant(const FuzzTarget *target, const Text *seed, uint64_t number,
                           Error *error)
{
    Random random = random_stream(1, number);
    Text input = {0};
    text_add_bytes(&input, seed->data, seed->length);
    for (uint32_t left = 1 + random_below(&random, 3); left > 0; left--)
        if (random_below(&random, 3) == 0 || !mutate_structure(&input, &random))
            mutate_bytes(&input, &random);
    bool accepted = accepts(target, input.data, input.length, error);
    text_free(&input);
    return accepted;
}

/* Mutants must both get past the reader and be stopped by it, or the test shows little. */
static void try_mutants(const FuzzTarget *target, const SeedList *seeds, size_t count)
{
    size_t accepted = 0;
    Error error;
    for (size_t i = 0; i < count; i++)
        accepted += accepts_mutant(target, &seeds->items[i % seeds->count], i, &error);
    cr_expect(accepted > count / 25 && accepted < count - count / 4, "%s: %zu of %zu accepted",
              target->name, accepted, count);
}

static void try_hand_mutants(HandSeed kind, size_t count)
{
    Text seed = hand_seed(kind);
    try_mutants(&fuzz_gltf, &(SeedList){&seed, 1}, count);
    text_free(&seed);
}

static void expect_sound_seeds(const FuzzTarget *target)
{
    SeedList seeds = {0};
    target->add_seeds(&seeds);
    for (size_t i = 0; i < seeds.count; i++) {
        Error error;
        cr_expect(accepts(target, seeds.items[i].data, seeds.items[i].length, &error),
                  "%s seed %zu: %s", target->name, i, error.message);
    }
    seeds_free(&seeds);
}

Test(mutation, the_seeds_are_accepted)
{
    expect_sound_seeds(&fuzz_gltf);
    expect_sound_seeds(&fuzz_fbx);
    for (size_t i = 0; i < COUNT_OF(small_targets); i++)
        expect_sound_seeds(small_targets[i]);
}

Test(mutation, every_seed_model_has_a_hand)
{
    for (int kind = 0; kind < HAND_SEED_COUNT; kind++) {
        Error error = {0};
        Text seed = hand_seed((HandSeed)kind);
        Body *body = body_load_bytes("seed", seed.data, seed.length, NULL, &error);
        Character *character = body ? character_of_body(body, NULL, &error) : NULL;
        cr_assert(character, "%s", error.message);
        cr_expect(character->hands.count == 1 && character->hands.items->finger_count == 3);
        cr_expect_null(character_cannot_tell(character));
        character_free(character);
        text_free(&seed);
    }
}

Test(mutation, every_prefix_of_a_glb_is_refused)
{
    Text glb = hand_seed(HAND_PLAIN);
    for (uint32_t length = 0, whole = glb.length; length < whole; length++) {
        Error error;
        memcpy(glb.data + 8, &whole, sizeof whole);
        cr_assert_not(accepts(&fuzz_gltf, glb.data, length, &error));
        cr_assert(length < 4 || strstr(error.message, "cut short"), "%s", error.message);
        /* And with a header that agrees. */
        memcpy(glb.data + 8, &length, sizeof length);
        cr_assert_not(accepts(&fuzz_gltf, glb.data, length, &error));
    }
    text_free(&glb);
}

/* Each seed ends where its last section does. */
Test(mutation, every_prefix_of_an_fbx_is_refused)
{
    SeedList seeds = {0};
    fbx_seeds_add(&seeds);
    FOR_EACH (const Text, seed, seeds.items, seeds.count) {
        for (size_t length = 0; length < seed->length; length++) {
            Error error;
            cr_assert_not(accepts(&fuzz_fbx, seed->data, length, &error), "%zu bytes", length);
            cr_assert(length < 18 || strstr(error.message, "cut short"), "%s", error.message);
        }
    }
    seeds_free(&seeds);
}

Test(mutation, of_an_fbx)
{
    SeedList seeds = {0};
    fbx_seeds_add(&seeds);
    try_mutants(&fuzz_fbx, &seeds, 6000);
    seeds_free(&seeds);
}

Test(mutation, of_a_plain_glb)
{
    try_hand_mutants(HAND_PLAIN, 10000);
}

Test(mutation, of_the_other_encodings)
{
    try_hand_mutants(HAND_ORNATE, 2000);
    try_hand_mutants(HAND_MESHOPT, 1000);
    try_hand_mutants(HAND_EMBEDDED, 300);
}

Test(mutation, of_poses_rigs_configs_and_lines)
{
    for (size_t i = 0; i < COUNT_OF(small_targets); i++) {
        SeedList seeds = {0};
        small_targets[i]->add_seeds(&seeds);
        try_mutants(small_targets[i], &seeds, 1000);
        seeds_free(&seeds);
    }
}

/* Each byte of the stream in turn. Some of these abort Debian's build of the library. */
Test(mutation, of_a_draco_stream)
{
    if (!draco_is_available())
        cr_skip_test("built without Draco");
    Text glb = hand_seed(HAND_DRACO);
    char *stream = memmem(glb.data, glb.length, "DRACO", 5);
    cr_assert(stream);
    size_t damaged = 0;
    for (char *byte = stream; byte < glb.data + glb.length; byte++) {
        Error error;
        *byte = (char)~*byte;
        damaged += !accepts(&fuzz_gltf, glb.data, glb.length, &error) &&
                   strstr(error.message, "KHR_draco_mesh_compression: the data is damaged");
        *byte = (char)~*byte;
    }
    cr_expect_gt(damaged, 20);
    text_free(&glb);
}

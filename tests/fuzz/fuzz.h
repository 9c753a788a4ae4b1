/* Fuzz targets: each gives untrusted bytes to one reader, and uses what it accepts as the program
 * would. libFuzzer drives them (scripts/fuzz.sh), and so do the seeded tests of unit_tests. */
#pragma once

#include "base/json.h"
#include "base/random.h"
#include "skin/character/character.h"
#include "skin/pose/posed.h"

typedef struct SeedList {
    Text *items;
    size_t count;
} SeedList;

typedef struct FuzzTarget {
    const char *name;
    /* False, with the message, where the program would exit with 2. */
    bool (*run)(const void *bytes, size_t count, Error *error);
    /* Inputs that it accepts. */
    void (*add_seeds)(SeedList *seeds);
} FuzzTarget;

extern const FuzzTarget fuzz_gltf, fuzz_fbx, fuzz_pose, fuzz_rig, fuzz_config, fuzz_protocol;

/* NULL if there is none of that name. */
const FuzzTarget *fuzz_target_named(const char *name);
/* Runs it, and aborts on a refusal without a message. */
bool fuzz_run(const FuzzTarget *target, const void *bytes, size_t count, Error *error);

/* Aborts, which a fuzzer counts as a find, unless the claim holds. */
void fuzz_require(bool holds, const char *claim);
/* The path of a temporary file that holds the bytes until the next call. */
const char *fuzz_file(const void *bytes, size_t count);
/* Poses the character, judges it and words the result. */
void fuzz_judge(const Character *character, const Transform *local);
/* The same in a skinned pose, or with NULL lint. */
void fuzz_inspect(const Character *character, const Posed *posed);

/* Seeds are written with ' for ". */
void seeds_add_text(SeedList *seeds, const char *text);
cJSON *seed_json(const char *text);
void seeds_free(SeedList *seeds);

typedef enum HandSeed {
    HAND_PLAIN,
    HAND_ORNATE, /* a VRM map, a matrix, a strip, a sparse morph target, two sets of weights */
    HAND_EMBEDDED,
    HAND_MESHOPT,
    HAND_DRACO, /* these two are plain in a build without Draco */
    HAND_DRACO_SEQUENTIAL,
    HAND_SEED_COUNT
} HandSeed;

/* A model of a few kilobytes: a left hand with three fingers and a clip. */
Text hand_seed(HandSeed kind);
/* One small FBX scene as text, as binary 7.4, and as binary 7.5 with deflated arrays. */
void fbx_seeds_add(SeedList *seeds);

/* Changes, adds or removes one value in the JSON of a GLB, a JSON file or a file of JSON lines,
 * and keeps the rest well-formed. False, with no change, if it finds no JSON. */
bool mutate_structure(Text *input, Random *random);
/* Changes a few bytes, most often in a GLB's binary chunk. */
void mutate_bytes(Text *input, Random *random);

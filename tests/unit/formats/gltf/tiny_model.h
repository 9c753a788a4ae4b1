/* A square on two joints, with a morph target and a clip, for tests to vary and damage. */
#pragma once

#include <criterion/criterion.h>

#include "skin/body/body.h"

typedef struct TinyData {
    float positions[4][3];
    uint16_t joints[4][4];
    float weights[4][4];
    uint16_t indices[6];
    float inverse_binds[2][16];
    float times[2];
    float rotations[2][4];
    uint32_t morph_index;
    float morph_offset[3];
} TinyData;

/* Pairs of a piece of the JSON and what replaces it, with ' for ". */
#define EDITS(...) ((const char *const[]){__VA_ARGS__, NULL})

TinyData tiny_data(void);
/* `data` and `edits` may be NULL. */
Text tiny_json(const char *const *edits);
Text tiny_glb(const TinyData *data, const char *const *edits);
/* Fails the test unless it loads. */
Body *tiny_body(const TinyData *data, const char *const *edits, const BodyOptions *options);
/* Fails the test unless loading, clip included, is refused in these words. */
void expect_refusal(const TinyData *data, const char *const *edits, const char *words);
void expect_words(const Error *error, const char *words);

#define expect_at(actual, x_, y_, z_)                                                              \
    cr_expect(vec3_distance(actual, vec3(x_, y_, z_)) < 1e-4, "it is at %g, %g, %g", (actual).x,   \
              (actual).y, (actual).z)

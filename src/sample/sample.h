/* The built-in sample body: two forearms with hands in a T pose, sound or with a planted fault.
 * It is generated, in time linear in its vertices, and one definition always gives one body. */
#pragma once

#include <stdint.h>

#include "base/affine.h"
#include "base/text.h"

typedef enum SampleVariant {
    SAMPLE_SOUND,
    SAMPLE_CROSS_HAND,
    SAMPLE_WRONG_FINGER,
    SAMPLE_MISBOUND_PATCH,
    SAMPLE_DEAD_HAND,
    SAMPLE_OPEN_SEAM,
    SAMPLE_BAD_SUMS,
    SAMPLE_SLIVERS,
    SAMPLE_FUSED,
    SAMPLE_FUSED_SOUND,
    SAMPLE_VARIANT_COUNT,
} SampleVariant;

typedef struct SampleVariantInfo {
    const char *name;
    const char *description; /* one line */
    bool faulty;
} SampleVariantInfo;

extern const SampleVariantInfo sample_variants[SAMPLE_VARIANT_COUNT];

/* Whether a body's name is `sample` or starts with `sample:`, and so is no path. */
bool sample_is_name(const char *name);
/* Reads `sample`, `sample:VARIANT` or a bare VARIANT. A mistyped one gets a suggestion. */
bool sample_find_variant(const char *name, SampleVariant *variant, Error *error);
/* Appends the GLB of the body with such a name to `glb`. */
bool sample_glb(const char *name, Text *glb, Error *error);

enum { SAMPLE_MIN_VERTICES = 400, SAMPLE_MAX_VERTICES = 4000000 };

/* {0} defines the default body. */
typedef struct SampleDef {
    SampleVariant variant;
    size_t vertices; /* the nearest density on offer is taken; 0 for the variant's default */
    double scale;    /* positive; 0 for life size in metres */
} SampleDef;

/* The body before it is packed, for callers that draw it or change it first. */

enum { SAMPLE_MAX_JOINTS = 48, SAMPLE_INFLUENCES = 4 };

typedef struct SampleJoint {
    char name[24];
    int parent;    /* an earlier joint, or -1 */
    Vec3 position; /* at rest, in the scene, like `rotation` */
    Quat rotation;
    Quat grab; /* the turns from rest, in the joint's own axes, at the height of each clip */
    Quat wave;
} SampleJoint;

/* The left arm's vertices come first, and the right arm's mirror them in the same order. */
typedef struct SampleBody {
    SampleJoint joints[SAMPLE_MAX_JOINTS];
    int joint_count;
    size_t vertex_count, triangle_count;
    float (*positions)[3];
    float (*normals)[3];
    uint8_t (*bones)[SAMPLE_INFLUENCES];
    float (*weights)[SAMPLE_INFLUENCES];
    uint32_t (*triangles)[3];
} SampleBody;

/* Fails on a definition that is out of range. */
bool sample_body_make(const SampleDef *def, SampleBody *body, Error *error);
bool sample_body_glb(const SampleBody *body, Text *glb, Error *error);
void sample_body_free(SampleBody *body);

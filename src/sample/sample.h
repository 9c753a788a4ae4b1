/* The built-in sample body: two forearms with hands, or a whole figure, in a T pose, sound or with
 * a planted fault. It is generated, in time linear in its vertices, and one definition always gives
 * one body. */
#pragma once

#include <stdint.h>

#include "base/affine.h"
#include "base/text.h"
#include "formats/model/write.h"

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
    SAMPLE_FIGURE, /* this and all after it are whole figures */
    SAMPLE_FINGER_ON_WRIST,
    SAMPLE_STIFF_FINGER,
    SAMPLE_PALM_ON_THUMB,
    SAMPLE_FLANK_ON_FOREARM,
    SAMPLE_THIGH_ON_HAND,
    SAMPLE_ELBOW_ON_OTHER_ARM,
    SAMPLE_SHOULDER_SEAM,
    SAMPLE_SLEEVE_ON_UPPER_ARM,
    SAMPLE_GLOVE_NO_DISTAL,
    SAMPLE_RIGID_TIP_WRONG,
    SAMPLE_DEAD_LOD0,
    SAMPLE_QUANTISED_SEAM,
    SAMPLE_FOREARM_BAD_BIND,
    SAMPLE_FINGER_PIVOTS_OUTSIDE,
    SAMPLE_ORPHANED_FINGER,
    SAMPLE_ORPHANED_HAND,
    SAMPLE_SIDES_SWAPPED,
    SAMPLE_PAW,
    SAMPLE_SWORD,
    SAMPLE_SOUND_GLOVE,
    SAMPLE_SOUND_LODS,
    SAMPLE_OTHER_SCENE,
    SAMPLE_FAINT_WEIGHTS,
    SAMPLE_CURLED_REST,
    SAMPLE_NAMELESS,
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
#define SAMPLE_MIN_SCALE 1e-6
#define SAMPLE_MAX_SCALE 1e6

/* {0} defines the default body. */
typedef struct SampleDef {
    SampleVariant variant;
    size_t vertices; /* the nearest density on offer is taken; 0 for the variant's default */
    double scale;    /* positive; 0 for life size in metres */
} SampleDef;

/* The body before it is packed, for callers that draw it or change it first. */

enum { SAMPLE_MAX_JOINTS = 64, SAMPLE_MAX_MESHES = 3, SAMPLE_INFLUENCES = 4 };

typedef struct SampleJoint {
    char name[24];
    int parent;    /* an earlier joint, or -1 */
    Vec3 position; /* at rest, in the scene, like `rotation` */
    Quat rotation;
    Quat grab; /* the turns from rest, in the joint's own axes, at the height of each clip */
    Quat wave;
    bool rests_grabbing;   /* the default pose has the turn `grab`, and the bind does not */
    double bind_error_deg; /* the bind is turned about the joint's X, and the joint is not */
} SampleJoint;

/* The left side's vertices come first, and the right side's mirror them in the same order,
 * unless a variant adds a mesh or cuts one out. */
typedef struct SampleBody {
    SampleJoint joints[SAMPLE_MAX_JOINTS];
    int joint_count;
    size_t vertex_count, triangle_count;
    float (*positions)[3];
    float (*normals)[3];
    uint8_t (*bones)[SAMPLE_INFLUENCES];
    float (*weights)[SAMPLE_INFLUENCES];
    uint32_t (*triangles)[3];
    NewMesh meshes[SAMPLE_MAX_MESHES];
    size_t mesh_count; /* 0 for the forearms, which are one mesh */
} SampleBody;

/* Fails on a definition that is out of range. */
bool sample_body_make(const SampleDef *def, SampleBody *body, Error *error);
bool sample_body_glb(const SampleBody *body, Text *glb, Error *error);
void sample_body_free(SampleBody *body);

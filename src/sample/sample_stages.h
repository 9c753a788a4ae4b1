/* The stages that make the sample body: skeleton, cage, surface, weights and faults.
 *
 * All of them shape the left side in hand space: centimetres from the wrist, with X toward the
 * fingertips, Y out of the back of the hand and Z toward the thumb. */
#pragma once

#include "sample/sample.h"

enum { SAMPLE_THUMB, SAMPLE_INDEX, SAMPLE_MIDDLE, SAMPLE_RING, SAMPLE_PINKY, SAMPLE_DIGITS };
enum { SAMPLE_PHALANGES = 3 };
/* The wrist's place in the scene, and the X of the arm's other joints in hand space. */
enum {
    SAMPLE_WRIST_X_CM = 71,
    SAMPLE_WRIST_Y_CM = 142,
    SAMPLE_ELBOW_CM = -26,
    SAMPLE_SHOULDER_CM = -54
};

static inline bool sample_is_fused(SampleVariant variant)
{
    return variant == SAMPLE_FUSED || variant == SAMPLE_FUSED_SOUND;
}

typedef struct SampleDigit {
    Affine frames[SAMPLE_PHALANGES + 1];   /* each joint and the tip: Y along, Z toward the pad */
    double along_cm[SAMPLE_PHALANGES + 1]; /* from the first joint */
    int first_joint;
} SampleDigit;

/* A fused hand has the thumb and one finger, named index, that runs down its middle. A paw has
 * every finger's bones, and no fingers. */
typedef struct SampleRig {
    bool fused, paw, figure;
    SampleDigit digits[SAMPLE_DIGITS];
    int digit_count;
    int forearm, wrist; /* the left arm's joints */
    int first_left;     /* the joints before it are on the midline */
    int arm_joints;     /* a left joint's number plus this is its right twin's */
} SampleRig;

/* Fills the rig, and the body's joints. */
void sample_rig_make(SampleVariant variant, double scale, SampleRig *rig, SampleBody *body);
int sample_add_joint(SampleBody *body, const char *name, int parent, Vec3 position, Quat rotation);
/* From hand space to the scene. */
Vec3 sample_to_scene(Vec3 point_cm, double scale);
/* How far along a digit a point lies. */
double sample_along_cm(const SampleDigit *digit, Vec3 point_cm);

/* What the surface carries. Every field is blended alike, so shares vary as smoothly as shape. */
typedef struct SamplePoint {
    Vec3 position_cm;
    double share[SAMPLE_DIGITS]; /* how much the point belongs to each digit; sums to 1 */
    double across;               /* 0 at the thumb's side of the palm, 4 at the other */
    double trunk;                /* 1 on a figure's trunk and head, and 0 along its limbs */
} SamplePoint;

static inline bool sample_is_on_midline(const SamplePoint *point)
{
    return fabs(point->position_cm.x + SAMPLE_WRIST_X_CM) < 1e-9;
}

/* From 0 to 1 as a point passes a joint, over `reach_cm` on either side. */
static inline double sample_passed(double past_cm, double reach_cm)
{
    return smoothstep(0.5 + past_cm / (2 * reach_cm));
}

enum { CAGE_MAX_POINTS = 768, CAGE_MAX_QUADS = 768, CAGE_ARM_SIDES = 10, CAGE_ISLANDS = 2 };

typedef struct CageQuad {
    int corners[4]; /* anticlockwise from outside */
    int island;     /* vertices are split where islands meet, as at a texture's seams */
} CageQuad;

/* A closed mesh of quads. */
typedef struct SampleCage {
    SamplePoint points[CAGE_MAX_POINTS];
    CageQuad quads[CAGE_MAX_QUADS];
    int point_count, quad_count;
    int mirrored_count; /* further quads, which close a half figure and only shape its midline */
} SampleCage;

void sample_cage_make(const SampleRig *rig, SampleCage *cage);
void cage_add_quad(SampleCage *cage, int a, int b, int c, int d, int island);
/* Joins the first `sides` sides of two loops of `count` points. */
void cage_bridge(SampleCage *cage, const int *near, const int *far, int count, int sides,
                 int island);

typedef struct SampleSurface {
    SamplePoint *points;
    uint32_t *original; /* for the copy of a split vertex, the first; otherwise the vertex itself */
    uint32_t (*triangles)[3];
    size_t point_count, triangle_count;
} SampleSurface;

/* The smooth surface of a cage, with each quad cut `cuts` times each way. Free its arrays. */
void sample_surface_make(const SampleCage *cage, int cuts, SampleSurface *surface);
/* Makes a mitten look scanned: grooves between its fingers, bumps, and near-duplicate vertices. */
void sample_surface_scan(SampleSurface *surface);

/* Gives a vertex the smooth weights of `point`, as if it lay `slip_cm` farther along its digit. */
void sample_weigh(const SampleRig *rig, const SamplePoint *point, double slip_cm, bool right,
                  SampleBody *body, size_t vertex);

/* Gives a vertex the strongest of `weights`, one for each joint, leaving out any up to `least`. */
void sample_keep_strongest(double *weights, double least, SampleBody *body, size_t vertex);

/* Plants those faults that need to know the surface. */
void sample_plant(SampleVariant variant, const SampleRig *rig, const SampleSurface *surface,
                  SampleBody *body);

/* Runs all the stages. */
void sample_build(SampleVariant variant, double vertices, double scale, SampleBody *body);

/* What a figure adds to them. */

/* Adds the spine, the left leg and the left collarbone, and gives the collarbone. */
int figure_add_joints(double scale, SampleRig *rig, SampleBody *body);
/* Adds the trunk, head and leg to an arm that ends in the loop `shoulder`. */
void figure_add_cage(SampleCage *cage, const int shoulder[CAGE_ARM_SIDES]);
/* Shares the forearm's weight, which is all that is not the hand's, among the bones above it. */
void figure_weigh(const SampleRig *rig, const SamplePoint *point, double *weights);
/* Builds a figure, and makes the variant of it. */
void figure_make(SampleVariant variant, double vertices, double scale, SampleBody *body);

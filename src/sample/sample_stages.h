/* The stages that make the sample body: skeleton, cage, surface, weights and faults.
 *
 * All of them shape one left arm in hand space: centimetres from the wrist, with X toward the
 * fingertips, Y out of the back of the hand and Z toward the thumb. */
#pragma once

#include "sample/sample.h"

enum { SAMPLE_THUMB, SAMPLE_INDEX, SAMPLE_MIDDLE, SAMPLE_RING, SAMPLE_PINKY, SAMPLE_DIGITS };
enum { SAMPLE_PHALANGES = 3 };

typedef struct SampleDigit {
    Affine frames[SAMPLE_PHALANGES + 1];   /* each joint and the tip: Y along, Z toward the pad */
    double along_cm[SAMPLE_PHALANGES + 1]; /* from the first joint */
    int first_joint;
} SampleDigit;

/* A fused hand has the thumb and one finger, named index, that runs down its middle. */
typedef struct SampleRig {
    bool fused;
    SampleDigit digits[SAMPLE_DIGITS];
    int digit_count;
    int forearm, wrist; /* the left arm's joints */
    int arm_joints;     /* a left joint's number plus this is its right twin's */
} SampleRig;

/* Fills the rig, and the body's joints. */
void sample_rig_make(bool fused, double scale, SampleRig *rig, SampleBody *body);
/* From hand space to the scene. */
Vec3 sample_to_scene(Vec3 point_cm, double scale);
/* How far along a digit a point lies. */
double sample_along_cm(const SampleDigit *digit, Vec3 point_cm);

/* What the surface carries. Every field is blended alike, so shares vary as smoothly as shape. */
typedef struct SamplePoint {
    Vec3 position_cm;
    double share[SAMPLE_DIGITS]; /* how much the point belongs to each digit; sums to 1 */
    double across;               /* 0 at the thumb's side of the palm, 4 at the other */
} SamplePoint;

enum { CAGE_MAX_POINTS = 256, CAGE_MAX_QUADS = 256, CAGE_ISLANDS = 2 };

typedef struct CageQuad {
    int corners[4]; /* anticlockwise from outside */
    int island;     /* vertices are split where islands meet, as at a texture's seams */
} CageQuad;

/* A closed mesh of quads. */
typedef struct SampleCage {
    SamplePoint points[CAGE_MAX_POINTS];
    CageQuad quads[CAGE_MAX_QUADS];
    int point_count, quad_count;
} SampleCage;

void sample_cage_make(const SampleRig *rig, SampleCage *cage);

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

/* Plants the variant's fault in a sound body. */
void sample_plant(SampleVariant variant, const SampleRig *rig, const SampleSurface *surface,
                  SampleBody *body);

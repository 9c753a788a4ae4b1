/* An arm as the model has it, and the stages of an import. Places are in the model's world, which
 * is right-handed, in centimetres. Private to src/arm/import and its tests. */
#pragma once

#include "arm/import/import.h"

typedef struct SourceBone {
    int node;        /* NO_NODE when the model lacks the part */
    Affine frame;    /* the node's own; the origin is the joint */
    Vec3 end_cm;     /* the next joint along, or a fingertip */
    Vec3 *points_cm; /* the geometry that it owns */
    size_t point_count;
} SourceBone;

typedef struct SourceArm {
    const Body *body;
    const Hand *hand;
    ArmSide side; /* by its shape */
    bool is_skinned;
    double scale; /* from the body's lengths to ours */
    SourceBone bones[ARM_PART_COUNT];
    int phalanx_count[ARM_FINGER_COUNT];
    Vec3 closing[ARM_FINGER_COUNT]; /* the way that each finger first moves as it curls */
} SourceArm;

static inline bool source_has(const SourceArm *arm, int part)
{
    return arm->bones[part].node != NO_NODE;
}

static inline const char *source_name(const SourceArm *arm, int part)
{
    return arm->body->nodes[arm->bones[part].node].name;
}

static inline Vec3 source_joint_cm(const SourceArm *arm, int part)
{
    return arm->bones[part].frame.origin;
}

/* Finds the bones. Free `arm` even after a failure. */
bool source_find(const Character *character, ImportOptions options, SourceArm *arm, Text *notes,
                 Error *error);
/* Gives each bone its points. */
bool source_gather(const Skeleton *skeleton, SourceArm *arm, Text *notes, Error *error);
void source_free(SourceArm *arm);

/* `donor` gets, for each of the rig's fingers, the model's finger that it came from, or -1. */
ArmRig import_fit(const SourceArm *arm, int donor[ARM_FINGER_COUNT], Text *notes);
/* Shares no geometry code with the fit. */
bool import_verify(const SourceArm *arm, const int donor[ARM_FINGER_COUNT], const ArmRig *rig,
                   double *worst_cm, Error *error);

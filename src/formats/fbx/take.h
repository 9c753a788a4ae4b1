/* A take, which the file calls an animation stack: layers of curves that drive properties. */
#pragma once

#include "formats/fbx/curve.h"
#include "formats/fbx/fbx.h"

/* The values are the file's. */
typedef enum FbxBlend { BLEND_ADD, BLEND_OVERRIDE, BLEND_PASS_THROUGH } FbxBlend;

typedef struct FbxLayer {
    FbxBlend blend;
    bool adds_angles, adds_scales; /* number by number, instead of composing them */
    FbxCurveNode percent;
} FbxLayer;

typedef struct FbxDrive {
    const FbxObject *target; /* a model or a blend shape channel */
    TrackPath path;          /* of a model */
    size_t layer;
    FbxCurveNode node;
} FbxDrive;

typedef struct FbxTake {
    FbxLayer *layers;
    size_t layer_count;
    FbxDrive *drives; /* by target, then by layer */
    size_t drive_count;
    double *frames_s; /* when to sample it, rising; at least one */
    size_t frame_count;
    bool is_stepped;
} FbxTake;

/* Free it even after a failure. */
bool fbx_take_read(const Fbx *fbx, const FbxObject *stack, FbxTake *take, Error *error);
void fbx_take_free(FbxTake *take);
/* The last step of reading. `range_s` is empty if the file gives none. */
bool fbx_take_find_frames(FbxTake *take, const double range_s[2], double frames_per_s,
                          Error *error);

typedef struct FbxDrives {
    const FbxDrive *items;
    size_t count;
} FbxDrives;

/* O(log drives). */
FbxDrives fbx_take_drives(const FbxTake *take, const FbxObject *target);
/* A node's own T, R and S, and a channel's percentage, with the layers blended. */
Transform fbx_take_pose(const FbxTake *take, FbxDrives drives, const FbxPlacement *placement,
                        double time_s);
double fbx_take_percent(const FbxTake *take, FbxDrives drives, double own, double time_s);

/* An arm as a case saw it, kept to be drawn once the case has ended. */
#pragma once

#include "picture/arm_picture.h"
#include "suites/arm/ask.h"

typedef enum SnapshotKind {
    SNAPSHOT_POSE,
    SNAPSHOT_VIEW,
    SNAPSHOT_REACH,
    SNAPSHOT_JACK
} SnapshotKind;

typedef struct Snapshot {
    SnapshotKind kind;
    ArmSide side;
    Posture posture;
    bool has_points, jacking;
    Vec3 points_cm[2];
    ReachRequest target;
    SceneWall wall;
    char caption[160];
} Snapshot;

/* With no caption. */
Snapshot snapshot_of_reach(const ArmFixture *arm, const ReachRequest *request,
                           const Reached *reached);

/* Its scene points into it and into the snapshot. */
typedef struct StagedSnapshot {
    Posture turned;
    ArmRig rig;
    SceneEye eye;
    Scene scene;
} StagedSnapshot;

void snapshot_stage(StagedSnapshot *staged, const ArmFixture *arm, const Snapshot *snapshot);

/* What a skin property can read, and the poses that it can ask for. */
#pragma once

#include "skin/checks/table.h"
#include "suites/skin/suite.h"

/* Scratch for skin_draw_random_poses, filled in on first use. */
typedef struct SkinBatch {
    LaneKernel kernel;
    Lanes *lanes;
    Affine *palettes[LANE_COUNT];
} SkinBatch;

typedef struct PoseSet {
    HandPose *poses;
    const char **names;
    size_t count;
    char *problem; /* why they decide nothing, or NULL */
} PoseSet;

struct SkinFixture {
    char *name;
    Character *character;
    Inspector *inspector;
    const Sweep *sweep;
    Findings *notes; /* if not NULL, gathers what each case finds */

    PoseSet shipped, staged; /* the named poses are those that ship */

    Posed *named;  /* scratch for skin_in_pose_of */
    Posed *random; /* scratch for skin_draw_random_joints */
    SkinBatch *batch;

    struct SkinClips *clips; /* see clips.h */

    SkinInput *inputs;
    size_t input_count;
    char **warnings;
    size_t warning_count;
};

void skin_fixture_add_input(SkinFixture *skin, const char *kind, const char *path, uint64_t hash);
/* Takes the text, which may be NULL. */
void skin_fixture_add_warning(SkinFixture *skin, char *text);

/* The character skinned in that pose; valid until the next call. */
const Posed *skin_in_pose_of(const SkinFixture *skin, const HandPose *pose);
/* The same in this case's pose of the set, which `pose` gets. */
const Posed *skin_draw_pose_of(Trial *trial, const SkinFixture *skin, const PoseSet *set,
                               const HandPose **pose);
/* Every joint anywhere in its range. Only `local` is set. */
Posed *skin_draw_random_joints(Trial *trial, const SkinFixture *skin);
/* One such pose for each trial, skinned in the lane of the same number. */
Lanes *skin_draw_random_poses(Trial *const *trials, int count, const SkinFixture *skin);

/* What a skin property can read, and the poses that it can ask for. */
#pragma once

#include "config/config.h"
#include "harness/property.h"
#include "skin/checks/table.h"

typedef struct SkinInput {
    const char *kind; /* "body", "pose" or "clips" */
    char *path;
    uint64_t hash; /* content_hash of its bytes */
} SkinInput;

/* Scratch for skin_draw_random_poses, filled in on first use. */
typedef struct SkinBatch {
    LaneKernel kernel;
    Lanes *lanes;
    bool only_hands; /* they are laid out for travel, and not for edges */
    Affine *palettes[LANE_COUNT];
} SkinBatch;

typedef struct PoseSet {
    HandPose *poses;
    const char **names;
    size_t count;
    char *problem; /* why they decide nothing, or NULL */
} PoseSet;

typedef struct SkinFixture {
    char *name;
    Character *character;
    Inspector *inspector;
    const Sweep *sweep;
    struct SkinView *at_moment; /* a list of the views that judge one pose or clip, or NULL */
    Findings *notes;            /* if not NULL, gathers what each case finds */
    Symptoms *symptoms;         /* likewise, of each case that fails */
    /* If not NULL, it is shown what each case finds. */
    void (*observe)(void *observer, const Findings *findings, const Inspection *inspection);
    void *observer;

    PoseSet shipped, staged; /* the named poses are those that ship */

    Posed *named;  /* scratch for named poses and clips */
    Posed *random; /* scratch for skin_draw_random_joints */
    SkinBatch *batch;

    struct SkinClips *clips;       /* see clips.c */
    const struct Reacher *reacher; /* the plan's, if an outside solver is to move it; see reach.h */

    SkinInput *inputs; /* the files that were read */
    size_t input_count;
    char **warnings; /* what the user should hear of them */
    size_t warning_count;
} SkinFixture;

/* Reads the body and the poses. NULL on bad input; a body that cannot be judged, such as one with
 * no hands, opens and gives checks that say why. `bytes`, unless NULL, stand for its file. */
SkinFixture *skin_fixture_open(const char *body, const Text *bytes, const BodySettings *settings,
                               Error *error);
void skin_fixture_free(SkinFixture *skin);

/* The lanes take as much memory as the body, so they make way for other large work. */
void skin_fixture_drop_lanes(const SkinFixture *skin);

void skin_fixture_add_input(SkinFixture *skin, const char *kind, const char *path, uint64_t hash);
/* Takes the text, which may be NULL. */
void skin_fixture_add_warning(SkinFixture *skin, char *text);

/* The character skinned in this case's pose of the set, which `pose` gets; until the next call. */
const Posed *skin_draw_pose_of(Trial *trial, const SkinFixture *skin, const PoseSet *set,
                               const HandPose **pose);
/* Every joint, or with `only_hands` every wrist and finger, anywhere in its range. Only `local` is
 * set. */
Posed *skin_draw_random_joints(Trial *trial, const SkinFixture *skin, bool only_hands);
/* One such pose for each trial, skinned in the lane of the same number. */
Lanes *skin_draw_random_poses(Trial *const *trials, int count, const SkinFixture *skin,
                              bool only_hands);

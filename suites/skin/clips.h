/* The clips that a body is swept through. */
#pragma once

#include "skin/pose/motion.h"
#include "suites/skin/fixture.h"

typedef struct SweptClip {
    Motion motion;
    size_t frozen_count; /* finger tracks that never move, tips and the layer's bones aside */
} SweptClip;

typedef struct SkinClips {
    ClipSource *sources; /* the body's own file first */
    size_t source_count;
    SweptClip *items;
    char **labels;
    size_t count;
    HandPose layer;    /* holds no bones when none was asked for */
    char *cannot_tell; /* why the clips decide nothing, or NULL */
    Posed *posed;      /* scratch for skin_clips_pose */
} SkinClips;

/* Sets the fixture's `clips`, and adds the files that it reads to the fixture's inputs. */
bool skin_clips_open(SkinFixture *skin, const BodySettings *settings, Error *error);
void skin_clips_free(SkinClips *clips);

/* The character skinned at that moment, under the layer; valid until the next call. */
const Posed *skin_clips_pose(const SkinFixture *skin, const Motion *motion, double time_s);

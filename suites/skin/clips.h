/* The clips that a body is swept through. */
#pragma once

#include "suites/skin/fixture.h"

typedef struct SkinClips SkinClips;

/* Sets the fixture's `clips`, and adds the files that it reads to the fixture's inputs. */
bool skin_clips_open(SkinFixture *skin, const BodySettings *settings, Error *error);
void skin_clips_free(SkinClips *clips);

/* skin.clips: one case for each clip, judged at its worst moment. */
Check clips_check(const SkinFixture *skin);

/* The clips that a body is swept through. */
#pragma once

#include "suites/skin/fixture.h"

typedef struct SkinClips SkinClips;

/* Sets the fixture's `clips`, and adds the files that it reads to the fixture's inputs. */
bool skin_clips_open(SkinFixture *skin, const BodySettings *settings, Error *error);
void skin_clips_free(SkinClips *clips);
/* A worker that has opened the same clips leaves its scans where the planning process says. */
uint64_t skin_clips_scans_key(const SkinClips *clips);
void skin_clips_share_scans(SkinClips *clips, uint64_t key);

/* This case's clip, and its name. */
Playback skin_draw_clip(Trial *trial, const SkinFixture *skin, const char **name);
/* {0} if there is none such. The name may be NULL. */
Playback skin_clip_named(const SkinFixture *skin, const char *name);
/* Gives the check a case for each clip, or the reason why it has none. */
void fit_to_clips(const SkinFixture *skin, Check *check);

/* skin.clips: one case for each clip, judged at its worst moment. */
Check clips_check(const SkinFixture *skin);

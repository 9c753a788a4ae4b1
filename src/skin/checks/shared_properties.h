/* The properties that hold every check of a pose to a share of its limit. */
#pragma once

#define CLIPS_PROPERTY "skin.clips"
#define STAGED_PROPERTY "skin.staged_poses" /* never gates */

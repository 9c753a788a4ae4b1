/* How a folder of staged poses differs from the shipped one, for `skin sync` and the gate. */
#pragma once

#include "base/error.h"
#include "base/text.h"

typedef enum SyncState {
    SYNC_IDENTICAL, /* byte for byte */
    SYNC_DIFFERENT,
    SYNC_STAGED_ONLY,
    SYNC_SHIPPED_ONLY,
    SYNC_STATE_COUNT,
} SyncState;

typedef struct SyncedPose {
    char *path; /* of the staged file, or else of the shipped one */
    SyncState state;
    char *phrase;    /* follows its name: "differs by up to 20 deg, in index_01_l" */
    double turn_deg; /* the most that a bone of both files differs, or NaN */
} SyncedPose;

/* In the order of their names. Starts as {0}. */
typedef struct PoseSync {
    SyncedPose *poses;
    size_t count;
} PoseSync;

/* Compares the .json files. `shipped` may be NULL, for none. Free it whether or not this succeeds.
 */
bool pose_sync_compare(const char *staged, const char *shipped, PoseSync *sync, Error *error);
size_t pose_sync_count(const PoseSync *sync, SyncState state);
void pose_sync_free(PoseSync *sync);

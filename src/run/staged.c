#include "run/staged.h"

#include <math.h>

#include "base/memory.h"
#include "formats/pose_sync.h"
#include "os/file.h"

/* Takes `difference`. Bodies mostly share their folders. */
static void add_once(Run *run, const char *path, char *difference, double turn_deg)
{
    FOR_EACH (const StagedPose, known, run->staged, run->staged_count) {
        if (run_same_path(run, known->path, run, path) &&
            text_equal(known->difference, difference)) {
            free(difference);
            return;
        }
    }
    *APPEND(run->staged, run->staged_count) = (StagedPose){text_copy(path), difference, turn_deg};
}

void staged_record(const Config *config, const char *body, Run *run)
{
    BodySettings settings;
    config_body_settings(config, body, &settings);
    if (!settings.staged_poses)
        return;
    PoseSync sync = {0};
    Error error;
    if (!pose_sync_compare(settings.staged_poses, settings.poses, &sync, &error))
        add_once(run, settings.staged_poses, text_format("cannot be compared: %s", error.message),
                 NAN);
    FOR_EACH (const SyncedPose, pose, sync.poses, sync.count)
        if (pose->state != SYNC_IDENTICAL)
            add_once(run, pose->path, text_copy(pose->phrase), pose->turn_deg);
    pose_sync_free(&sync);
}

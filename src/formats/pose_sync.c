#include "formats/pose_sync.h"

#include <math.h>
#include <string.h>

#include "base/memory.h"
#include "formats/pose_file.h"
#include "os/file.h"

enum { MAX_POSE_BYTES = 64 << 20, BONES_NAMED = 3 };
/* Below this, an exporter has only rounded its numbers in another way. */
static const double SAME_TURN_DEG = 0.001;

static const char *const state_words[] = {"is identical", "differs", "is staged but not shipped",
                                          "is shipped but not staged"};

typedef struct BoneTurn {
    const char *name;
    double turn_deg; /* -1 for a bone that only one file has */
} BoneTurn;

static int furthest_first(const void *a, const void *b)
{
    const BoneTurn *first = a, *second = b;
    int order = (first->turn_deg < second->turn_deg) - (first->turn_deg > second->turn_deg);
    return order ? order : strcmp(first->name, second->name);
}

/* A new array of the bones that differ, the furthest first. */
static BoneTurn *list_turns(const PoseFile *a, const PoseFile *b, size_t *count)
{
    BoneTurn *turns = NULL;
    for (size_t i = 0, j = 0; i < a->bone_count || j < b->bone_count;) {
        int order = i == a->bone_count   ? 1
                    : j == b->bone_count ? -1
                                         : strcmp(a->bones[i].name, b->bones[j].name);
        BoneTurn turn = {order > 0 ? b->bones[j].name : a->bones[i].name, -1};
        if (order == 0)
            turn.turn_deg = degrees(quat_distance_rad(a->bones[i].rotation, b->bones[j].rotation));
        if (order != 0 || turn.turn_deg > SAME_TURN_DEG)
            *APPEND(turns, *count) = turn;
        i += order <= 0;
        j += order >= 0;
    }
    if (turns)
        qsort(turns, *count, sizeof *turns, furthest_first);
    return turns;
}

/* Gives how far, or NaN. A file that is no pose still differs, but no more can be said of it. */
static double describe_bones(const char *staged, const char *shipped, Text *phrase)
{
    PoseFile a = {0}, b = {0};
    Error no_pose;
    size_t count = 0;
    bool are_poses = pose_file_read(staged, &a, &no_pose) && pose_file_read(shipped, &b, &no_pose);
    BoneTurn *turns = are_poses ? list_turns(&a, &b, &count) : NULL;
    double turn_deg = turns && turns->turn_deg > 0 ? turns->turn_deg : NAN;
    if (!isnan(turn_deg))
        text_addf(phrase, " by up to %.3g deg,", turn_deg);
    if (are_poses && !turns)
        text_add(phrase, ", but turns every bone alike");
    for (size_t i = 0; turns && i < count && i < BONES_NAMED; i++)
        text_addf(phrase, "%s%s%s", i ? ", " : " in ", turns[i].name,
                  turns[i].turn_deg < 0 ? " (only in one)" : "");
    if (count > BONES_NAMED)
        text_addf(phrase, " and %zu more", count - BONES_NAMED);
    free(turns);
    pose_file_free(&a);
    pose_file_free(&b);
    return turn_deg;
}

static bool compare_files(const char *a, const char *b, SyncState *state, Error *error)
{
    Text first = {0}, second = {0};
    bool ok =
        file_read(a, MAX_POSE_BYTES, &first, error) && file_read(b, MAX_POSE_BYTES, &second, error);
    bool same = first.length == second.length &&
                memcmp(text_string(&first), text_string(&second), first.length) == 0;
    *state = same ? SYNC_IDENTICAL : SYNC_DIFFERENT;
    text_free(&first);
    text_free(&second);
    return ok;
}

/* Either path may be NULL. */
static bool add_pose(const char *staged, const char *shipped, PoseSync *sync, Error *error)
{
    SyncState state = staged ? SYNC_STAGED_ONLY : SYNC_SHIPPED_ONLY;
    if (staged && shipped && !compare_files(staged, shipped, &state, error))
        return false;
    Text phrase = {0};
    text_add(&phrase, state_words[state]);
    double turn_deg = state == SYNC_DIFFERENT ? describe_bones(staged, shipped, &phrase) : NAN;
    *APPEND(sync->poses, sync->count) =
        (SyncedPose){text_copy(staged ? staged : shipped), state, text_take(&phrase), turn_deg};
    return true;
}

bool pose_sync_compare(const char *staged, const char *shipped, PoseSync *sync, Error *error)
{
    static const char *const suffixes[] = {".json", NULL};
    PathList a = {0}, b = {0};
    bool ok = folder_list(staged, suffixes, &a, error) &&
              (!shipped || folder_list(shipped, suffixes, &b, error));
    for (size_t i = 0, j = 0; ok && (i < a.count || j < b.count);) {
        int order = i == a.count   ? 1
                    : j == b.count ? -1
                                   : strcmp(path_name(a.paths[i]), path_name(b.paths[j]));
        ok = add_pose(order <= 0 ? a.paths[i] : NULL, order >= 0 ? b.paths[j] : NULL, sync, error);
        i += order <= 0;
        j += order >= 0;
    }
    path_list_free(&a);
    path_list_free(&b);
    return ok;
}

size_t pose_sync_count(const PoseSync *sync, SyncState state)
{
    size_t count = 0;
    FOR_EACH (const SyncedPose, pose, sync->poses, sync->count)
        count += pose->state == state;
    return count;
}

void pose_sync_free(PoseSync *sync)
{
    FOR_EACH (SyncedPose, pose, sync->poses, sync->count) {
        free(pose->path);
        free(pose->phrase);
    }
    free(sync->poses);
    *sync = (PoseSync){0};
}

#include "skin/pose/rest_deviation.h"

#include <string.h>

#include "base/memory.h"

/* Whether two names differ only in the marks that engines drop or replace. */
static bool spelt_alike(const char *a, const char *b)
{
    static const char marks[] = "[].:/_ ";
    for (;; a++, b++) {
        a += strspn(a, marks);
        b += strspn(b, marks);
        if (*a != *b || !*a)
            return *a == *b;
    }
}

static const NamedRotation *find_bone(const PoseFile *file, const char *name)
{
    const NamedRotation *alike = NULL;
    for (size_t i = 0; i < file->bone_count; i++) {
        if (text_equal(file->bones[i].name, name))
            return &file->bones[i];
        if (!alike && spelt_alike(file->bones[i].name, name))
            alike = &file->bones[i];
    }
    return alike;
}

/* For each bone of `canonical` its angle, or -1 where the other lacks it. */
static void measure(const PoseFile *canonical, const Rests *other, double *angles_rad)
{
    for (size_t i = 0; i < canonical->bone_count; i++) {
        const NamedRotation *own = &canonical->bones[i];
        const NamedRotation *bone = other->character ? NULL : find_bone(&other->file, own->name);
        angles_rad[i] = bone ? quat_distance_rad(own->rotation, bone->rotation) : -1;
    }
    if (!other->character)
        return;
    const Skeleton *skeleton = &other->character->skeleton;
    const NamedRotation **matches = pose_file_match(canonical, other->character->body);
    for (size_t node = 0; node < skeleton->count; node++) {
        if (!matches[node])
            continue;
        double *angle_rad = &angles_rad[matches[node] - canonical->bones];
        *angle_rad = worse(
            *angle_rad, quat_distance_rad(matches[node]->rotation, skeleton->rest[node].rotation));
    }
    free(matches);
}

static int largest_first(const void *a, const void *b)
{
    const BoneDeviation *first = a, *second = b;
    int order = (first->angle_deg < second->angle_deg) - (first->angle_deg > second->angle_deg);
    return order ? order : strcmp(first->name, second->name);
}

RestDeviation rest_deviation(const Rests *canonical, const Rests *other)
{
    const PoseFile *file = &canonical->file;
    double *angles_rad = NEW(double, file->bone_count);
    measure(file, other, angles_rad);
    RestDeviation deviation = {NEW(BoneDeviation, file->bone_count)};
    for (size_t i = 0; i < file->bone_count; i++)
        if (!(angles_rad[i] < 0))
            deviation.bones[deviation.bone_count++] =
                (BoneDeviation){file->bones[i].name, degrees(angles_rad[i])};
    deviation.skipped_count = file->bone_count - deviation.bone_count;
    qsort(deviation.bones, deviation.bone_count, sizeof(BoneDeviation), largest_first);
    free(angles_rad);
    return deviation;
}

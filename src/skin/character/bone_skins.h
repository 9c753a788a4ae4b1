/* The skin that each bone carries, to ask where a bone belongs whatever its parent is. Linear in
 * the influences. */
#pragma once

#include "skin/body/body.h"

typedef struct BoneSkins {
    const Body *body;
    /* Node n has items[start[n]] up to items[start[n + 1]]. */
    uint32_t *start;
    struct CarriedVertex {
        uint32_t vertex;
        float weight;
    } * items;
} BoneSkins;

BoneSkins bone_skins_of(const Body *body);
void bone_skins_free(BoneSkins *skins);

static inline bool bone_has_skin(const BoneSkins *skins, int node)
{
    return skins->start[node + 1] > skins->start[node];
}

/* From the point to the bone's skin at rest, or infinite. It samples, in constant time. */
double bone_skin_gap_cm(const BoneSkins *skins, int node, Vec3 point_cm);
/* The bone must have skin. */
Vec3 bone_skin_centre_cm(const BoneSkins *skins, int node);

/* Another bone that has weight in a bone's skin. */
typedef struct BoneBlend {
    int node;
    double weight; /* the sum of the two weights' products */
} BoneBlend;

/* Adds the bones that the node's skin blends with to a list of a few. Linear in that skin. */
enum { MOST_BLENDS = 32 };
void bone_skin_add_blends(const BoneSkins *skins, int node, BoneBlend blends[MOST_BLENDS],
                          int *count);
bool bone_skins_blend(const BoneSkins *skins, int node, int other);

/* The skeleton as lines in the bind pose, and which of them lies nearest to a point. A search takes
 * time about logarithmic in the bones. */
#pragma once

#include "skin/character/character.h"

/* How far out along an arm a bone is. Fingers may stand in for each other, as in a mitten, so what
 * moves a level of one moves that level of all. */
typedef enum Level {
    LEVEL_TRUNK, /* anything that is in no arm */
    LEVEL_COLLARBONE,
    LEVEL_SHOULDER,
    LEVEL_ELBOW,
    LEVEL_WRIST,
    LEVEL_KNUCKLE,
    LEVEL_MIDDLE,
    LEVEL_DISTAL,
} Level;

typedef struct Bone {
    Vec3 from_cm, to_cm;
    int node;
    int joint; /* the character's that turns it, or NO_JOINT */
} Bone;

typedef struct BoneMap {
    const Character *character;
    Level *levels; /* for each joint */
    /* For each node, its skeleton's number from 1. A file's characters may all stand in one place.
     */
    uint32_t *rigs;
    Bone *bones;
    size_t count;
    struct Ball *balls;
} BoneMap;

BoneMap bone_map_of(const Character *character);
void bone_map_free(BoneMap *map);

/* The joint's level if it is on that side, or else LEVEL_TRUNK. It may be NO_JOINT. */
static inline Level joint_level(const BoneMap *map, int joint, HandSide side)
{
    return joint != NO_JOINT && map->character->joints[joint].side == side ? map->levels[joint]
                                                                           : LEVEL_TRUNK;
}

/* Whether turning `above` moves `joint`, which may be NO_JOINT. */
static inline bool joint_is_under(const Character *character, int joint, int above)
{
    while (joint != NO_JOINT && joint != above)
        joint = character->joints[joint].parent;
    return joint == above;
}

/* From the bone's nearest point. */
static inline Vec3 bone_offset_cm(const Bone *bone, Vec3 point_cm)
{
    Vec3 along = vec3_sub(bone->to_cm, bone->from_cm), step = vec3_sub(point_cm, bone->from_cm);
    double square = vec3_dot(along, along);
    return square > 0 ? vec3_add_scaled(step, along, -clamp(vec3_dot(step, along) / square, 0, 1))
                      : step;
}

/* {0} takes every bone. */
typedef struct BoneFilter {
    enum { BONES_ALL, BONES_BUT_PROPS, BONES_UNDER, BONES_BEFORE } kind;
    int joint; /* those that it turns; or those that are not at its level or beyond, on its side */
    uint32_t rig; /* or 0 for any */
} BoneFilter;

static inline BoneFilter bones_under(const BoneMap *map, int joint)
{
    return (BoneFilter){BONES_UNDER, joint, map->rigs[map->character->joints[joint].node]};
}

/* The skeleton that moves the vertex, or 0. */
static inline uint32_t bone_map_rig(const BoneMap *map, uint32_t vertex)
{
    InfluenceList list = body_influences(map->character->body, vertex);
    return list.count ? map->rigs[list.items->node] : 0;
}

/* NULL if the filter leaves none. `cm` gets its distance, or infinity. */
const Bone *bone_map_nearest(const BoneMap *map, Vec3 point_cm, BoneFilter filter, double *cm);

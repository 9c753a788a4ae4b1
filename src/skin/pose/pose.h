/* A named pose fitted to one character: the local rotations of the bones that it holds. */
#pragma once

#include "skin/character/character.h"

typedef struct PosedBone {
    int node;
    Quat rotation; /* local, in the character's skeleton */
} PosedBone;

/* Starts as {0}. */
typedef struct HandPose {
    char *name;
    bool is_built_in; /* so nothing about it is the user's to mend */
    PosedBone *bones;
    size_t bone_count;
    size_t skipped_count; /* bones of its file that the body lacks */
    bool misses_finger;   /* its file names a finger that the body has, yet no bone of it matched */
    size_t direct_count;  /* bones applied as they are, for want of a canonical rest */
} HandPose;

/* flat, relaxed, grip and fist; ends in NULL. */
extern const char *const built_in_pose_names[];

/* Curls every finger toward its palm, within the character's ranges; flat is the rest pose. False
 * when there is no such pose. */
bool hand_pose_built_in(const Character *character, const char *name, HandPose *pose);
/* Overwrites its own bones' rotations and no more, so it can be layered over a clip. */
void hand_pose_apply(const HandPose *pose, Transform *local);
void hand_pose_free(HandPose *pose);

/* Why the pose checks nothing on this character, to follow its name in a sentence; or NULL. */
const char *hand_pose_cannot_tell(const HandPose *pose, const Character *character);

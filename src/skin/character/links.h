/* Bones of an arm that the file does not hang from the bone that they belong to. Such a bone is
 * either driven along with its limb, as in a control rig, or has the wrong parent. */
#pragma once

#include "skin/character/bone_skins.h"
#include "skin/character/hand.h"

typedef struct BoneLink {
    int node, limb; /* the bone, and the parent that it should have */
    bool is_helper; /* it lies along that bone, as a twist bone does, and is no joint of the arm */
    bool has_sound_twin; /* the same joint of another limb hangs as this one should */
    bool is_driven;
} BoneLink;

/* Starts as {0}. */
typedef struct BoneLinks {
    BoneLink *items;
    size_t count;
} BoneLinks;

typedef struct Character Character;

/* links_parents.c: each bone, in an arm or not, that continues another than its parent. */
BoneLinks links_find(const BoneSkins *skins, const Skeleton *skeleton, const HandList *hands);
/* links_limbs.c: hangs each joint of an arm from the bone that it continues, and if there are any
 * finds the hands again. `map` is as for hands_find. Near linear. */
void links_mend_limbs(const BoneSkins *skins, const cJSON *map, Skeleton *skeleton, HandList *hands,
                      BoneLinks *links);
/* links_helpers.c: hangs each helper from the joint whose bone it lies along. */
void links_mend_helpers(const BoneSkins *skins, Character *character, BoneLinks *links);
/* links_driven.c: keeps only the links that nothing drives, and gives those bones back the parents
 * that the file gives them, so that poses show the harm. */
void links_keep_faults(const BoneSkins *skins, Skeleton *skeleton, BoneLinks *links);

/* How many joints lie on the way from one node to the other, up to `most`. `from` may be NO_NODE.
 */
int links_steps_between(const Body *body, int from, int to, int most);

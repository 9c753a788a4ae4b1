/* Which of the links are in arms shows only once they are made and the hands are found again. */
#include "base/memory.h"
#include "skin/character/arm.h"
#include "skin/character/links.h"

/* The joints at which hands and arms bend, as a new array. A forearm's own only twists. */
static bool *mark_joints(const Body *body, const Skeleton *skeleton, HandList *hands)
{
    bool *is_joint = NEW(bool, skeleton->count);
    size_t count;
    Joint *arms = arms_find(body, skeleton, hands, &count);
    FOR_EACH (const Joint, joint, arms, count)
        is_joint[joint->node] = joint->role != ROLE_FOREARM;
    FOR_EACH (const Hand, hand, hands->items, hands->count)
        FOR_EACH (const Joint, joint, hand->joints, hand->joint_count)
            is_joint[joint->node] = joint->role != ROLE_TIP;
    free(arms);
    return is_joint;
}

/* Those joints and whatever lies between them, as a new array. */
static bool *mark_limbs(const Skeleton *skeleton, const bool *is_joint)
{
    bool *is_limb = memory_copy(is_joint, skeleton->count, sizeof(bool));
    bool *is_below = memory_copy(is_joint, skeleton->count, sizeof(bool));
    skeleton_mark_below(skeleton, is_below);
    for (size_t i = skeleton->count; i-- > 0;) {
        int node = skeleton->order[i], parent = skeleton->parent[node];
        if (is_limb[node] && parent != NO_NODE && is_below[parent])
            is_limb[parent] = true;
    }
    free(is_below);
    return is_limb;
}

/* A joint may hang from either half of a bone that is split in two. */
static void keep_links_in_arms(const Body *body, const Skeleton *mended, HandList *hands,
                               BoneLinks *links)
{
    bool *is_joint = mark_joints(body, mended, hands), *is_limb = mark_limbs(mended, is_joint);
    size_t kept = 0;
    FOR_EACH (const BoneLink, link, links->items, links->count) {
        bool is_on_first_half = is_limb[link->limb] && !is_joint[link->limb] &&
                                body->nodes[link->limb].parent == body->nodes[link->node].parent;
        if (is_limb[link->node] && !is_on_first_half)
            links->items[kept++] = *link;
    }
    links->count = kept;
    free(is_joint);
    free(is_limb);
}

/* Drops the links that cannot be made. False, with nothing to free, if the hand map then misfits.
 */
static bool find_hands_with(const Body *body, const cJSON *map, BoneLinks *links,
                            Skeleton *skeleton, HandList *hands)
{
    skeleton_init(skeleton, body);
    size_t kept = 0;
    FOR_EACH (const BoneLink, link, links->items, links->count)
        if (skeleton_hang(skeleton, body, link->node, link->limb))
            links->items[kept++] = *link;
    links->count = kept;
    skeleton_sort(skeleton);
    Error error = {0};
    if (hands_find(body, map, skeleton, hands, &error))
        return true;
    hands_free(hands);
    skeleton_free(skeleton);
    links->count = 0;
    return false;
}

void links_mend_limbs(const BoneSkins *skins, const cJSON *map, Skeleton *skeleton, HandList *hands,
                      BoneLinks *links)
{
    const Body *body = skins->body;
    *links = links_find(skins, skeleton, hands);
    Skeleton mended;
    HandList found;
    if (links->count == 0 || !find_hands_with(body, map, links, &mended, &found))
        return;
    keep_links_in_arms(body, &mended, &found, links);
    hands_free(&found);
    skeleton_free(&mended);
    if (links->count == 0 || !find_hands_with(body, map, links, &mended, &found))
        return;
    hands_free(hands);
    skeleton_free(skeleton);
    *hands = found;
    *skeleton = mended;
}

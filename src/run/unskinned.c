#include "run/unskinned.h"

#include "base/memory.h"
#include "os/glob.h"
#include "skin/character/hand.h"

/* Upper arm, forearm and hand. */
enum { BONES_OF_AN_ARM = 3 };

/* "arm" as a word, so that an armature, an armchair and a firearm are none. */
static bool names_arm_bone(const char *name)
{
    static const char *const patterns[] = {
        "*Arm[!a-z]*",         "*[!a-z]arm[!a-z]*", "*[Ff]orearm[!a-z]*", "*[Uu]pperarm[!a-z]*",
        "*[Ll]owerarm[!a-z]*", "*[Ee]lbow*",        "*[Ss]houlder*",      "*[Cc]lavicle*"};
    char *spaced = text_format(" %s ", name);
    bool found = false;
    for (size_t i = 0; i < COUNT_OF(patterns); i++)
        found = found || glob_matches(patterns[i], spaced);
    free(spaced);
    return found;
}

/* A gun may mark the places of a hand and of its trigger finger, which makes no hand. */
static bool has_hand(const Body *body, const cJSON *hand_map)
{
    Skeleton skeleton;
    HandList hands;
    Error map_does_not_fit;
    skeleton_init(&skeleton, body);
    bool found = false;
    if (hands_find(body, hand_map, &skeleton, &hands, &map_does_not_fit))
        for (size_t i = 0; i < hands.count; i++)
            found |= hands.items[i].finger_count == 0 || hands.items[i].joint_count > 2;
    hands_free(&hands);
    skeleton_free(&skeleton);
    return found;
}

/* Weights show that the nodes were bones, whatever they are called. */
static bool has_arm(const Body *body)
{
    bool any_name = body->model->has_weights, found = false;
    int *chain = NEW(int, body->node_count);
    for (size_t i = 0; i < body->node_count; i++) {
        int index = body->order[i];
        const ModelNode *node = &body->nodes[index];
        bool is_bone = node->mesh == NO_MESH && (any_name || bone_name_read(node->name).is_wrist ||
                                                 names_arm_bone(node->name));
        chain[index] = (node->parent == NO_NODE ? 0 : chain[node->parent]) + is_bone;
        found |= chain[index] >= BONES_OF_AN_ARM;
    }
    free(chain);
    return found;
}

/* Chains of bare nodes fan out from a wrist or a chest under any names, and from no prop. */
static bool has_limbs(const Body *body)
{
    enum { FEWEST_LIMBS = 3 }; /* as a chest has a neck and two arms */
    typedef struct Branch {
        int length, limbs;
        bool has_mesh;
    } Branch;
    Branch *branches = NEW(Branch, body->node_count);
    bool found = false;
    for (size_t i = body->node_count; i-- > 0;) {
        int node = body->order[i], parent = body->nodes[node].parent;
        Branch *branch = &branches[node];
        branch->length++;
        branch->has_mesh |= body->nodes[node].mesh != NO_MESH;
        found |= branch->limbs >= FEWEST_LIMBS;
        if (parent == NO_NODE)
            continue;
        Branch *above = &branches[parent];
        above->length = branch->length > above->length ? branch->length : above->length;
        above->limbs += !branch->has_mesh && branch->length >= BONES_OF_AN_ARM;
        above->has_mesh |= branch->has_mesh;
    }
    free(branches);
    return found;
}

bool body_has_lost_its_skin(const Body *body, const cJSON *hand_map)
{
    return body->model->mesh_count > 0 &&
           (has_arm(body) || has_limbs(body) || has_hand(body, NULL) ||
            (hand_map && has_hand(body, hand_map)));
}

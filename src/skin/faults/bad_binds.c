/* A rest that is merely another pose leaves each joint where its parent's bind puts it. A bind that
 * is turned, moved or scaled does not, and so distorts the skin before anything moves. */
#include "base/memory.h"
#include "skin/faults/check.h"

static const Rule rules[] = {
    {"bad-bind", SEVERITY_ERROR, OF_BONES, "an inverse bind matrix distorts the skin at rest",
     "cm out of place", "bind the mesh again in the skeleton's rest pose, and export again",
     .cause = CAUSE_BINDS, .measures_harm = true},
    {0},
};

/* A joint may slip by this share of its bone, and at size 1 by this much, as when a skeleton was
 * fitted to other proportions after binding, or a stretchy arm was saved in a pose. */
static const double slip_share = 0.3, finger_slip_cm = 1, arm_slip_cm = 3;

/* The character's joints and the bones between them, as a new array. A helper may slide. */
static bool *mark_limbs(const Character *character)
{
    const Skeleton *skeleton = &character->skeleton;
    bool *in_limb = NEW(bool, skeleton->count);
    FOR_EACH (const Joint, joint, character->joints, character->joint_count)
        for (int node = joint->node;
             node != NO_NODE && !in_limb[node] && character_moves_node(character, node);
             node = skeleton->parent[node])
            in_limb[node] = true;
    return in_limb;
}

static bool has_slipped(const Character *character, int node)
{
    const Affine *world = character->body->rest_world;
    int parent = character->skeleton.parent[node];
    return character->bind.slip_cm[node] >
           fmax((character->node_in_hand[parent] ? finger_slip_cm : arm_slip_cm) * character->size,
                slip_share * vec3_distance(world[node].origin, world[parent].origin));
}

static void inspect(const Inspection *inspection, Findings *findings)
{
    const Character *character = inspection->character;
    const Skeleton *skeleton = &character->skeleton;
    bool *in_limb = mark_limbs(character);
    /* All its children slip from a bad bind, and it may slip from its parent too. One finger that
     * slips alone has been slid there on purpose. */
    double *own_cm = NEW(double, skeleton->count);
    int *lead = NEW(int, skeleton->count); /* its children that slip, less those that do not */
    for (size_t i = skeleton->count; i-- > 0;) {
        int node = skeleton->order[i], parent = skeleton->parent[node];
        if (parent == NO_NODE || !in_limb[node] || !in_limb[parent])
            continue;
        bool slips = has_slipped(character, node);
        lead[parent] += slips ? 1 : -1;
        if (!slips)
            continue;
        int blamed = own_cm[node] > 0 && lead[node] > 0 ? node : parent;
        own_cm[blamed] = fmax(own_cm[blamed], character->bind.slip_cm[node]);
    }
    for (size_t node = 0; node < skeleton->count; node++)
        if (own_cm[node] > 0 && lead[node] > 0)
            findings_note(findings, rules, node, own_cm[node]);
    free(lead);
    free(own_cm);
    free(in_limb);
}

const SkinCheck bad_binds_check = {rules, inspect};

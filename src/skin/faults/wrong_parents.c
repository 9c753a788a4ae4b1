/* A bone of an arm that does not hang from the bone that it continues stays behind when that one
 * moves, however well it is painted. links.h finds them. */
#include "base/memory.h"
#include "skin/character/bone_map.h"
#include "skin/faults/check.h"

static const Rule rules[] = {
    {"wrong-parent", SEVERITY_ERROR, OF_BONES, "a bone does not follow its limb",
     "cm from where the skin belongs",
     "give the bone that parent and keep it in place; or, if a constraint drives it, bake that "
     "into the clips",
     .cause = CAUSE_HIERARCHY, .measures_harm = true},
    {0},
};

enum { MOST_NAMED = 4 };

/* By the joints that move the first node and not the second; their harms add as squares. */
static double harm_cm2(const Character *character, int moved, int still, Vec3 at_cm)
{
    double cm2 = 0;
    for (int i = moved == NO_NODE ? NO_JOINT : character->joint_of_node[moved]; i != NO_JOINT;
         i = character->joints[i].parent) {
        const Joint *joint = &character->joints[i];
        double cm = vec3_distance(at_cm, character->body->rest_world[joint->node].origin) *
                    joint_role_chord(joint->role);
        cm2 += skeleton_is_under(&character->skeleton, still, joint->node) ? 0 : cm * cm;
    }
    return cm2;
}

static double harm_cm(const Character *character, const BoneLink *link)
{
    const Body *body = character->body;
    int parent = body->nodes[link->node].parent;
    Vec3 at_cm = body->rest_world[link->node].origin;
    double cm2 = harm_cm2(character, link->limb, parent, at_cm) +
                 harm_cm2(character, parent, link->limb, at_cm);
    /* A trunk has no joints here, and bends about as far as a chosen joint. */
    return cm2 > 0 ? sqrt(cm2)
                   : vec3_distance(at_cm, body->rest_world[link->limb].origin) *
                         joint_role_chord(ROLE_CHOSEN);
}

/* A collarbone may hang from any bone of the trunk that lies this near, at size 1. */
static const double chest_cm = 25;

static bool is_on_chest(const Character *character, const BoneLink *link)
{
    const Affine *world = character->body->rest_world;
    int parent = character->body->nodes[link->node].parent;
    return parent != NO_NODE && !character_moves_node(character, parent) &&
           !character_moves_node(character, link->limb) &&
           vec3_distance(world[link->node].origin, world[parent].origin) <
               chest_cm * character->size;
}

static void inspect(const Inspection *inspection, Findings *findings)
{
    const Character *character = inspection->character;
    const ModelNode *nodes = character->body->nodes;
    const BoneLinks *links = &character->wrong_parents;
    size_t count = 0;
    for (size_t i = 0; i < links->count; i++) {
        const BoneLink *link = &links->items[i];
        int parent = nodes[link->node].parent;
        if (is_on_chest(character, link))
            continue;
        Text *detail =
            &findings_note(findings, rules, (size_t)link->node, harm_cm(character, link))->detail;
        if (count++ < MOST_NAMED)
            text_addf(detail, "%s%s is a child of %s, and should be a child of %s",
                      count > 1 ? "; " : "", nodes[link->node].name,
                      parent == NO_NODE ? "the scene" : nodes[parent].name, nodes[link->limb].name);
    }
    if (count > MOST_NAMED)
        text_addf(&findings_get(findings, rules->code)->detail, "; and %zu more",
                  count - MOST_NAMED);
}

const SkinCheck wrong_parents_check = {rules, inspect};

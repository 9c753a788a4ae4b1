/* A mesh that no bone carries, or whose weights no skin reads, is outside the body, so no pose
 * shows that an arm moves out of it. It is the arm's if it goes round the arm's bones; otherwise it
 * is scenery. Linear in the meshes, of which each is sampled. */
#include "base/memory.h"
#include "skin/character/bone_map.h"
#include "skin/faults/check.h"
#include "skin/faults/rigid_parts.h"

enum { UNBOUND_MESH, UNUSED_WEIGHTS };

static const Rule rules[] = {
    {"unbound-mesh", SEVERITY_ERROR, OF_BONES, "a mesh lies round an arm, and is not bound to it",
     "cm from where the mesh belongs",
     "give the mesh's node the skin, or parent it to the bone that it lies on",
     .cause = CAUSE_HIERARCHY, .measures_harm = true},
    {"unused-weights", SEVERITY_WARNING, OF_BODY, "a mesh has weights, but its node has no skin",
     .fix = "if the mesh should move with the body, give its node the skin",
     .cause = CAUSE_HIERARCHY},
    {0},
};

enum { MOST_SAMPLES = 2000, MOST_NAMED = 3 };
/* At size 1: how far from its bones the skin or clothing of a hand, and of an arm, lies. */
static const double hand_reach_cm = 4, arm_reach_cm = 12;
/* The mean of the directions from the bones to what goes round them is shorter than this. */
static const double most_lean = 0.5;
/* The share of a mesh that must lie there. Weights show that a mesh was meant to bend, so a coat's
 * sleeves are enough, unless a bone carries it on purpose. */
static const double plain_share = 0.75, carried_share = 1.0 / 3, weighted_share = 0.05;

/* What lies near to arm bones that do not move it. */
typedef struct Cover {
    Vec3 lean;
    double area_cm2, whole_cm2, harm_cm;
    double *on_node_cm2; /* NULL if it is not asked */
} Cover;

static void add_sample(const BoneMap *bones, int own_joint, Vec3 at_cm, double area_cm2,
                       Cover *cover)
{
    const Character *character = bones->character;
    double cm;
    const Bone *bone = bone_map_nearest(bones, at_cm, (BoneFilter){0}, &cm);
    cover->whole_cm2 += area_cm2;
    if (!bone || bone->joint == NO_JOINT || joint_is_under(character, own_joint, bone->joint))
        return;
    Level level = bones->levels[bone->joint];
    if (level < LEVEL_SHOULDER ||
        cm > (level >= LEVEL_WRIST ? hand_reach_cm : arm_reach_cm) * character->size)
        return;
    cover->lean = vec3_add_scaled(cover->lean, vec3_unit_or(bone_offset_cm(bone, at_cm), (Vec3){0}),
                                  area_cm2);
    cover->area_cm2 += area_cm2;
    cover->harm_cm =
        fmax(cover->harm_cm, unfollowed_harm_cm(character, own_joint, bone->joint, at_cm));
    if (cover->on_node_cm2)
        cover->on_node_cm2[bone->node] += area_cm2;
}

/* Of the primitives from `first` up to `end`, which are one node's. */
static Cover measure_cover(const BoneMap *bones, const Primitive *first, const Primitive *end,
                           double *on_node_cm2)
{
    const Character *character = bones->character;
    const Mesh *mesh = &character->body->unbound;
    size_t last = end[-1].first_triangle + end[-1].triangle_count;
    size_t step = 1 + (last - first->first_triangle) / MOST_SAMPLES;
    Cover cover = {.on_node_cm2 = on_node_cm2};
    for (size_t i = first->first_triangle; i < last; i += step) {
        Vec3 corners_cm[3], at_cm = {0};
        for (int corner = 0; corner < 3; corner++) {
            corners_cm[corner] =
                affine_point(&character->bind.world[first->node],
                             mesh->positions_cm[mesh->triangles[i].corners[corner]]);
            at_cm = vec3_add_scaled(at_cm, corners_cm[corner], 1.0 / 3);
        }
        double area_cm2 = triangle_area_cm2(corners_cm, &(Triangle){{0, 1, 2}});
        if (isfinite(area_cm2))
            add_sample(bones, character->joint_of_node[first->node], at_cm, area_cm2, &cover);
    }
    return cover;
}

static bool goes_round(const ModelNode *node, const Cover *cover)
{
    double share = node->is_in_skeleton ? carried_share
                   : node->has_weights  ? weighted_share
                                        : plain_share;
    return cover->area_cm2 > share * cover->whole_cm2 &&
           vec3_length(cover->lean) < most_lean * cover->area_cm2;
}

/* Sleeves lie on two arms, and so under no bone but the chest: then the most covered stands in. */
static int covered_bone(const BoneMap *bones, const Primitive *first, const Primitive *end)
{
    const Character *character = bones->character;
    double *area_cm2 = NEW(double, character->body->node_count);
    measure_cover(bones, first, end, area_cm2);
    size_t most = 0;
    for (size_t node = 1; node < character->body->node_count; node++)
        most = area_cm2[node] > area_cm2[most] ? node : most;
    int bone = bone_under_most(character, area_cm2);
    free(area_cm2);
    return bone != NO_NODE && character_moves_node(character, bone) ? bone : (int)most;
}

static void note_unbound(const BoneMap *bones, const Primitive *first, const Primitive *end,
                         double cm, Findings *findings)
{
    const ModelNode *nodes = bones->character->body->nodes, *own = &nodes[first->node];
    Finding *known = findings_get(findings, rules[UNBOUND_MESH].code);
    if (known && known->fault_count >= MOST_NAMED)
        return;
    int bone = covered_bone(bones, first, end);
    Text *text = &findings_note(findings, &rules[UNBOUND_MESH], (size_t)bone, cm)->detail;
    text_addf(text, "%sthe mesh %s lies on %s, but %s", text->length ? "; " : "", own->name,
              nodes[bone].name,
              own->has_weights ? "its node has no skin, so its weights do nothing"
                               : "has no skin and hangs from no bone");
}

static void note_unused(const ModelNode *node, Findings *findings)
{
    Finding *finding = findings_note(findings, &rules[UNUSED_WEIGHTS], 0, 0);
    if (finding->fault_count <= MOST_NAMED)
        text_addf(&finding->detail, "%sthe mesh %s has weights, but its node has no skin",
                  finding->detail.length ? "; " : "", node->name);
}

static void inspect(const Inspection *inspection, Findings *findings)
{
    const Body *body = inspection->character->body;
    const Mesh *mesh = &body->unbound;
    if (mesh->primitive_count == 0)
        return;
    BoneMap bones = bone_map_of(inspection->character);
    const Primitive *last = mesh->primitives + mesh->primitive_count;
    for (const Primitive *first = mesh->primitives, *end = first; first < last; first = end) {
        while (end < last && end->node == first->node)
            end++;
        const ModelNode *node = &body->nodes[first->node];
        Cover cover = measure_cover(&bones, first, end, NULL);
        if (goes_round(node, &cover))
            note_unbound(&bones, first, end, cover.harm_cm, findings);
        else if (node->has_weights && !node->is_in_skeleton)
            note_unused(node, findings);
    }
    bone_map_free(&bones);
}

const SkinCheck unbound_meshes_check = {rules, inspect};

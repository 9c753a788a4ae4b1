/* The joints' transforms, binds and names, and the size that they give the body. */
#include "base/memory.h"
#include "skin/body/skinning.h"
#include "skin/body/spelling.h"
#include "skin/faults/check.h"

enum { MIRRORED_JOINT, SINGULAR_JOINT, NAME_CLASH, IMPLAUSIBLE_SIZE, BIND_DIFFERS };

static const Rule rules[] = {
    {"mirrored-joint", SEVERITY_WARNING, OF_BONES, "a negative scale mirrors the joint",
     .fix = "apply the scale, and export again", .cause = CAUSE_BINDS},
    {"singular-joint", SEVERITY_WARNING, OF_BONES,
     "its scale or inverse bind flattens the skin that follows it",
     .fix = "remove the scale of 0, and bind again", .cause = CAUSE_BINDS},
    {"name-clash", SEVERITY_WARNING, OF_BONES,
     "two joints share a name, in the file or once an engine respells it",
     .fix = "rename them, or poses and clips may drive the wrong one", .cause = CAUSE_HIERARCHY},
    {"implausible-size", SEVERITY_WARNING, OF_BODY, "the body is far from human size",
     "times human size",
     "check the export's scale: glTF is in metres, and FBX in its UnitScaleFactor",
     .cause = CAUSE_MESH},
    {"bind-differs", SEVERITY_NOTE, OF_BONES, "the rest pose is not the bind pose, which is legal",
     "cm apart", "if that is not meant, export in the bind pose", .cause = CAUSE_BINDS},
    {0},
};

/* Sizes from a doll to a giant; a wrong unit is off by 39 or more. */
static const double least_size = 0.2, greatest_size = 5;
/* At size 1. Float inverse binds leave about a hundredth of this. */
static const double bind_tolerance_cm = 0.01;

/* Also for NaN. It compares volume with that of a box of the same sides, so scale plays no part. */
static bool is_singular(const Affine *a)
{
    double box = vec3_length(a->x) * vec3_length(a->y) * vec3_length(a->z);
    return !(fabs(affine_determinant(a)) > 1e-9 * box);
}

/* One transform that all joints share, as quantisation and a moved armature give, is no difference
 * of pose. So each joint is held against the one nearest the root that has skin. */
static size_t reference_binding(const Body *body, const Primitive *primitive, const bool *usable,
                                const size_t *depth)
{
    size_t best = SIZE_MAX;
    for (size_t i = 0; i < primitive->binding_count; i++) {
        size_t binding = primitive->first_binding + i;
        if (usable[binding] && (best == SIZE_MAX || depth[body->bindings[binding].node] <
                                                        depth[body->bindings[best].node]))
            best = binding;
    }
    return best;
}

static size_t *node_depths(const Skeleton *skeleton)
{
    size_t *depth = NEW(size_t, skeleton->count);
    for (size_t i = 0; i < skeleton->count; i++) {
        int node = skeleton->order[i], parent = skeleton->parent[node];
        depth[node] = parent == NO_NODE ? 0 : depth[parent] + 1;
    }
    return depth;
}

/* For each node, how far it carries its skin from where the reference would, as a new array. */
static double *bind_gaps_cm(const Character *character, const Affine *palette, const bool *usable)
{
    const Body *body = character->body;
    size_t *depth = node_depths(&character->skeleton);
    double *gap_cm = NEW(double, body->node_count);
    for (size_t p = 0; p < body->primitive_count; p++) {
        const Primitive *primitive = &body->primitives[p];
        size_t reference = reference_binding(body, primitive, usable, depth);
        for (size_t i = 0; reference != SIZE_MAX && i < primitive->vertex_count; i++) {
            Vec3 bind_cm = body->bind_cm[primitive->first_vertex + i];
            Vec3 expected_cm = affine_point(&palette[reference], bind_cm);
            InfluenceList list = body_influences(body, primitive->first_vertex + i);
            FOR_EACH (const Influence, it, list.items, list.count) {
                Vec3 at_cm = affine_point(&palette[it->binding], bind_cm);
                gap_cm[it->node] = worse(gap_cm[it->node], vec3_distance(at_cm, expected_cm));
            }
        }
    }
    free(depth);
    return gap_cm;
}

static void check_binds(const Character *character, Findings *findings)
{
    const Body *body = character->body;
    Affine *palette = NEW(Affine, body->binding_count);
    bool *usable = NEW(bool, body->binding_count), *singular = NEW(bool, body->node_count);
    skin_palette(body, body->rest_world, palette);
    for (size_t i = 0; i < body->influence_start[body->vertex_count]; i++)
        usable[body->influences[i].binding] = true;
    for (size_t i = 0; i < body->model->binding_count; i++) {
        if (usable[i] && is_singular(&palette[i])) {
            usable[i] = false;
            singular[body->bindings[i].node] = true;
        }
    }
    double *gap_cm = bind_gaps_cm(character, palette, usable);
    for (size_t node = 0; node < body->node_count; node++) {
        if (singular[node])
            findings_note(findings, &rules[SINGULAR_JOINT], node, 0);
        else if (!(gap_cm[node] <= bind_tolerance_cm * character->size))
            findings_note(findings, &rules[BIND_DIFFERS], node, gap_cm[node]);
    }
    free(gap_cm);
    free(singular);
    free(usable);
    free(palette);
}

static void inspect(const Inspection *inspection, Findings *findings)
{
    const Character *character = inspection->character;
    const Body *body = character->body;
    bool *clashes = spelling_clashes(body);
    for (size_t node = 0; node < body->node_count; node++) {
        /* 3ds Max mirrors the nubs that end a biped's chains, which are in no skin. */
        if (body->nodes[node].is_joint && !body->nodes[node].has_guessed_bind &&
            affine_determinant(&body->rest_world[node]) < 0)
            findings_note(findings, &rules[MIRRORED_JOINT], node, 0);
        if (clashes[node])
            findings_note(findings, &rules[NAME_CLASH], node, 0);
    }
    free(clashes);
    check_binds(character, findings);
    if (!(character->size >= least_size && character->size <= greatest_size))
        findings_note(findings, &rules[IMPLAUSIBLE_SIZE], 0, character->size);
}

const SkinCheck joint_transforms_check = {rules, inspect};

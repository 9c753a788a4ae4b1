/* A phalanx is too short for its misplaced skin to do much harm at the next joint, and painted skin
 * may be vague there on purpose. A parent is never vague: a rigid mesh that is all the skin of one
 * phalanx, and hangs from another bone, is a mistake. Near linear in the body. */
#include "base/memory.h"
#include "skin/character/bone_map.h"
#include "skin/faults/check.h"
#include "skin/faults/rigid_parts.h"

static const Rule rules[] = {
    {"misparented-part", SEVERITY_ERROR, OF_VERTICES,
     "a rigid part of a finger hangs from another bone", "cm from where it belongs",
     "parent the mesh to the bone that it lies on", .cause = CAUSE_HIERARCHY,
     .measures_harm = true},
    {0},
};

/* A phalanx whose own skin has under this share of the part's area is bare without it. */
static const double bare_share = 0.5;
/* Of the part's mean radius: how far its centre may lie from a bone that it goes round. */
static const double centred_share = 0.5;
/* Of the hand's length: a part whose mean radius is larger is a prop that the hand holds. */
static const double widest_share = 0.25;

/* One node's vertices and triangles. */
typedef struct Part {
    const Primitive *first;
    size_t vertex_count, triangle_count;
} Part;

/* A tip moves with the phalanx above it. */
static int leading_joint(const Character *character, int node)
{
    int joint = character->joint_of_node[node];
    return joint != NO_JOINT && character->joints[joint].role == ROLE_TIP
               ? character->joints[joint].parent
               : joint;
}

/* For each level of detail, then each joint, the area that follows it most; a new array. */
static double *measure_skin(const Character *character)
{
    const Body *body = character->body;
    double *skin_cm2 = NEW(double, body->lod_count * character->joint_count);
    FOR_EACH (const Triangle, one, body->triangles, body->triangle_count) {
        InfluenceList list = body_influences(body, one->corners[0]);
        int joint =
            list.count ? leading_joint(character, influence_heaviest(list)->node) : NO_JOINT;
        if (joint != NO_JOINT)
            skin_cm2[body_lod_of(body, one->corners[0]) * character->joint_count + (size_t)joint] +=
                triangle_area_cm2(character->bind.vertices_cm, one);
    }
    return skin_cm2;
}

static Vec3 triangle_centre_cm(const Character *character, const Triangle *triangle)
{
    Vec3 centre_cm = {0};
    for (int i = 0; i < 3; i++)
        centre_cm =
            vec3_add_scaled(centre_cm, character->bind.vertices_cm[triangle->corners[i]], 1.0 / 3);
    return centre_cm;
}

/* The joint of the phalanx that the part goes round, or NO_JOINT. */
static int sheathed_phalanx(const BoneMap *bones, Part part, double *area_cm2)
{
    const Character *character = bones->character;
    const Triangle *triangles = character->body->triangles + part.first->first_triangle;
    Vec3 centre_cm = {0};
    *area_cm2 = 0;
    FOR_EACH (const Triangle, one, triangles, part.triangle_count) {
        double cm2 = triangle_area_cm2(character->bind.vertices_cm, one);
        centre_cm = vec3_add_scaled(centre_cm, triangle_centre_cm(character, one), cm2);
        *area_cm2 += cm2;
    }
    if (!(*area_cm2 > 0))
        return NO_JOINT;
    BoneFilter filter = {.rig = bone_map_rig(bones, (uint32_t)part.first->first_vertex)};
    double off_cm, radius_cm = 0, on_cm2 = 0;
    const Bone *bone =
        bone_map_nearest(bones, vec3_scale(centre_cm, 1 / *area_cm2), filter, &off_cm);
    int joint = bone ? leading_joint(character, bone->node) : NO_JOINT;
    if (joint == NO_JOINT || character->joints[joint].role != ROLE_PHALANX)
        return NO_JOINT;
    FOR_EACH (const Triangle, one, triangles, part.triangle_count) {
        double cm2 = triangle_area_cm2(character->bind.vertices_cm, one), cm;
        bone = bone_map_nearest(bones, triangle_centre_cm(character, one), filter, &cm);
        radius_cm += cm * cm2 / *area_cm2;
        on_cm2 += bone && joint_is_under(character, bone->joint, joint) ? cm2 : 0;
    }
    bool is_sheath =
        off_cm < centred_share * radius_cm && radius_cm < widest_share * character->hand_cm;
    return is_sheath && on_cm2 > RIGID_PART_SHARE * *area_cm2 ? joint : NO_JOINT;
}

static void judge_part(const BoneMap *bones, const double *skin_cm2, Part part, Findings *findings)
{
    const Character *character = bones->character;
    double area_cm2;
    int due = sheathed_phalanx(bones, part, &area_cm2);
    int own = leading_joint(character, (int)part.first->node);
    if (due == NO_JOINT || due == own || character->lacks[character->joints[due].digit] ||
        skin_cm2[part.first->lod * character->joint_count + (size_t)due] > bare_share * area_cm2)
        return;
    for (size_t i = 0; i < part.vertex_count; i++) {
        size_t vertex = part.first->first_vertex + i;
        Vec3 at_cm = character->bind.vertices_cm[vertex];
        findings_note(findings, rules, vertex,
                      fmax(unfollowed_harm_cm(character, own, due, at_cm),
                           unfollowed_harm_cm(character, due, own, at_cm)));
    }
}

static void inspect(const Inspection *inspection, Findings *findings)
{
    const Character *character = inspection->character;
    const Body *body = character->body;
    if (character->hands.count == 0 || body->vertex_count == 0 ||
        !body_is_rigid(body, body->vertex_count - 1))
        return;
    BoneMap bones = bone_map_of(character);
    double *skin_cm2 = measure_skin(character);
    const Primitive *next = body->primitives, *end = next + body->primitive_count;
    while (next < end) {
        Part part = {next};
        for (; next < end && next->node == part.first->node; next++) {
            part.vertex_count += next->vertex_count;
            part.triangle_count += next->triangle_count;
        }
        if (part.first->is_rigid)
            judge_part(&bones, skin_cm2, part, findings);
    }
    free(skin_cm2);
    bone_map_free(&bones);
}

const SkinCheck misparented_parts_check = {rules, inspect};

#include "skin/faults/rigid_parts.h"

#include "base/memory.h"
#include "skin/character/bone_map.h"

double unfollowed_harm_cm(const Character *character, int own_joint, int joint, Vec3 at_cm)
{
    double most_cm = 0;
    for (; joint != NO_JOINT && !joint_is_under(character, own_joint, joint);
         joint = character->joints[joint].parent)
        most_cm =
            fmax(most_cm,
                 vec3_distance(at_cm, character->bind.world[character->joints[joint].node].origin) *
                     joint_role_chord(character->joints[joint].role));
    return most_cm;
}

int bone_under_most(const Character *character, double *area_cm2)
{
    const Skeleton *skeleton = &character->skeleton;
    double total_cm2 = 0;
    for (size_t node = 0; node < skeleton->count; node++)
        total_cm2 += area_cm2[node];
    for (size_t i = skeleton->count; i-- > 0;) {
        int node = skeleton->order[i];
        const Joint *joint = character_joint_at(character, node);
        if (area_cm2[node] > RIGID_PART_SHARE * total_cm2 && !(joint && joint->role == ROLE_TIP))
            return node;
        if (skeleton->parent[node] != NO_NODE)
            area_cm2[skeleton->parent[node]] += area_cm2[node];
    }
    return NO_NODE;
}

static int due_bone(const Character *character, size_t mesh_node)
{
    const Body *body = character->body;
    double *area_cm2 = NEW(double, body->node_count);
    FOR_EACH (const Primitive, part, body->primitives, body->primitive_count) {
        size_t count = part->node == mesh_node ? part->triangle_count : 0;
        FOR_EACH (const Triangle, one, body->triangles + part->first_triangle, count) {
            for (int corner = 0; corner < 3; corner++) {
                int home = character->placements[one->corners[corner]].home;
                if (home != NO_NODE)
                    area_cm2[home] += triangle_area_cm2(body->rest_cm, one);
            }
        }
    }
    int due = bone_under_most(character, area_cm2);
    free(area_cm2);
    return due;
}

bool rigid_part_at_fault(const Character *character, uint32_t vertex, RigidPart *part)
{
    const Body *body = character->body;
    if (!body_is_rigid(body, vertex))
        return false;
    size_t node = body_primitive_of(body, vertex)->node;
    *part = (RigidPart){(int)node, body->bone_of[node], due_bone(character, node)};
    part->due = part->due == NO_NODE ? part->parent : part->due;
    return part->due != part->parent || is_misplaced(&character->placements[vertex]);
}

char *rigid_part_message(const Body *body, RigidPart part)
{
    bool spans = part.due == part.parent;
    return text_format("the mesh %s has no skin and hangs from %s, but lies on %s",
                       body->nodes[part.node].name, body->nodes[part.parent].name,
                       spans ? "other bones too" : body->nodes[part.due].name);
}

char *rigid_part_fix(const Body *body, RigidPart part)
{
    const char *name = body->nodes[part.node].name;
    if (part.due == part.parent)
        return text_format("skin %s, or split it into a part for each bone", name);
    return text_format("parent %s to %s, or skin it", name, body->nodes[part.due].name);
}

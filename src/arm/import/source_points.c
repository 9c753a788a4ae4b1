/* The geometry that each bone owns. A skinned vertex goes to its heaviest joint, and a rigid mesh
 * to its node; a node that is no part, such as a twist or end bone, hands it to the part above. */
#include "arm/import/source.h"
#include "base/memory.h"

typedef struct Gathering {
    SourceArm *arm;
    int *part_of; /* by node; ARM_ROOT outside the arm */
    size_t strays[ARM_PART_COUNT];
} Gathering;

/* One misbound vertex across the body would swell a box to reach it. */
static bool is_stray(const SourceArm *arm, int part, Vec3 point_cm)
{
    const SourceBone *bone = &arm->bones[part == ARM_ROD ? ARM_FOREARM : part];
    const SourceBone *scale =
        &arm->bones[part < ARM_HAND || part == ARM_ROD ? ARM_FOREARM : ARM_HAND];
    Vec3 span = vec3_sub(bone->end_cm, bone->frame.origin);
    Vec3 offset = vec3_sub(point_cm, bone->frame.origin);
    double square = vec3_dot(span, span);
    double share = square > 0 ? clamp(vec3_dot(offset, span) / square, 0, 1) : 0;
    double allowed_cm = vec3_distance(scale->frame.origin, scale->end_cm);
    if (part >= ARM_HAND)
        allowed_cm = fmax(2 * allowed_cm, arm->hand->length_cm * arm->scale / 2);
    return !(vec3_length(vec3_add_scaled(offset, span, -share)) <= allowed_cm);
}

static void add_point(Gathering *gathering, int node, Vec3 body_cm)
{
    int part = gathering->part_of[node];
    SourceBone *bone = &gathering->arm->bones[part];
    Vec3 point_cm = vec3_scale(body_cm, gathering->arm->scale);
    if (part == ARM_ROOT)
        return;
    if (is_stray(gathering->arm, part, point_cm))
        gathering->strays[part]++;
    else
        *APPEND(bone->points_cm, bone->point_count) = point_cm;
}

static bool add_rigid_meshes(Gathering *gathering, Error *error)
{
    const Body *body = gathering->arm->body;
    bool *in_arm = NEW(bool, body->node_count);
    for (size_t node = 0; node < body->node_count; node++)
        in_arm[node] = gathering->part_of[node] != ARM_ROOT;
    Mesh mesh;
    bool ok = mesh_read_rigid(body->model, in_arm, &mesh, error);
    for (size_t p = 0; ok && p < mesh.primitive_count; p++) {
        const Primitive *part = &mesh.primitives[p];
        for (size_t i = part->first_vertex; i < part->first_vertex + part->vertex_count; i++)
            add_point(gathering, (int)part->node,
                      affine_point(&body->rest_world[part->node], mesh.positions_cm[i]));
    }
    mesh_free(&mesh);
    free(in_arm);
    return ok;
}

static size_t count_points(const Gathering *gathering)
{
    size_t count = 0;
    for (int part = 0; part < ARM_PART_COUNT; part++)
        count += gathering->arm->bones[part].point_count + gathering->strays[part];
    return count;
}

/* On a skinned arm a rigid mesh is a prop, such as a sword, and is left out. */
static bool add_geometry(Gathering *gathering, Error *error)
{
    const Body *body = gathering->arm->body;
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++)
        if (body_is_weighted(body, vertex) && !body_is_rigid(body, vertex))
            add_point(gathering, influence_heaviest(body_influences(body, vertex))->node,
                      body->rest_cm[vertex]);
    gathering->arm->is_skinned = count_points(gathering) > 0;
    if (!gathering->arm->is_skinned && !add_rigid_meshes(gathering, error))
        return false;
    return count_points(gathering) > 0 ||
           error_set(error, "the arm has no geometry to take boxes from; export it with its mesh");
}

static bool account_for_strays(const Gathering *gathering, Text *notes, Error *error)
{
    const SourceArm *arm = gathering->arm;
    for (int part = 0; part < ARM_PART_COUNT; part++) {
        size_t strays = gathering->strays[part];
        if (strays > arm->bones[part].point_count)
            return error_set(error, "most of the geometry of '%s' is far from that bone; %s",
                             source_name(arm, part),
                             arm->is_skinned ? "check its weights with `skin lever`"
                                             : "put each part's origin at its joint");
        if (strays)
            text_addf(notes, "%zu vertices of '%s' are far from it, and were left out of its box\n",
                      strays, source_name(arm, part));
    }
    return true;
}

bool source_gather(const Skeleton *skeleton, SourceArm *arm, Text *notes, Error *error)
{
    Gathering gathering = {arm, NEW(int, skeleton->count)};
    for (int part = 0; part < ARM_PART_COUNT; part++)
        if (source_has(arm, part))
            gathering.part_of[arm->bones[part].node] = part;
    for (size_t i = 0; i < skeleton->count; i++) {
        int node = skeleton->order[i], parent = skeleton->parent[node];
        if (gathering.part_of[node] == ARM_ROOT && parent != NO_NODE)
            gathering.part_of[node] = gathering.part_of[parent];
    }
    bool ok = add_geometry(&gathering, error) && account_for_strays(&gathering, notes, error);
    free(gathering.part_of);
    return ok;
}

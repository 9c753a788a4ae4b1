/* The geometry that each bone owns. A skinned vertex goes to its heaviest joint, and a rigid mesh
 * to its node; a node that is no part, such as a twist or end bone, hands it to the part above. */
#include "arm/import/source.h"
#include "base/memory.h"
#include "formats/gltf/fields.h"
#include "formats/gltf/limits.h"

typedef struct Gathering {
    SourceArm *arm;
    int *part_of; /* by node; ARM_ROOT outside the arm */
    size_t strays[ARM_PART_COUNT];
    size_t rigid_vertices, rigid_triangles, rigid_items;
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

static bool add_primitive(Gathering *gathering, int node, GltfPrimitiveSource source, Error *error)
{
    const Body *body = gathering->arm->body;
    GltfPrimitiveSize size;
    if (!gltf_primitive_measure(body->gltf, source, &size, error) ||
        !gltf_within_limit(gathering->rigid_vertices += size.vertices, GLTF_MAX_VERTICES,
                           "vertices", error) ||
        !gltf_within_limit(gathering->rigid_triangles += size.triangles, GLTF_MAX_TRIANGLES,
                           "triangles", error) ||
        !gltf_within_limit(size.weights, GLTF_MAX_WEIGHTS, "weights", error) ||
        !gltf_within_limit(size.morph_offsets, GLTF_MAX_MORPH_OFFSETS, "morph offsets", error))
        return false;
    gathering->rigid_items += size.vertices + size.triangles + size.weights + size.morph_offsets;
    if (!gltf_within_expansion(gathering->rigid_items, body->gltf->stored_count,
                               "vertices, triangles, weights and morph offsets", error))
        return false;
    GltfPrimitive data = {0};
    bool ok = size.vertices == 0 || gltf_primitive_read(body->gltf, source, &data, error);
    for (size_t i = 0; ok && i < data.vertex_count; i++)
        add_point(gathering, node,
                  affine_point(&body->rest_world[node],
                               vec3_scale(vec3_from(data.positions_m + 3 * i), CM_PER_M)));
    gltf_primitive_free(&data);
    return ok;
}

static bool add_rigid_mesh(Gathering *gathering, int node, Error *error)
{
    const Gltf *gltf = gathering->arm->body->gltf;
    const cJSON *object = gltf->node_objects.items[node], *primitives = NULL;
    size_t mesh, index = 0;
    if (!gltf_read_index(object, "mesh", JSON_OPTIONAL, gltf->meshes.count, "meshes", &mesh, error))
        return false;
    if (mesh == GLTF_ABSENT || json_get(object, "skin"))
        return true;
    GltfPrimitiveSource source = {0};
    const cJSON *json = gltf->meshes.items[mesh];
    if (!json_read_array(json, "primitives", JSON_REQUIRED, &primitives, error) ||
        !json_read_array(json, "weights", JSON_OPTIONAL, &source.morph_weights, error) ||
        !json_read_array(object, "weights", JSON_OPTIONAL, &source.morph_weights, error))
        return error_at(error, "meshes[%zu]", mesh);
    cJSON_ArrayForEach (source.object, primitives) {
        if (!add_primitive(gathering, node, source, error))
            return error_at(error, "meshes[%zu]: primitives[%zu]", mesh, index);
        index++;
    }
    return true;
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
        if (body_is_weighted(body, vertex))
            add_point(gathering, influence_heaviest(body_influences(body, vertex))->node,
                      body->rest_cm[vertex]);
    gathering->arm->is_skinned = count_points(gathering) > 0;
    for (size_t node = 0; node < body->node_count && !gathering->arm->is_skinned; node++)
        if (gathering->part_of[node] != ARM_ROOT && !add_rigid_mesh(gathering, (int)node, error))
            return error_at(error, "nodes[%zu]", node);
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

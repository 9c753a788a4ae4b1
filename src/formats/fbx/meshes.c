/* Which nodes show meshes, and reading one. */
#include "base/memory.h"
#include "formats/fbx/curve.h"
#include "formats/fbx/fbx.h"

/* In the default pose and in every take. */
static bool is_invisible(const FbxNode *node, FbxCurveReader *reader)
{
    bool is_off = node->placement.visibility == 0;
    FBX_EACH_LINK (link, node->object->sources, FBX_CURVE_NODE) {
        if (!is_off || !fbx_is_string(link->property, "Visibility"))
            continue;
        FbxCurveNode keys;
        Error ignored;
        is_off = fbx_curve_node_read(reader, link->other, &node->placement.visibility, 1, &keys,
                                     &ignored) &&
                 keys.curves->is_constant && fbx_curve_at(keys.curves, 0) == 0;
        fbx_curve_node_free(&keys);
    }
    return is_off;
}

/* A group hides what it holds. A bone does not, since riggers hide whole skeletons. */
static void hide_meshes(Fbx *fbx)
{
    FbxCurveReader reader = fbx_curve_reader(&fbx->tree);
    bool *hides_children = NEW(bool, fbx->node_count);
    FOR_EACH (const int, index, fbx->order, fbx->node_count) {
        const FbxNode *node = &fbx->nodes[*index];
        ModelNode *own = &fbx->model->nodes[*index];
        bool is_group = fbx_is_of_type(node->object, "Null") &&
                        !fbx_linked(node->object->destinations, FBX_CLUSTER);
        bool is_hidden = (is_group || own->mesh != NO_MESH) &&
                         ((node->parent != NO_NODE && hides_children[node->parent] &&
                           node->placement.inherits_visibility != 0) ||
                          is_invisible(node, &reader));
        hides_children[*index] = is_hidden && is_group;
        own->is_hidden = is_hidden && own->mesh != NO_MESH;
    }
    free(hides_children);
}

/* The children of an LOD group are its levels. They get the names by which the model knows such. */
static void name_levels(Fbx *fbx)
{
    typedef struct Level {
        const FbxObject *group;
        size_t number;
    } Level;
    Level *levels = NEW(Level, fbx->node_count);
    FOR_EACH (const int, index, fbx->order, fbx->node_count) {
        const FbxObject *object = fbx->nodes[*index].object;
        bool is_group = fbx_is_of_type(object, "LodGroup");
        size_t number = 0;
        FBX_EACH_LINK (link, object->sources, FBX_MODEL)
            if (fbx->nodes[link->other->index].parent == *index)
                levels[link->other->index] = is_group ? (Level){object, number++} : levels[*index];
        ModelNode *node = &fbx->model->nodes[*index];
        const Level *level = &levels[*index];
        if (!level->group || node->mesh == NO_MESH)
            continue;
        node->mesh_name = fbx->meshes[node->mesh].lod_name =
            text_format("group%zu_LOD%zu", level->group->index, level->number);
        node->is_hidden = false; /* the group shows one at a time */
    }
    free(levels);
}

bool fbx_list_meshes(Fbx *fbx, Error *error)
{
    Model *model = fbx->model;
    Affine to_metres =
        affine_from_parts((Vec3){0}, quat_identity(), vec3(fbx->unit_m, fbx->unit_m, fbx->unit_m));
    size_t target_count = 0;
    FOR_EACH (const FbxNode, node, fbx->nodes, fbx->node_count) {
        const FbxObject *geometry = fbx_linked(node->object->sources, FBX_GEOMETRY);
        if (!geometry)
            continue;
        ModelNode *own = &model->nodes[node->object->index];
        own->mesh = (int)model->mesh_count;
        own->mesh_name = *geometry->name ? geometry->name : NULL;
        Affine geometric = fbx_placement_geometric(&node->placement);
        FbxMesh *mesh = APPEND(fbx->meshes, model->mesh_count);
        *mesh = (FbxMesh){geometry, (int)node->object->index, affine_mul(&to_metres, &geometric),
                          fbx_array_count(geometry->record, "Vertices") / 3};
        if (!fbx_list_targets(fbx, mesh, &target_count, error))
            return fbx_object_error(node->object, error);
    }
    hide_meshes(fbx);
    name_levels(fbx);
    return true;
}

bool fbx_list_primitives(const Model *model, Primitive place, MeshSurvey *survey, Error *error)
{
    const FbxMesh *mesh = place.source = &((const Fbx *)model->document)->meshes[place.mesh];
    /* Larger polygons give more triangles, which are counted once they are read. */
    size_t least_triangles = fbx_array_count(mesh->geometry->record, "PolygonVertexIndex") / 3;
    MeshSize size = {mesh->vertex_count, least_triangles,
                     mesh->vertex_count * mesh->slots_per_vertex};
    FOR_EACH (const FbxTarget, target, mesh->targets, mesh->target_count)
        if (target->default_weight != 0)
            size.morph_offsets += fbx_array_count(target->shape->record, "Vertices") / 3;
    return survey_add(survey, &place, least_triangles ? size : (MeshSize){0}, error);
}

bool fbx_read_primitive(const Model *model, Primitive *primitive, Geometry *geometry, Error *error)
{
    const Fbx *fbx = model->document;
    const FbxMesh *mesh = primitive->source;
    FbxFaces faces;
    bool ok = fbx_read_faces(fbx, mesh, &geometry->positions_m, &faces, error);
    geometry->triangles = faces.triangles;
    primitive->triangle_count = faces.count;
    faces.triangles = NULL;
    fbx_faces_free(&faces);
    FOR_EACH (const FbxTarget, target, mesh->targets, mesh->target_count)
        if (ok && target->default_weight != 0)
            ok = fbx_add_offsets(fbx, mesh, target, target->default_weight, geometry->positions_m,
                                 error);
    if (!ok)
        return fbx_object_error(fbx->nodes[mesh->node].object, error);
    primitive->vertex_count = mesh->vertex_count;
    primitive->weight_unit = 1;
    primitive->slots_per_vertex = mesh->slots_per_vertex;
    primitive->slots =
        memory_copy(mesh->slots, mesh->vertex_count * mesh->slots_per_vertex, sizeof(WeightSlot));
    return true;
}

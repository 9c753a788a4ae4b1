/* What no check needs but a written copy does: normals, UVs, colours and materials. Each is a layer
 * element, which has a value for each corner, control point or polygon, or one for all. */
#include "base/memory.h"
#include "formats/fbx/fbx.h"

typedef struct Element {
    const char *record, *values, *indices;
} Element;

static const Element elements[SURFACE_KIND_COUNT] = {
    [SURFACE_NORMAL] = {"LayerElementNormal", "Normals", "NormalsIndex"},
    [SURFACE_UV] = {"LayerElementUV", "UV", "UVIndex"},
    [SURFACE_COLOUR] = {"LayerElementColor", "Colors", "ColorIndex"},
};

typedef struct Reader {
    const Fbx *fbx;
    const FbxMesh *mesh;
    FbxFaces faces;
    Error *error;
} Reader;

/* The place in the element's list of corner `i` of the triangles. */
static size_t place_of(const FbxFaces *faces, const FbxValue *mapping, size_t i)
{
    if (fbx_is_string(mapping, "ByPolygonVertex"))
        return faces->corners[i / 3].corners[i % 3];
    if (fbx_is_string(mapping, "ByPolygon"))
        return faces->polygons[i / 3];
    return fbx_is_string(mapping, "AllSame") ? 0 : faces->triangles[i / 3].corners[i % 3];
}

static void convert(const Reader *reader, SurfaceKind kind, const double *stored, float *out)
{
    double value[4] = {0};
    for (size_t i = 0; stored && i < surface_widths[kind]; i++)
        value[i] = fabs(stored[i]) < 1e30 ? stored[i] : 0;
    if (kind == SURFACE_NORMAL) {
        /* By the inverse transpose, whose rows are the inverse's columns. */
        Affine inverse = affine_inverse(&reader->mesh->to_mesh_m);
        Vec3 n = vec3_from(value);
        n = vec3(vec3_dot(inverse.x, n), vec3_dot(inverse.y, n), vec3_dot(inverse.z, n));
        n = vec3_unit_or(vec3_is_finite(n) ? n : (Vec3){0}, vec3(0, 1, 0));
        value[0] = n.x, value[1] = n.y, value[2] = n.z;
    } else if (kind == SURFACE_UV) {
        value[1] = 1 - value[1];
    }
    for (size_t i = 0; i < surface_widths[kind]; i++)
        out[i] = (float)(kind == SURFACE_COLOUR ? clamp(value[i], 0, 1) : value[i]);
}

/* A corner that the element leaves out gets zeros. */
static bool read_element(const Reader *reader, const FbxRecord *record, SurfaceKind kind,
                         Surface *surface)
{
    const FbxTree *tree = &reader->fbx->tree;
    bool is_direct = fbx_is_string(fbx_field(record, "ReferenceInformationType"), "Direct");
    FbxArray values, indices = {0};
    bool ok =
        fbx_array(tree, record, elements[kind].values, &values, reader->error) &&
        (is_direct || fbx_array(tree, record, elements[kind].indices, &indices, reader->error));
    size_t width = surface_widths[kind], count = ok && values.count ? 3 * reader->faces.count : 0;
    float *out = memory_new(count, width * sizeof *out);
    const FbxValue *mapping = fbx_field(record, "MappingInformationType");
    for (size_t i = 0; i < count; i++) {
        size_t place = place_of(&reader->faces, mapping, i);
        double index = !indices.count          ? (double)place
                       : place < indices.count ? indices.items[place]
                                               : -1;
        bool is_given = fbx_is_index(index, values.count / width);
        convert(reader, kind, is_given ? values.items + width * (size_t)index : NULL,
                out + width * i);
    }
    if (count > 0)
        surface->layers[surface->layer_count++] = (SurfaceLayer){kind, out};
    else
        free(out);
    free(values.items);
    free(indices.items);
    return ok;
}

static bool read_materials(const Reader *reader, Surface *surface)
{
    FBX_EACH_LINK (link, reader->fbx->nodes[reader->mesh->node].object->sources, FBX_MATERIAL) {
        SurfaceMaterial *material = APPEND(surface->materials, surface->material_count);
        *material = (SurfaceMaterial){link->other->index, link->other->name, {0.8, 0.8, 0.8}};
        fbx_read_properties(link->other->record,
                            (FbxProperty[]){{"DiffuseColor", material->colour, 3}, {0}});
    }
    const FbxRecord *record = fbx_child(reader->mesh->geometry->record, "LayerElementMaterial");
    const FbxValue *mapping = fbx_field(record, "MappingInformationType");
    FbxArray numbers;
    bool ok = fbx_array(&reader->fbx->tree, record, "Materials", &numbers, reader->error);
    surface->material_of = NEW(uint32_t, reader->faces.count);
    for (size_t i = 0; ok && i < reader->faces.count; i++) {
        size_t place = place_of(&reader->faces, mapping, 3 * i);
        if (place < numbers.count && fbx_is_index(numbers.items[place], surface->material_count))
            surface->material_of[i] = (uint32_t)numbers.items[place];
    }
    free(numbers.items);
    return ok;
}

bool fbx_read_surface(const Model *model, const Primitive *primitive, Surface *surface,
                      Error *error)
{
    Reader reader = {model->document, primitive->source, .error = error};
    double *positions_m;
    bool ok = fbx_read_faces(reader.fbx, reader.mesh, &positions_m, &reader.faces, error) &&
              read_materials(&reader, surface);
    for (SurfaceKind kind = 0; kind < SURFACE_KIND_COUNT; kind++) {
        size_t most = kind == SURFACE_NORMAL ? 1 : SURFACE_MAX_LAYERS;
        FBX_EACH_CHILD (record, reader.mesh->geometry->record)
            if (ok && surface->layer_count < most && fbx_is_named(record, elements[kind].record))
                ok = read_element(&reader, record, kind, surface);
    }
    free(positions_m);
    fbx_faces_free(&reader.faces);
    return ok || fbx_object_error(reader.fbx->nodes[reader.mesh->node].object, error);
}

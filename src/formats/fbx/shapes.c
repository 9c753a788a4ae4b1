/* Blend shapes. A channel may pass through in-between shapes on its way to the last. Each shape is
 * a morph target, whose weight rises from the shape before it and falls toward the next. Past the
 * outermost two it goes on as it did between them. */
#include <string.h>

#include "base/memory.h"
#include "formats/fbx/fbx.h"

double fbx_channel_percent(const FbxObject *channel)
{
    const FbxObject *mesh = channel->id ? NULL : fbx_linked(channel->destinations, FBX_GEOMETRY);
    if (mesh)
        return fbx_property_or(mesh->record, channel->name, 0);
    double stored = fbx_number_or(fbx_field(channel->record, "DeformPercent"), 0);
    return fbx_property_or(channel->record, "DeformPercent", stored);
}

double fbx_target_weight(const FbxTarget *target, double percent)
{
    bool is_below = percent < target->full_percent;
    const FbxStop *near = &target->neighbours[!is_below], *far = &target->neighbours[is_below];
    const FbxStop *other = near->exists ? near : far;
    if (other->percent == target->full_percent)
        return percent == target->full_percent;
    double weight = (percent - other->percent) / (target->full_percent - other->percent);
    return other->is_outermost ? weight : fmax(weight, 0);
}

static int by_percent(const void *a, const void *b)
{
    const FbxTarget *first = a, *second = b;
    if (first->full_percent != second->full_percent)
        return first->full_percent < second->full_percent ? -1 : 1;
    return (first->shape > second->shape) - (first->shape < second->shape);
}

/* The stops are the shapes and, at 0, the plain mesh, which has `below` of them under it. */
static FbxStop stop_at(const FbxTarget *targets, size_t count, size_t below, size_t place)
{
    if (place > count)
        return (FbxStop){0};
    return (FbxStop){place == below ? 0 : targets[place - (place > below)].full_percent, true,
                     place == 0 || place == count};
}

static void link_targets(FbxTarget *targets, size_t count, double percent)
{
    qsort(targets, count, sizeof *targets, by_percent);
    size_t below = 0;
    while (below < count && targets[below].full_percent < 0)
        below++;
    for (size_t i = 0; i < count; i++) {
        size_t place = i + (i >= below);
        targets[i].neighbours[0] = stop_at(targets, count, below, place - 1);
        targets[i].neighbours[1] = stop_at(targets, count, below, place + 1);
        targets[i].default_weight = fbx_target_weight(&targets[i], percent);
    }
    targets[count - 1].name = targets->channel->name;
}

static bool list_channel(const Fbx *fbx, const FbxObject *channel, FbxMesh *mesh, Error *error)
{
    size_t first = mesh->target_count;
    FBX_EACH_LINK (link, channel->sources, FBX_SHAPE)
        *APPEND(mesh->targets, mesh->target_count) =
            (FbxTarget){channel, link->other, link->other->name, 100};
    size_t count = mesh->target_count - first;
    if (count == 0)
        return true;
    /* Blender puts a weight for each vertex there instead, which engines ignore. */
    FbxArray percents = {0};
    bool ok = fbx_array_count(channel->record, "FullWeights") != count ||
              fbx_array(&fbx->tree, channel->record, "FullWeights", &percents, error);
    for (size_t i = 0; ok && i < percents.count; i++)
        if (isnormal(percents.items[i]))
            mesh->targets[first + i].full_percent = percents.items[i];
    free(percents.items);
    link_targets(mesh->targets + first, count, fbx_channel_percent(channel));
    return ok || fbx_object_error(channel, error);
}

static bool list_channels(const Fbx *fbx, const FbxObject *owner, FbxMesh *mesh, size_t *total,
                          Error *error)
{
    FBX_EACH_LINK (link, owner->sources, FBX_CHANNEL) {
        *total += 1 + link->other->sources.count;
        if (!model_within_limit(*total, FBX_MAX_SHAPE_LINKS, "links to blend shapes", error) ||
            !list_channel(fbx, link->other, mesh, error))
            return false;
    }
    return true;
}

bool fbx_list_targets(const Fbx *fbx, FbxMesh *mesh, size_t *total, Error *error)
{
    bool ok = list_channels(fbx, mesh->geometry, mesh, total, error);
    FBX_EACH_LINK (deformer, mesh->geometry->sources, FBX_BLEND_SHAPE)
        ok = ok && list_channels(fbx, deformer->other, mesh, total, error);
    return ok;
}

bool fbx_add_offsets(const Fbx *fbx, const FbxMesh *mesh, const FbxTarget *target, double weight,
                     double *positions_m, Error *error)
{
    FbxArray offsets, points = {0};
    bool ok = fbx_array(&fbx->tree, target->shape->record, "Vertices", &offsets, error) &&
              (offsets.count == 3 * fbx_array_count(target->shape->record, "Indexes") ||
               error_set(error, "its Indexes do not fit its Vertices; export the mesh again")) &&
              fbx_array(&fbx->tree, target->shape->record, "Indexes", &points, error);
    for (size_t i = 0; ok && i < points.count; i++) {
        /* Exporters leave some for control points that were deleted. */
        if (!fbx_is_index(points.items[i], mesh->vertex_count))
            continue;
        double *at_m = positions_m + 3 * (size_t)points.items[i];
        Vec3 offset_m = affine_vector(&mesh->to_mesh_m, vec3_from(offsets.items + 3 * i));
        Vec3 moved_m = vec3_add_scaled(vec3_from(at_m), offset_m, weight);
        memcpy(at_m, &moved_m, sizeof moved_m);
        ok = vec3_is_finite(moved_m) ||
             error_set(error, "offset %zu: is not finite; mend the shape", i);
    }
    free(offsets.items);
    free(points.items);
    return ok || fbx_object_error(target->shape, error);
}

MorphTarget *fbx_list_morphs(const Model *model, size_t node, size_t *count)
{
    const FbxMesh *mesh = &((const Fbx *)model->document)->meshes[model->nodes[node].mesh];
    MorphTarget *targets = NEW(MorphTarget, *count = mesh->target_count);
    for (size_t i = 0; i < *count; i++)
        targets[i] = (MorphTarget){mesh->targets[i].name, mesh->targets[i].default_weight};
    return targets;
}

bool fbx_read_morph(const Model *model, const Primitive *primitive, size_t index,
                    double **offsets_m, Error *error)
{
    const FbxMesh *mesh = primitive->source;
    *offsets_m = NEW(double, 3 * mesh->vertex_count);
    if (fbx_add_offsets(model->document, mesh, &mesh->targets[index], 1, *offsets_m, error))
        return true;
    free(*offsets_m);
    *offsets_m = NULL;
    return false;
}

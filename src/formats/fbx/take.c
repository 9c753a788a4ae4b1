#include "formats/fbx/take.h"

#include <string.h>

#include "base/memory.h"

/* Whether the link from a curve node is to something that moves the skin. */
static bool find_path(const FbxLink *link, TrackPath *path)
{
    *path = 0;
    if (link->other->kind != FBX_MODEL)
        return link->other->kind == FBX_CHANNEL &&
               (link->other->id == 0 || fbx_is_string(link->property, "DeformPercent"));
    while (*path < (TrackPath)FBX_PATH_COUNT &&
           !fbx_is_string(link->property, fbx_path_names[*path]))
        ++*path;
    return *path < (TrackPath)FBX_PATH_COUNT;
}

/* Exporters write a take even when nothing has a key. */
void fbx_list_takes(Fbx *fbx)
{
    Model *model = fbx->model;
    const FbxObjects *objects = &fbx->objects;
    bool *has_keys = NEW(bool, objects->count);
    FOR_EACH (const FbxObject, object, objects->items, objects->count) {
        if (object->kind != FBX_CURVE_NODE || !object->sources.count)
            continue;
        bool moves_skin = false;
        TrackPath path;
        FOR_EACH (const FbxLink, link, object->destinations.items, object->destinations.count)
            moves_skin |= find_path(link, &path);
        FBX_EACH_LINK (layer, object->destinations, FBX_LAYER)
            has_keys[layer->other - objects->items] |= moves_skin;
    }
    fbx->takes = NEW(const FbxObject *, objects->kind_counts[FBX_STACK]);
    model->clip_names = NEW(char *, objects->kind_counts[FBX_STACK]);
    FOR_EACH (const FbxObject, object, objects->items, objects->count) {
        bool is_take = false;
        FBX_EACH_LINK (layer, object->sources, FBX_LAYER)
            is_take |= object->kind == FBX_STACK && has_keys[layer->other - objects->items];
        if (!is_take)
            continue;
        fbx->takes[model->clip_count] = object;
        model->clip_names[model->clip_count++] = text_copy(object->name);
    }
    free(has_keys);
}

static bool read_drives(const Fbx *fbx, FbxCurveReader *reader, const FbxObject *curve_node,
                        FbxTake *take, Error *error)
{
    FOR_EACH (const FbxLink, link, curve_node->destinations.items, curve_node->destinations.count) {
        TrackPath path;
        if (!find_path(link, &path))
            continue;
        if (!model_within_limit(take->drive_count + 1, FBX_PATH_COUNT * MODEL_MAX_NODES,
                                "animated properties", error))
            return false;
        const FbxObject *target = link->other;
        FbxDrive *drive = APPEND(take->drives, take->drive_count);
        *drive = (FbxDrive){target, path, take->layer_count - 1};
        bool is_node = target->kind == FBX_MODEL;
        double percent = is_node ? 0 : fbx_channel_percent(target);
        const double *own = is_node ? fbx->nodes[target->index].placement.own[path] : &percent;
        if (!fbx_curve_node_read(reader, curve_node, own, is_node ? 3 : 1, &drive->node, error))
            return fbx_object_error(target, error);
    }
    return true;
}

static bool read_layer(const Fbx *fbx, FbxCurveReader *reader, const FbxObject *object,
                       FbxTake *take, Error *error)
{
    const FbxRecord *record = object->record;
    if (fbx_property_or(record, "Mute", 0) != 0)
        return true;
    double blend = fbx_property_or(record, "BlendMode", BLEND_ADD);
    double percent = fbx_property_or(record, "Weight", 100);
    /* The base layer has nothing to blend with. */
    bool blends = take->layer_count > 0 && fbx_is_index(blend, BLEND_PASS_THROUGH + 1);
    const FbxObject *weight = NULL;
    FBX_EACH_LINK (link, object->sources, FBX_CURVE_NODE)
        weight = fbx_is_string(link->property, "Weight") ? link->other : weight;
    FbxLayer *layer = APPEND(take->layers, take->layer_count);
    *layer = (FbxLayer){blends ? (FbxBlend)blend : BLEND_OVERRIDE,
                        fbx_property_or(record, "RotationAccumulationMode", 0) != 0,
                        fbx_property_or(record, "ScaleAccumulationMode", 0) != 0};
    layer->percent.curves[0] = (FbxCurve){.without_keys = percent, .is_constant = true};
    bool ok = !weight || fbx_curve_node_read(reader, weight, &percent, 1, &layer->percent, error);
    FBX_EACH_LINK (link, object->sources, FBX_CURVE_NODE)
        ok = ok && read_drives(fbx, reader, link->other, take, error);
    return ok;
}

static int by_target(const void *a, const void *b)
{
    const FbxDrive *first = a, *second = b;
    if (first->target != second->target)
        return first->target < second->target ? -1 : 1;
    return (first->layer > second->layer) - (first->layer < second->layer);
}

bool fbx_take_read(const Fbx *fbx, const FbxObject *stack, FbxTake *take, Error *error)
{
    *take = (FbxTake){0};
    FbxCurveReader reader = fbx_curve_reader(&fbx->tree);
    FBX_EACH_LINK (link, stack->sources, FBX_LAYER)
        if (!read_layer(fbx, &reader, link->other, take, error))
            return false;
    if (take->drive_count > 1)
        qsort(take->drives, take->drive_count, sizeof *take->drives, by_target);
    double range_s[] = {fbx_property_or(stack->record, "LocalStart", 0) / reader.ticks_per_s,
                        fbx_property_or(stack->record, "LocalStop", 0) / reader.ticks_per_s};
    return fbx_take_find_frames(take, range_s, fbx->frames_per_s, error);
}

void fbx_take_free(FbxTake *take)
{
    FOR_EACH (FbxLayer, layer, take->layers, take->layer_count)
        fbx_curve_node_free(&layer->percent);
    FOR_EACH (FbxDrive, drive, take->drives, take->drive_count)
        fbx_curve_node_free(&drive->node);
    free(take->layers);
    free(take->drives);
    free(take->frames_s);
}

FbxDrives fbx_take_drives(const FbxTake *take, const FbxObject *target)
{
    size_t low = 0, high = take->drive_count, count = 0;
    while (low < high) {
        size_t middle = low + (high - low) / 2;
        if (take->drives[middle].target < target)
            low = middle + 1;
        else
            high = middle;
    }
    while (low + count < take->drive_count && take->drives[low + count].target == target)
        count++;
    return (FbxDrives){count ? take->drives + low : NULL, count};
}

static double weight_of(const FbxLayer *layer, double time_s)
{
    return layer->blend == BLEND_OVERRIDE
               ? 1
               : clamp(fbx_curve_at(layer->percent.curves, time_s) / 100, 0, 1);
}

static double blend_number(const FbxLayer *layer, double weight, double below, double own)
{
    return (layer->blend == BLEND_ADD ? 1 : 1 - weight) * below + weight * own;
}

static double power_of_size(double base, double exponent)
{
    return exponent == 0 ? 1 : copysign(pow(fabs(base), exponent), base);
}

static double blend_scale(const FbxLayer *layer, double weight, double below, double own)
{
    return power_of_size(below, layer->blend == BLEND_ADD ? 1 : 1 - weight) *
           power_of_size(own, weight);
}

Transform fbx_take_pose(const FbxTake *take, FbxDrives drives, const FbxPlacement *placement,
                        double time_s)
{
    double now[FBX_PATH_COUNT][3];
    memcpy(now, placement->own, sizeof now);
    /* The angles stand for the rotation until a layer composes another with it. */
    bool is_composed = false;
    Quat turn = quat_identity();
    FOR_EACH (const FbxDrive, drive, drives.items, drives.count) {
        const FbxLayer *layer = &take->layers[drive->layer];
        double weight = weight_of(layer, time_s), own[3], *below = now[drive->path];
        for (size_t i = 0; i < 3; i++)
            own[i] = fbx_curve_at(&drive->node.curves[i], time_s);
        bool is_turn = drive->path == TRACK_ROTATION, blends = layer->blend != BLEND_OVERRIDE;
        if (is_turn && blends && (is_composed || !layer->adds_angles)) {
            Quat under = is_composed ? turn : fbx_placement_turn(placement, below);
            Quat over = fbx_placement_turn(placement, own);
            turn = layer->blend == BLEND_ADD
                       ? quat_mul(under, quat_slerp(quat_identity(), over, weight))
                       : quat_slerp(under, over, weight);
            is_composed = true;
            continue;
        }
        is_composed &= !is_turn;
        bool multiplies = drive->path == TRACK_SCALE && blends && !layer->adds_scales;
        for (size_t i = 0; i < 3; i++)
            below[i] = (multiplies ? blend_scale : blend_number)(layer, weight, below[i], own[i]);
    }
    return (Transform){vec3_from(now[TRACK_TRANSLATION]),
                       is_composed ? turn : fbx_placement_turn(placement, now[TRACK_ROTATION]),
                       vec3_from(now[TRACK_SCALE])};
}

double fbx_take_percent(const FbxTake *take, FbxDrives drives, double own, double time_s)
{
    FOR_EACH (const FbxDrive, drive, drives.items, drives.count) {
        const FbxLayer *layer = &take->layers[drive->layer];
        own = blend_number(layer, weight_of(layer, time_s), own,
                           fbx_curve_at(drive->node.curves, time_s));
    }
    return own;
}

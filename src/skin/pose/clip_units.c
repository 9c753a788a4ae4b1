#include "skin/pose/clip_units.h"

#include "base/memory.h"
#include "base/stats.h"
#include "formats/model/format.h"
#include "skin/body/skinning.h"

static const double cm_per_inch = 2.54;
/* In powers of ten. No skeleton is taken for another's that is over six times its size; but one
 * may well be 2.54 times another, so inches must fit within 2%. */
static const double least_decades = 0.8, inch_decades = 0.009;

/* The change of unit that explains a ratio of lengths, or 1. */
static double unit_in(double ratio)
{
    if (!isnormal(ratio))
        return 1;
    double decades = log10(ratio);
    for (int inches = -1; inches <= 1; inches += 2) {
        double rest = decades - inches * log10(cm_per_inch);
        if (fabs(rest - round(rest)) < inch_decades)
            return pow(cm_per_inch, inches) * pow(10, round(rest));
    }
    return fabs(decades) < least_decades ? 1 : pow(10, round(decades));
}

static bool is_below_bone(const Body *body, int node)
{
    return body->nodes[node].parent != NO_NODE &&
           body->nodes[body->nodes[node].parent].is_in_skeleton;
}

/* Of the space that a node lies in. Below the top of a skeleton, a scale is a pose and no unit. */
static double space_scale(const Body *body, int node)
{
    int above = body->nodes[node].parent;
    while (above != NO_NODE && is_below_bone(body, above))
        above = body->nodes[above].parent;
    return above == NO_NODE ? 1 : cbrt(fabs(affine_determinant(&body->rest_world[above])));
}

static double bone_length_cm(const Body *body, int node)
{
    return space_scale(body, node) * vec3_length(body->rest_local[node].translation);
}

static double unit_of_bones(const Body *body, const Body *source, const int *driver)
{
    double *ratios = NEW(double, body->node_count);
    size_t count = 0;
    for (int node = 0; node < (int)body->node_count; node++) {
        if (driver[node] < 0 || !body->nodes[node].is_joint)
            continue;
        ratios[count] = bone_length_cm(body, node) / bone_length_cm(source, driver[node]);
        count += isnormal(ratios[count]) != 0;
    }
    double unit = count ? unit_in(stats_median(ratios, count)) : 1;
    free(ratios);
    return unit;
}

NodeUnits *clip_units_adopt(const Body *body, Body *source, const int *driver)
{
    if (!body->model->format->has_doubtful_unit && !source->model->format->has_doubtful_unit)
        return NULL;
    double unit = unit_of_bones(body, source, driver);
    NodeUnits *units = NEW(NodeUnits, source->node_count);
    for (int node = 0; node < (int)body->node_count; node++) {
        int own = driver[node];
        if (own >= 0)
            units[own] = (NodeUnits){
                unit * unit_in(space_scale(source, own) / space_scale(body, node)),
                is_below_bone(body, node) ? 1
                                          : unit_in(vec3_length(body->rest_local[node].scale) /
                                                    vec3_length(source->rest_local[own].scale))};
    }
    FOR_EACH (const int, node, source->order, source->node_count) {
        int parent = source->nodes[*node].parent;
        NodeUnits *own = &units[*node];
        if (own->scale == 0)
            *own = (NodeUnits){
                parent == NO_NODE ? unit : units[parent].translation / units[parent].scale, 1};
        Transform *rest = &source->rest_local[*node];
        rest->translation = vec3_scale(rest->translation, own->translation);
        rest->scale = vec3_scale(rest->scale, own->scale);
    }
    skin_world_matrices(source, source->rest_local, source->rest_world);
    return units;
}

void clip_units_apply(const NodeUnits *units, Clip *clip)
{
    FOR_EACH (Track, track, clip->tracks, clip->track_count) {
        if (!units || track->path == TRACK_ROTATION)
            continue;
        const NodeUnits *own = &units[track->node];
        size_t rows = track->interpolation == INTERPOLATE_CUBIC ? 3 : 1;
        for (size_t i = 0; i < rows * track_width(track) * track->key_count; i++)
            track->values[i] *= track->path == TRACK_SCALE ? own->scale : own->translation;
    }
}

/* The hierarchy. In the model a child takes its parent's whole matrix, but in FBX it may instead
 * take a scale s along its own axes. With p for its parent's, its local matrix is then
 *
 *   T(t) · S(1/p) · R · S(s)  =  S(1/p) · T(p t) · R · S(s).
 *
 * An even p passes through R. An uneven one would shear, so S(1/p) becomes a node of its own, the
 * compensator. */
#include "base/memory.h"
#include "formats/fbx/curve.h"
#include "formats/fbx/fbx.h"

/* Less moves a hand by under a twentieth of a millimetre. */
static const double uneven_share = 5e-5;
/* A bone that is hidden by a scale of 0 must leave its children something to undo. */
static const double least_lent_scale = 1e-6;

static double away_from_zero(double scale)
{
    return fabs(scale) < least_lent_scale ? least_lent_scale : scale;
}

void fbx_place_node(const Fbx *fbx, int node, const Transform *own, Vec3 *scales,
                    Transform *local_m)
{
    const FbxNode *it = &fbx->nodes[node];
    Transform local = fbx_placement_local(&it->placement, own);
    local.translation = vec3_scale(local.translation, fbx->unit_m);
    Vec3 s = local.scale;
    if (it->scale_source != NO_NODE)
        s = vec3_times(s, scales[it->scale_source]);
    if (it->lends_scale)
        s = vec3(away_from_zero(s.x), away_from_zero(s.y), away_from_zero(s.z));
    local.scale = scales[node] = s;
    if (it->inherit != INHERIT_AS_MATRIX) {
        Vec3 p = scales[it->parent];
        if (it->compensator == NO_NODE) {
            local.scale = vec3(s.x / p.x, s.y / p.y, s.z / p.z);
        } else {
            local.translation = vec3_times(local.translation, p);
            local_m[it->compensator] =
                (Transform){.rotation = quat_identity(), vec3(1 / p.x, 1 / p.y, 1 / p.z)};
        }
    }
    local_m[node] = local;
}

/* The file says which of its axes point right, up and to the front. */
static Transform axes_of(const FbxRecord *settings)
{
    static const char *const names[][2] = {
        {"CoordAxis", "CoordAxisSign"}, {"UpAxis", "UpAxisSign"}, {"FrontAxis", "FrontAxisSign"}};
    double images[3][3] = {{0}};
    for (size_t ours = 0; ours < 3; ours++) {
        double theirs = fbx_property_or(settings, names[ours][0], (double)ours);
        if (fbx_is_index(theirs, 3))
            images[(size_t)theirs][ours] =
                fbx_property_or(settings, names[ours][1], 1) > 0 ? 1 : -1;
    }
    Affine turn = {vec3_from(images[0]), vec3_from(images[1]), vec3_from(images[2])};
    if (affine_determinant(&turn) == 0)
        turn = affine_identity();
    return transform_of_affine(&turn);
}

static void list_nodes(Fbx *fbx)
{
    Model *model = fbx->model;
    int root = (int)fbx->node_count;
    FbxPlacement defaults = fbx_placement_read(fbx_template(&fbx->tree, "Model"), NULL);
    FOR_EACH (const FbxObject, object, fbx->objects.items, fbx->objects.count) {
        if (object->kind != FBX_MODEL)
            continue;
        const FbxObject *parent = fbx_linked(object->destinations, FBX_MODEL);
        FbxNode *node = &fbx->nodes[object->index];
        *node = (FbxNode){object, fbx_placement_read(object->record, &defaults),
                          parent ? (int)parent->index : NO_NODE, .scale_source = NO_NODE,
                          .compensator = NO_NODE};
        node->inherit = parent ? fbx_placement_inherit(&node->placement) : INHERIT_AS_MATRIX;
        ModelNode *own = &model->nodes[object->index];
        own->name = text_copy(object->name);
        own->parent = parent ? node->parent : root;
    }
    model->nodes[root].name = text_copy("RootNode");
    model->local_m[root] = axes_of(fbx_child(fbx->tree.records, "GlobalSettings"));
}

/* A node that undoes its parent's scale still takes what that parent took. */
static void find_scale_sources(Fbx *fbx)
{
    FOR_EACH (const int, index, fbx->order, fbx->node_count) {
        FbxNode *node = &fbx->nodes[*index];
        if (node->inherit == INHERIT_AS_MATRIX)
            continue;
        FbxNode *parent = &fbx->nodes[node->parent];
        parent->lends_scale = true;
        node->scale_source =
            node->inherit == INHERIT_NO_SCALE ? parent->scale_source : node->parent;
    }
}

static bool is_uneven(Vec3 s)
{
    return fmax(fabs(s.y - s.x), fabs(s.z - s.x)) > uneven_share * fabs(s.x);
}

static bool has_uneven_key(const FbxCurve curves[3])
{
    for (size_t axis = 0; axis < 3; axis++) {
        for (size_t key = 0;
             key == 0 || (!curves[axis].is_constant && key < curves[axis].key_count); key++) {
            double time_s = curves[axis].key_count ? curves[axis].times_s[key] : 0;
            if (is_uneven(vec3(fbx_curve_at(&curves[0], time_s), fbx_curve_at(&curves[1], time_s),
                               fbx_curve_at(&curves[2], time_s))))
                return true;
        }
    }
    return false;
}

/* In the default pose or in any take. One that cannot be read fails when it is played. */
static bool is_ever_uneven(const FbxNode *node, FbxCurveReader *reader)
{
    const double *own = node->placement.own[TRACK_SCALE];
    bool is_found = is_uneven(vec3_from(own));
    FBX_EACH_LINK (link, node->object->sources, FBX_CURVE_NODE) {
        if (is_found || !fbx_is_string(link->property, fbx_path_names[TRACK_SCALE]))
            continue;
        FbxCurveNode scaling;
        Error ignored;
        is_found = !fbx_curve_node_read(reader, link->other, own, 3, &scaling, &ignored) ||
                   has_uneven_key(scaling.curves);
        fbx_curve_node_free(&scaling);
    }
    return is_found;
}

static bool add_compensators(Fbx *fbx, Error *error)
{
    Model *model = fbx->model;
    FbxCurveReader reader = fbx_curve_reader(&fbx->tree);
    bool *lends_uneven = NEW(bool, fbx->node_count);
    size_t count = 0;
    FOR_EACH (const int, index, fbx->order, fbx->node_count) {
        FbxNode *node = &fbx->nodes[*index];
        lends_uneven[*index] =
            node->lends_scale &&
            ((node->scale_source != NO_NODE && lends_uneven[node->scale_source]) ||
             is_ever_uneven(node, &reader));
        if (node->inherit != INHERIT_AS_MATRIX && lends_uneven[node->parent])
            node->compensator = (int)(model->node_count + count++);
    }
    free(lends_uneven);
    if (!model_add_nodes(model, count, error))
        return false;
    FOR_EACH (const FbxNode, node, fbx->nodes, fbx->node_count) {
        if (node->compensator == NO_NODE)
            continue;
        ModelNode *added = &model->nodes[node->compensator];
        added->name = text_format("scale_compensation_%d", node->compensator);
        added->parent = node->parent;
        added->is_compensator = true;
        model->nodes[node->object->index].parent = node->compensator;
    }
    return true;
}

static bool place_nodes(Fbx *fbx, Error *error)
{
    Transform *local_m = fbx->model->local_m;
    fbx->scales = NEW(Vec3, fbx->node_count);
    bool ok = true;
    for (size_t i = 0; ok && i < fbx->node_count; i++) {
        const FbxNode *node = &fbx->nodes[fbx->order[i]];
        Transform own = fbx_placement_own(&node->placement);
        fbx_place_node(fbx, fbx->order[i], &own, fbx->scales, local_m);
        if (!transform_is_finite(&local_m[fbx->order[i]])) {
            error_write(error, "its transform is not finite; reset it, and export again");
            ok = fbx_object_error(node->object, error);
        }
    }
    return ok;
}

bool fbx_read_nodes(Fbx *fbx, Error *error)
{
    Model *model = fbx->model;
    size_t count = fbx->objects.kind_counts[FBX_MODEL], placed = 0;
    if (!model_add_nodes(model, count + 1, error))
        return false;
    fbx->nodes = NEW(FbxNode, fbx->node_count = count);
    fbx->order = NEW(int, count);
    list_nodes(fbx);
    if (!model_order_nodes(model, error))
        return false;
    FOR_EACH (const int, node, model->order, model->node_count)
        if (*node < (int)count)
            fbx->order[placed++] = *node;
    find_scale_sources(fbx);
    return add_compensators(fbx, error) && place_nodes(fbx, error) &&
           model_order_nodes(model, error);
}

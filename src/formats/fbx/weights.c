/* A cluster lists the vertices of one bone, and the model wants the bones of each vertex. FBX does
 * not ask that weights sum to 1, nor that they come in order. Every importer sees to both, so that
 * is done here. */
#include "base/memory.h"
#include "formats/fbx/fbx.h"

typedef struct Cluster {
    FbxArray points, weights;
} Cluster;

static bool within_limits(const Fbx *fbx, size_t total, Error *error)
{
    return model_within_limit(total, MODEL_MAX_WEIGHTS, "weights", error) &&
           model_within_expansion(total, fbx->model->stored_bytes, "weights", error);
}

static bool read_cluster(const Fbx *fbx, const FbxObject *object, size_t *total, Cluster *cluster,
                         Error *error)
{
    size_t count = fbx_array_count(object->record, "Weights");
    return (within_limits(fbx, *total += count, error) &&
            (count == fbx_array_count(object->record, "Indexes") ||
             error_set(error, "its Indexes do not fit its Weights; export the mesh again")) &&
            fbx_array(&fbx->tree, object->record, "Indexes", &cluster->points, error) &&
            fbx_array(&fbx->tree, object->record, "Weights", &cluster->weights, error)) ||
           fbx_object_error(object, error);
}

/* Counts each vertex's weights in `used`, and stores them too once the mesh has slots. Exporters
 * leave some for control points that were deleted. Gives the largest count. */
static size_t deal(const Cluster *clusters, size_t count, FbxMesh *mesh, uint32_t *used)
{
    size_t most = 0;
    for (uint32_t joint = 0; joint < count; joint++) {
        for (size_t i = 0; i < clusters[joint].points.count; i++) {
            double point = clusters[joint].points.items[i],
                   exact = clusters[joint].weights.items[i];
            float weight = fabs(exact) < 1e30 ? (float)exact : NAN;
            if (weight == 0 || !fbx_is_index(point, mesh->vertex_count))
                continue;
            size_t vertex = (size_t)point, place = used[vertex]++;
            most = place < most ? most : place + 1;
            if (mesh->slots)
                mesh->slots[vertex * mesh->slots_per_vertex + place] = (WeightSlot){joint, weight};
        }
    }
    return most;
}

static int heaviest_first(const void *a, const void *b)
{
    const WeightSlot *first = a, *second = b;
    if (first->weight != second->weight)
        return first->weight > second->weight ? -1 : 1;
    return (first->joint > second->joint) - (first->joint < second->joint);
}

/* Weights that have no sum to divide by are left for lint to find. */
static void normalise(WeightSlot *slots, size_t count)
{
    double sum = 0;
    FOR_EACH (const WeightSlot, slot, slots, count)
        sum += slot->weight;
    if (!(sum > 0))
        return;
    qsort(slots, count, sizeof *slots, heaviest_first);
    FOR_EACH (WeightSlot, slot, slots, count)
        slot->weight = (float)(slot->weight / sum);
}

static bool fill_slots(const Fbx *fbx, const Cluster *clusters, size_t count, FbxMesh *mesh,
                       size_t *total, bool *has_unweighted, Error *error)
{
    uint32_t *used = NEW(uint32_t, mesh->vertex_count);
    size_t most = deal(clusters, count, mesh, used);
    free(used);
    size_t width = (most ? (most + SLOTS_PER_SET - 1) / SLOTS_PER_SET : 1) * SLOTS_PER_SET;
    if (!within_limits(fbx, *total += mesh->vertex_count * width, error))
        return false;
    mesh->slots = NEW(WeightSlot, mesh->vertex_count * (mesh->slots_per_vertex = width));
    used = NEW(uint32_t, mesh->vertex_count);
    deal(clusters, count, mesh, used);
    for (size_t vertex = 0; vertex < mesh->vertex_count; vertex++) {
        WeightSlot *slots = mesh->slots + vertex * width;
        normalise(slots, used[vertex]);
        if (used[vertex] == 0)
            *slots = (WeightSlot){(uint32_t)count, 1};
        *has_unweighted |= used[vertex] == 0;
    }
    free(used);
    return true;
}

bool fbx_read_weights(const Fbx *fbx, const FbxObject *const *objects, size_t count, FbxMesh *mesh,
                      size_t *total, bool *has_unweighted, Error *error)
{
    Cluster *clusters = NEW(Cluster, count);
    size_t listed = *total; /* the slots then stand for these in the total */
    bool ok = model_within_limit(mesh->vertex_count, MODEL_MAX_VERTICES, "skinned vertices", error);
    for (size_t i = 0; ok && i < count; i++)
        ok = read_cluster(fbx, objects[i], &listed, &clusters[i], error);
    ok = ok && fill_slots(fbx, clusters, count, mesh, total, has_unweighted, error);
    *total = listed > *total ? listed : *total;
    FOR_EACH (Cluster, cluster, clusters, count) {
        free(cluster->points.items);
        free(cluster->weights.items);
    }
    free(clusters);
    return ok;
}

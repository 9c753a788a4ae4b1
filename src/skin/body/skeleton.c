#include "skin/body/skeleton.h"

#include "base/memory.h"

void skeleton_init(Skeleton *skeleton, const Body *body)
{
    size_t count = body->node_count;
    *skeleton = (Skeleton){count, NEW(int, count), memory_copy(body->order, count, sizeof(int)),
                           memory_copy(body->rest_local, count, sizeof(Transform))};
    for (size_t node = 0; node < count; node++)
        skeleton->parent[node] = body->nodes[node].parent;
}

void skeleton_free(Skeleton *skeleton)
{
    free(skeleton->parent);
    free(skeleton->order);
    free(skeleton->rest);
    *skeleton = (Skeleton){0};
}

Transform skeleton_under_sibling(const Transform *own, const Transform *above)
{
    Affine frame = transform_to_affine(above), inverse = affine_inverse(&frame);
    return (Transform){affine_point(&inverse, own->translation),
                       quat_mul(quat_inverse(above->rotation), own->rotation),
                       vec3_scale(own->scale, 1 / above->scale.x)};
}

bool skeleton_chain(Skeleton *skeleton, const Body *body, int node, int parent)
{
    const Transform *above = &body->rest_local[parent], *own = &body->rest_local[node];
    double scale = above->scale.x;
    if (!(vec3_distance(above->scale, vec3(scale, scale, scale)) < 1e-5 * fabs(scale)))
        return false;
    skeleton->rest[node] = skeleton_under_sibling(own, above);
    skeleton->parent[node] = parent;
    return true;
}

bool skeleton_is_under(const Skeleton *skeleton, int node, int above)
{
    while (node != NO_NODE && node != above)
        node = skeleton->parent[node];
    return node == above;
}

static Affine in_space_of(const Affine *own, const Affine *above)
{
    Affine inverse = affine_inverse(above);
    return affine_mul(&inverse, own);
}

Transform skeleton_local(const Affine *own, const Affine *above)
{
    Affine local = in_space_of(own, above);
    return transform_of_affine(&local);
}

bool skeleton_hang(Skeleton *skeleton, const Body *body, int node, int parent)
{
    int stored = body->nodes[node].parent;
    Transform rest = body->rest_local[node];
    if (skeleton_is_under(skeleton, parent, node))
        return false;
    if (parent != stored) {
        Affine local = in_space_of(&body->rest_world[node], &body->rest_world[parent]);
        rest = transform_of_affine(&local);
        if (!isfinite(affine_determinant(&local)) || !transform_holds(&rest, &local))
            return false;
    }
    skeleton->rest[node] = rest;
    skeleton->parent[node] = parent;
    return true;
}

void skeleton_sort(Skeleton *skeleton)
{
    bool *placed = NEW(bool, skeleton->count);
    int *waiting = NEW(int, skeleton->count);
    size_t done = 0;
    for (size_t start = 0; start < skeleton->count; start++) {
        size_t depth = 0;
        for (int node = (int)start; node != NO_NODE && !placed[node];
             node = skeleton->parent[node]) {
            placed[node] = true;
            waiting[depth++] = node;
        }
        while (depth > 0)
            skeleton->order[done++] = waiting[--depth];
    }
    free(placed);
    free(waiting);
}

void skeleton_world(const Skeleton *skeleton, const Transform *local, Affine *world)
{
    for (size_t i = 0; i < skeleton->count; i++) {
        int node = skeleton->order[i], parent = skeleton->parent[node];
        Affine own = transform_to_affine(&local[node]);
        world[node] = parent == NO_NODE ? own : affine_mul(&world[parent], &own);
    }
}

void skeleton_mark_below(const Skeleton *skeleton, bool *marked)
{
    for (size_t i = 0; i < skeleton->count; i++) {
        int node = skeleton->order[i], parent = skeleton->parent[node];
        marked[node] |= parent != NO_NODE && marked[parent];
    }
}

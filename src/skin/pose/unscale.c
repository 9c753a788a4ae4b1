#include "skin/pose/unscale.h"

#include "base/memory.h"

/* A cartoon's punch may treble a fist. */
static const double MOST_GROWTH = 3.001;
/* The rest may be a prop or a shadow on the root. */
static const double WHOLE_BODY_SHARE = 0.9;

struct Unscaler {
    const Skeleton *skeleton;
    bool *carries_body;
    double *taken; /* for each node, the growth that was taken from it and the limbs above it */
};

Unscaler *unscaler_new(const Character *character)
{
    const Skeleton *skeleton = &character->skeleton;
    const Body *body = character->body;
    Unscaler *unscaler = NEW(Unscaler, 1);
    *unscaler = (Unscaler){skeleton, NEW(bool, skeleton->count), NEW(double, skeleton->count)};
    double *carried = NEW(double, skeleton->count), total = 0;
    for (size_t vertex = 0; vertex < body->vertex_count; vertex++) {
        if (!body_is_weighted(body, vertex) || body_is_rigid(body, vertex))
            continue;
        carried[body_heaviest_node(body, vertex)]++;
        total++;
    }
    for (size_t i = skeleton->count; i-- > 0;) {
        int node = skeleton->order[i];
        unscaler->carries_body[node] = carried[node] >= WHOLE_BODY_SHARE * total;
        if (skeleton->parent[node] != NO_NODE)
            carried[skeleton->parent[node]] += carried[node];
    }
    free(carried);
    return unscaler;
}

void unscaler_free(Unscaler *unscaler)
{
    free(unscaler->carries_body);
    free(unscaler->taken);
    free(unscaler);
}

/* The most on any axis; NaN if one is mirrored, or if the rest is 0. */
static double growth_of(Vec3 scale, Vec3 rest)
{
    Vec3 by = {scale.x / rest.x, scale.y / rest.y, scale.z / rest.z};
    return by.x >= 0 && by.y >= 0 && by.z >= 0 ? worse(by.x, worse(by.y, by.z)) : NAN;
}

/* A bone that does not inherit scale is exported with an offset that undoes its parent's. */
static Vec3 offset_without(double taken, Vec3 offset_cm, Vec3 rest_cm)
{
    Vec3 played_cm = vec3_scale(offset_cm, taken);
    return vec3_distance(played_cm, rest_cm) < vec3_distance(offset_cm, rest_cm) ? played_cm
                                                                                 : offset_cm;
}

void unscale(Unscaler *unscaler, Transform *local)
{
    const Skeleton *skeleton = unscaler->skeleton;
    FOR_EACH (const int, node, skeleton->order, skeleton->count) {
        const Transform *rest = &skeleton->rest[*node];
        Transform *own = &local[*node];
        int parent = skeleton->parent[*node];
        double taken = parent == NO_NODE ? 1 : unscaler->taken[parent];
        if (taken != 1)
            own->translation = offset_without(taken, own->translation, rest->translation);
        if (unscaler->carries_body[*node]) {
            own->scale = rest->scale;
        } else if (own->scale.x != rest->scale.x || own->scale.y != rest->scale.y ||
                   own->scale.z != rest->scale.z) {
            double growth = taken * growth_of(own->scale, rest->scale);
            if (growth <= MOST_GROWTH) {
                own->scale = rest->scale;
                taken = growth;
            } else {
                own->scale = vec3_scale(own->scale, taken);
                taken = 1;
            }
        }
        unscaler->taken[*node] = taken;
    }
}
